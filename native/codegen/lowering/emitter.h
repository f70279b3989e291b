#pragma once
#include <llvm/IR/IRBuilder.h>

#include <vector>

#include "codegen/kernel.h"
#include "ir/ir.h"

namespace sunda::lowering {

class Aliasing;

/// Builds the LLVM form of one IR function, and knows what its values have become.
class Emitter : public llvm::IRBuilder<> {
 public:
  Emitter(const Program& program, const Kernel& kernel, const Aliasing& aliasing,
          llvm::Function& function);

  /// Values that belong to no block are made on first use, but for the parameters.
  llvm::Value* operator[](const ir::Value* value);
  void define(const ir::Value& value, llvm::Value* lowered) { values_[value.id] = lowered; }
  bool is_proved(const ir::Value& value, uint8_t fact) const {
    return (kernel.assumed.facts[value.id] & fact) != 0;
  }

  /// A member of `abi::Launch`.
  llvm::Value* launch_member(size_t offset, llvm::Type* type);
  llvm::Value* input(int64_t root, Input::Part part, llvm::Type* type);

  /// Calls a function of device_code, which is declared to suit the arguments.
  llvm::Value* call(llvm::StringRef name, llvm::Type* result,
                    llvm::ArrayRef<llvm::Value*> arguments);
  llvm::BasicBlock* new_block();
  /// For a branch whose condition nearly always has this value.
  llvm::MDNode* odds(bool usual);
  /// Builds a branch round `body`. Gives that one's result, if it has one, or zero if it is
  /// skipped.
  llvm::Value* only_if(llvm::Value* condition, llvm::function_ref<llvm::Value*()> body,
                       llvm::MDNode* odds = nullptr);

  llvm::Value* at(llvm::Value* address, uint64_t offset);
  /// `index` is an int that is not negative.
  llvm::Value* element(llvm::Value* base, llvm::Type* type, llvm::Value* index);
  llvm::Value* arena();
  /// The address of a part of the object with this handle.
  llvm::Value* member(llvm::Value* handle, size_t offset);
  /// In the form of `Instruction::bits`.
  llvm::Value* as_word(llvm::Value* value);

  const Program& program;
  const Kernel& kernel;
  const Aliasing& aliasing;
  llvm::Function& function;
  llvm::Value *launch = nullptr, *lane = nullptr;
  /// For each of `Program::scratch`, once it is used.
  std::vector<llvm::Value*> scratch;

 private:
  llvm::Value* constant(const ir::Value& value);

  std::vector<llvm::Value*> values_;
};

/// The type of an SSA value, where kBoolean is a condition.
llvm::Type* value_type(llvm::LLVMContext& context, ir::Type type);

}  // namespace sunda::lowering
