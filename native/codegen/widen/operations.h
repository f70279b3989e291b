// Wide forms of single instructions. Each is built for the builder's active lanes.
#pragma once
#include "codegen/widen/group_builder.h"

namespace sunda::codegen::widening {

/// Whether `widen_arithmetic` handles `instruction`.
bool is_arithmetic(const llvm::Instruction& instruction);

/// Computes all lanes, active or not, and never traps.
llvm::Value* widen_arithmetic(GroupBuilder& builder, llvm::Instruction& instruction);

/// The `first` and `holds` of an instruction whose shape is not varying.
Wide follow_stride(GroupBuilder& builder, llvm::Instruction& instruction);

/// How a group reaches the memory of a load or store whose address is not uniform.
enum class Access : uint8_t {
  kSame,       ///< Probably one address.
  kSpan,       ///< Adjacent, or a few elements apart.
  kScattered,  ///< Anywhere.
  kInTurn,     ///< Vectors cannot do it: it is atomic, volatile or of an odd type.
};
Access classify_access(const Shapes& shapes, const llvm::Instruction& access);

/// Whether `target` has an instruction that does `access` at `width` unrelated addresses.
bool can_scatter(const llvm::TargetTransformInfo& target, const llvm::Instruction& access,
                 unsigned width);

/// Widens a load or store that is not `kInTurn`. At least one lane must be active. Returns the
/// loaded lanes, or null.
llvm::Value* widen_access(GroupBuilder& builder, llvm::Instruction& access);

/// Whether `instruction` is an atomic update of one address that the group can do in one step.
bool can_combine_update(const Shapes& shapes, const llvm::Instruction& instruction);
void combine_update(GroupBuilder& builder, llvm::AtomicRMWInst& update);

}  // namespace sunda::codegen::widening
