// What all parts of widening build code with: the values so far, and the lanes that are active.
#pragma once
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>

#include "codegen/widen/shapes.h"

namespace sunda::codegen::widening {

/// A scalar value, as a group holds it. The fields that its shape does not need are null.
struct Wide {
  llvm::Value* lanes = nullptr;  ///< Every lane's value, unless the shape is exact.
  llvm::Value* first = nullptr;  ///< See `Shape`; unless the shape is varying.
  llvm::Value* holds = nullptr;  ///< Whether an inexact shape holds this time.
};

/// A vector of `type`; for an aggregate, an aggregate of vectors.
llvm::Type* wide_type(llvm::Type* type, unsigned width);

/// Whether `target` keeps one bit for each lane, so that masking an operation is free.
bool has_mask_registers(const llvm::TargetTransformInfo& target, llvm::LLVMContext& context);

/// Inactive lanes may hold anything, even poison. Masks never hold poison.
class GroupBuilder : public llvm::IRBuilder<> {
 public:
  GroupBuilder(const Shapes& shapes, const llvm::TargetTransformInfo& target, unsigned width)
      : IRBuilder(shapes.function().getContext()), shapes(shapes), target(target), width(width) {}

  const Shapes& shapes;
  const llvm::TargetTransformInfo& target;
  const unsigned width;
  llvm::Value* mask = nullptr;  ///< The active lanes.

  void define(const llvm::Value* scalar, Wide wide) { values_[scalar] = wide; }
  llvm::Value* lanes(llvm::Value* scalar);
  llvm::Value* first(llvm::Value* scalar) const;
  llvm::Value* holds(llvm::Value* scalar);
  /// `scalar` in the form of `shape`, which is no better than its own.
  Wide as_shape(llvm::Value* scalar, Shape shape);
  /// The value of `scalar` in one lane.
  llvm::Value* in_lane(llvm::Value* scalar, llvm::Value* lane);

  llvm::Type* wide(llvm::Type* type) const { return wide_type(type, width); }
  llvm::Value* splat(llvm::Value* value);
  llvm::Value* blend(llvm::Value* chosen, llvm::Value* value, llvm::Value* otherwise);

  llvm::Value* bits(llvm::Value* lanes) { return CreateBitCast(lanes, getIntNTy(width)); }
  llvm::Value* any(llvm::Value* lanes) { return CreateIsNotNull(bits(lanes)); }
  llvm::Value* all(llvm::Value* lanes);
  /// The active lanes in which `condition` is true.
  llvm::Value* where(llvm::Value* condition);
  /// The lowest set bit of `bits`, which is not zero.
  llvm::Value* lowest_lane(llvm::Value* bits);

  llvm::BasicBlock* new_block(const llvm::Twine& name = "");
  /// Builds a branch on `condition`, and returns the result, if any, of the side that ran.
  llvm::Value* if_usually(llvm::Value* condition, llvm::function_ref<llvm::Value*()> usual,
                          llvm::function_ref<llvm::Value*()> otherwise);

  /// Copies `instruction`, to work on the `first` of each operand.
  llvm::Instruction* copy_for_first(llvm::Instruction& instruction);

  /// Builds a loop in which each active lane, of at least one, runs all of `run` in turn. Returns
  /// the results, or null for those that only `run` uses.
  llvm::SmallVector<llvm::Value*> lane_by_lane(llvm::ArrayRef<llvm::Instruction*> run);

 private:
  llvm::Value* advance(llvm::Value* first, llvm::Value* lane, int64_t stride);
  llvm::Value* extract(llvm::Type* type, llvm::Value* lanes, llvm::Value* lane);
  llvm::Value* insert(llvm::Value* lanes, llvm::Value* value, llvm::Value* lane);
  llvm::Value* by_field(llvm::Type* type, llvm::function_ref<llvm::Value*(unsigned)> field);

  llvm::DenseMap<const llvm::Value*, Wide> values_;
};

}  // namespace sunda::codegen::widening
