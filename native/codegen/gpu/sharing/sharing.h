// With one item per lane, a stream over the rows of a matrix leaves most of a GPU idle, and no two
// lanes touch adjacent memory. So a kernel whose time goes to loops with independent iterations
// gets a second body. There a whole group runs one item, and its lanes share out those loops.
#pragma once

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace sunda::codegen {

/// `void()`: waits for all the group's lanes, and orders their accesses to memory.
inline constexpr const char* kSynchronise = "sunda_synchronise";
/// `i1(i1)`: whether the argument is true in any lane. Every lane must reach the call.
inline constexpr const char* kAnyLane = "sunda_any_lane";

/// Marks where items begin, which tells their loops from the kernel's own after inlining.
void mark_items(llvm::Module& module);

/// Adds the second body, if the items suit it, for launches whose `chunk` is below `lanes`.
///
/// Requires: the items were marked and then simplified, and device_code/group.h is not yet bound.
/// Ensures:  the marks are gone.
bool share_loops(llvm::Function& kernel, int lanes);

}  // namespace sunda::codegen
