#include "ir/builder.h"

#include <algorithm>

namespace sunda::ir {
namespace {

bool holds(Predicate predicate, int64_t a, int64_t b) {
  switch (predicate) {
    case Predicate::kEq: return a == b;
    case Predicate::kLt: return a < b;
    case Predicate::kGt: return a > b;
    case Predicate::kBelow: return static_cast<uint64_t>(a) < static_cast<uint64_t>(b);
    default: return !holds(negated(predicate), a, b);
  }
}

bool is_float(const Value* value) {
  return value->type == Type::kFloat || value->type == Type::kDouble;
}

/// `a op b` where that is one of the operands; `b` is constant.
Value* simplify(Op op, Value* a, Value* b) {
  const bool all_ones = b->bits == (b->type == Type::kBoolean ? 1 : -1);
  switch (op) {
    case Op::kAnd: return b->bits == 0 ? b : all_ones ? a : nullptr;
    case Op::kOr: return b->bits == 0 ? a : all_ones ? b : nullptr;
    case Op::kMul:
    case Op::kDiv: return b->bits == 1 ? a : nullptr;
    case Op::kAdd:
    case Op::kSub:
    case Op::kXor:
    case Op::kShl:
    case Op::kShr:
    case Op::kUshr: return b->bits == 0 ? a : nullptr;
    default: return nullptr;
  }
}

}  // namespace

int64_t narrow(Kind kind, int64_t bits) {
  switch (kind) {
    case Kind::kBoolean: return bits & 1;
    case Kind::kByte: return static_cast<int8_t>(bits);
    case Kind::kChar: return static_cast<uint16_t>(bits);
    case Kind::kShort: return static_cast<int16_t>(bits);
    case Kind::kInt: return static_cast<int32_t>(bits);
    default: return bits;
  }
}

std::optional<int64_t> fold(Op op, Type type, int64_t a, int64_t b) {
  const auto x = static_cast<uint64_t>(a), y = static_cast<uint64_t>(b);
  const uint64_t shift = y & (type == Type::kLong ? 63 : 31);
  const auto wrap = [&](uint64_t bits) { return narrow(type, static_cast<int64_t>(bits)); };
  switch (op) {
    case Op::kAdd: return wrap(x + y);
    case Op::kSub: return wrap(x - y);
    case Op::kMul: return wrap(x * y);
    case Op::kDiv:
    case Op::kRem:
      if (b == 0) return std::nullopt;
      if (b == -1) return op == Op::kDiv ? wrap(0 - x) : 0;
      return op == Op::kDiv ? a / b : a % b;
    case Op::kShl: return wrap(x << shift);
    case Op::kShr: return a >> shift;
    case Op::kUshr: return wrap((type == Type::kLong ? x : x & UINT32_MAX) >> shift);
    case Op::kAnd: return a & b;
    case Op::kOr: return a | b;
    case Op::kXor: return a ^ b;
    case Op::kMin: return std::min(a, b);
    case Op::kMax: return std::max(a, b);
    default: return std::nullopt;
  }
}

Value* Builder::add(Op op, Type type, std::vector<Value*> args) const {
  Value* value = module_->make(op, type, std::move(args));
  value->block = block_;
  auto& values = block_->values;
  const bool ended = !values.empty() && values.back()->is_terminator();
  values.insert(values.end() - (ended ? 1 : 0), value);
  return value;
}

Value* Builder::binary(Op op, Value* a, Value* b) const {
  if (is_float(a)) return add(op, a->type, {a, b});
  if (a->is_const() && b->is_const()) {
    if (const auto bits = fold(op, a->type, a->bits, b->bits)) return constant(a->type, *bits);
  }
  const bool commutes = op == Op::kAdd || op == Op::kMul || op >= Op::kAnd;
  if (commutes && a->is_const()) std::swap(a, b);
  Value* simple = b->is_const() ? simplify(op, a, b) : nullptr;
  return simple != nullptr ? simple : add(op, a->type, {a, b});
}

Value* Builder::compare(Predicate predicate, Value* a, Value* b, bool if_nan) const {
  if (!is_float(a)) {
    if (a == b) return truth(holds(predicate, 0, 0));
    if (a->is_const() && b->is_const()) return truth(holds(predicate, a->bits, b->bits));
    if (a->is(Op::kConst) && b->is(Op::kConst)) return truth(predicate == Predicate::kNe);  // Ids.
    if (a->is(Op::kOrder) && b->is_const(0) && predicate < Predicate::kBelow) {
      return compare(predicate, a->args[0], a->args[1], holds(predicate, a->bits, 0));
    }
    if (a->is(Op::kSelect) && a->args[1]->is_const() && a->args[2]->is_const() && b->is_const()) {
      const bool first = holds(predicate, a->args[1]->bits, b->bits);
      if (first == holds(predicate, a->args[2]->bits, b->bits)) return truth(first);
      return first ? a->args[0] : negate(a->args[0]);
    }
  }
  Value* value = add(Op::kCompare, Type::kBoolean, {a, b});
  value->predicate = predicate;
  value->bits = if_nan && is_float(a) ? 1 : 0;
  return value;
}

Value* Builder::negate(Value* condition) const {
  if (!condition->is(Op::kCompare)) return binary(Op::kXor, condition, truth(true));
  return compare(negated(condition->predicate), condition->args[0], condition->args[1],
                 condition->bits == 0);
}

Value* Builder::select(Value* condition, Value* if_true, Value* if_false) const {
  if (condition->is_const()) return condition->bits != 0 ? if_true : if_false;
  if (if_true == if_false) return if_true;
  return add(Op::kSelect, if_true->type, {condition, if_true, if_false});
}

Value* Builder::convert(Kind to, Value* value) const {
  if (to == value->type) return value;
  if (to == Kind::kBoolean) return binary(Op::kAnd, value, integer(1));
  if (value->is_const() && value->is_integer() && to <= Kind::kLong) {
    return constant(stack_kind(to), narrow(to, value->bits));
  }
  Value* converted = add(Op::kConvert, stack_kind(to), {value});
  converted->kind = to;
  return converted;
}

void Builder::link(Block* target) const {
  block_->successors.push_back(target);
  target->predecessors.push_back(block_);
}

void Builder::jump(Block* target) const {
  add(Op::kJump, Type::kVoid);
  link(target);
}

std::pair<Block*, Block*> Builder::branch(Value* condition) const {
  add(Op::kBranch, Type::kVoid, {condition});
  link(new_block());
  link(new_block());
  return {block_->successors[0], block_->successors[1]};
}

std::vector<Block*> Builder::switch_on(Value* value, std::vector<int32_t> keys) const {
  for (size_t i = 0; i <= keys.size(); i++) link(new_block());
  add(Op::kSwitch, Type::kVoid, {value})->keys = std::move(keys);
  return block_->successors;
}

}  // namespace sunda::ir
