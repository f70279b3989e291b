#pragma once
#include <utility>

#include "ir/ir.h"

namespace sunda::ir {

/// Java's result for an int or long operation; nothing if it divides by zero.
std::optional<int64_t> fold(Op op, Type type, int64_t a, int64_t b);
/// An integer converted to an integer kind, as the operand stack then holds it.
int64_t narrow(Kind kind, int64_t bits);

/// Appends values to a block, folding what decides control flow: integers and conditions.
/// LLVM does the rest.
class Builder {
 public:
  Builder(Module& module, Function& function, Block* block)
      : module_(&module), function_(&function), block_(block) {}

  Module& module() const { return *module_; }
  Function& function() const { return *function_; }
  Block* block() const { return block_; }
  void move_to(Block* block) { block_ = block; }
  Block* new_block() const { return module_->add_block(*function_); }

  Value* constant(Type type, int64_t bits) const {
    return module_->floating(Op::kConst, type, bits);
  }
  Value* integer(int32_t value) const { return constant(Type::kInt, value); }
  Value* truth(bool value) const { return constant(Type::kBoolean, value ? 1 : 0); }
  Value* null() const { return constant(Type::kRef, 0); }
  Value* undefined(Type type) const { return module_->floating(Op::kUndefined, type); }
  Value* class_id(const Class& klass) const {
    return module_->floating(Op::kConst, Type::kInt, 0, &klass);
  }

  /// Goes before the terminator, if the block has one.
  Value* add(Op op, Type type, std::vector<Value*> args = {}) const;
  Value* binary(Op op, Value* a, Value* b) const;
  Value* compare(Predicate predicate, Value* a, Value* b, bool if_nan = false) const;
  Value* negate(Value* condition) const;
  Value* select(Value* condition, Value* if_true, Value* if_false) const;
  /// 1 or 0.
  Value* as_int(Value* condition) const { return select(condition, integer(1), integer(0)); }
  Value* convert(Kind to, Value* value) const;

  void jump(Block* target) const;
  /// Ends the block, and gives the new ones for true and false.
  std::pair<Block*, Block*> branch(Value* condition) const;
  /// Ends the block, and gives the new ones: first the default, then one for each key.
  std::vector<Block*> switch_on(Value* value, std::vector<int32_t> keys) const;

 private:
  void link(Block* target) const;

  Module* module_;
  Function* function_;
  Block* block_;
};

}  // namespace sunda::ir
