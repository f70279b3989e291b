#pragma once

namespace llvm {
class Function;
class Value;
}  // namespace llvm

namespace sunda::codegen::widening {

/// Lays out each stack array that has elements of one size so that the lanes' copies of an element
/// are adjacent. An access at a uniform index then needs no gather. For code that is still scalar.
void interleave_arrays(llvm::Function& kernel);

/// Whether `address` points into such an array. All of its lanes may be read, and only this group
/// writes them. Its variable is uniform, and needs room for every lane like any other.
bool is_interleaved(const llvm::Value* address);

}  // namespace sunda::codegen::widening
