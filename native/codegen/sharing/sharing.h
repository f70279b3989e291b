// With one item per lane, a stream over the rows of a matrix leaves most of a GPU idle, and no two
// lanes touch adjacent memory. So a kernel whose time goes to loops with independent iterations can
// have another form. There a whole group runs one item, and its lanes share out those loops.
#pragma once

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace sunda::codegen {

/// Marks where items begin, which tells their loops from the kernel's own after inlining.
void mark_items(llvm::Module& module);

/// Both of these do nothing, and return false, unless the items suit it.
///
/// Requires: the items were marked and then simplified, and device_code/group.h is not yet bound.
/// Ensures:  the marks are gone.
///
/// Adds that form to a GPU's kernel, for launches whose `chunk` is below `lanes`.
bool add_shared_form(llvm::Function& kernel, int lanes);
/// Gives a kernel that form alone, for widening. To the runtime it then has one lane. Loops that
/// LLVM can vectorise are not reason enough.
bool change_to_shared_form(llvm::Function& kernel);

}  // namespace sunda::codegen
