// What the passes that reorder a loop's iterations need to know of it.
#pragma once
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/ScalarEvolution.h>

#include <optional>

namespace sunda::codegen {

enum class Place : uint8_t {
  kPrivate,   ///< Each lane has its own.
  kConstant,  ///< Nothing writes it during the launch.
  kGlobal,
  kUnknown,
};

/// Ignores whether the memory changes, so that global memory is never kConstant.
Place place_of_pointer(const llvm::Value* pointer);
/// What an instruction that touches memory touches.
Place place_of(const llvm::Instruction& access);

/// If `base` is the arena's address, the `abi::Launch` that it was read from; or else null.
llvm::Value* launch_of_arena(llvm::Value* base);

/// Whether an edge is that of a failed check, or of a special case in `Math`.
bool is_rare(const llvm::Instruction& terminator, unsigned successor);

/// In instructions, those of inner loops included.
size_t size_of(const llvm::Loop& loop);

/// The form of a value, if it changes by the same amount in each iteration; or null.
const llvm::SCEVAddRecExpr* as_counter(llvm::Value& value, const llvm::Loop& loop,
                                       llvm::ScalarEvolution& evolution);
/// The same test, of a form that may be null.
const llvm::SCEVAddRecExpr* as_counter(const llvm::SCEV* form, const llvm::Loop& loop);

/// How far a loop's counters alone let it run.
struct LoopCount {
  /// So many iterations reach the next one, unless an exit that is not counted ends the loop.
  const llvm::SCEV* repeats;
  /// The blocks whose exits are not taken before then.
  llvm::SmallPtrSet<const llvm::BasicBlock*, 4> counted;
};

/// Nothing unless each of those iterations can start before the earlier ones have passed their
/// checks, and stay within its arrays. Requires: the loop is in simplified form.
std::optional<LoopCount> count_loop(const llvm::Loop& loop, llvm::ScalarEvolution& evolution);

}  // namespace sunda::codegen
