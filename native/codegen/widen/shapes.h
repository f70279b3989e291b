// How each value differs from lane to lane. None of this depends on the number of lanes.
#pragma once
#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

#include <cstdint>
#include <vector>

#include "codegen/widen/schedule.h"

namespace sunda::codegen::widening {

inline constexpr int kMaxLanes = 64;

/// The functions of device_code/group.h.
enum class GroupCall : uint8_t {
  kNone,
  kLane,
  kLanes,
  kBatch,
  kBroadcast,
  kAnyLane,
  kCallHost,
  kStackPointer
};
GroupCall group_call(const llvm::Value& value);

/// Whether `function`, or one that it calls, only makes sense for a group as a whole.
bool needs_group(const llvm::Function& function);

/// Whether `instruction` only informs the optimiser, so that it can be left out.
bool is_hint(const llvm::Instruction& instruction);

/// The claim that lane `l` holds `first + l * stride`, wrapping, wherever it is active and not
/// poison. `first` is defined even if lane 0 is not active. A pointer's stride is in bytes.
struct Shape {
  enum class Holds : uint8_t {
    kAlways,
    kUnlessWrapped,  ///< It fails only if the lanes straddle the end of an integer type.
    kMostly,         ///< It fails at the ends of rows, or where a clamp bites.
    kNever,
  };
  Holds holds = Holds::kAlways;
  int64_t stride = 0;

  static Shape uniform() { return {}; }
  static Shape varying() { return {Holds::kNever, 0}; }

  bool is_exact() const { return holds == Holds::kAlways; }
  bool is_uniform() const { return is_exact() && stride == 0; }
  bool is_varying() const { return holds == Holds::kNever; }
  bool operator==(const Shape&) const = default;
};

/// The shapes of one function's values, and its schedule routed to suit them.
class Shapes {
 public:
  /// `function` is reshaped as `Schedule` says.
  Shapes(llvm::Function& function, const std::vector<bool>& uniform_arguments);

  /// An instruction without a result is uniform if the group need only run it once.
  Shape of(const llvm::Value* value) const { return shapes_.lookup(value); }

  /// Whether lanes may take different edges out of `block`.
  bool diverges(const llvm::BasicBlock& block) const;

  /// For a select on a varying condition: the operand that most groups are expected to pick.
  const llvm::Value* usual_choice(const llvm::SelectInst& select) const;

  const Schedule& schedule() const { return schedule_; }
  llvm::Function& function() const { return function_; }

 private:
  bool update(const llvm::Instruction& instruction);
  Shape of_phi(const llvm::PHINode& phi) const;
  Shape of_instruction(const llvm::Instruction& instruction) const;
  Shape of_call(const llvm::CallInst& call) const;
  Shape of_address(const llvm::GetElementPtrInst& address) const;
  Shape of_arithmetic(const llvm::Instruction& instruction) const;
  Shape of_division(const llvm::Instruction& instruction) const;
  Shape of_extension(const llvm::Instruction& extension) const;
  Shape of_select(const llvm::SelectInst& select) const;
  bool has_uniform_operands(const llvm::Instruction& instruction) const;

  llvm::Function& function_;
  Schedule schedule_;
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
};

/// The room that each lane gets for its own copy of `variable`.
uint64_t lane_bytes(const llvm::AllocaInst& variable);

/// A copy that keeps its stride in inactive lanes too. A disjoint `or` adds only in the active
/// ones.
llvm::Instruction* clone_for_any_lane(llvm::Instruction& instruction);

}  // namespace sunda::codegen::widening
