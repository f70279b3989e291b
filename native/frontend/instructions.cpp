#include "frontend/instructions.h"

#include <algorithm>
#include <span>

#include "frontend/calls.h"
#include "frontend/checks.h"
#include "frontend/latin1.h"
#include "frontend/memory.h"
#include "frontend/objects.h"
#include "frontend/throwing.h"

namespace sunda::frontend {
namespace {

/// The most elements, in all dimensions, of a nest of arrays that starts out virtual.
constexpr int64_t kMaxVirtualNest = 32;

const Pool& pool_of(Path& path) { return path.frame().method->pool(); }

template <class Symbol>
const Symbol& linked(const Path& path, const Symbol* symbol) {
  if (symbol == nullptr) path.unlinkable();
  return *symbol;
}

void store_local(Path& path, int local) {
  Value* value = path.pop();
  path.frame().locals[local] = value;
  if (slots_of(value->type) == 2) path.frame().locals[local + 1] = nullptr;
}

void load_constant(Path& path, int entry) {
  Object object = pool_of(path).constant(entry);
  if (object == nullptr) path.unsupported("loads a constant that the JVM must compute");
  path.push(path.unit().roots.constant(object));
}

void arithmetic(Path& path, Bytecode bytecode) {
  static_assert(static_cast<int>(Op::kXor) - static_cast<int>(Op::kAdd) ==
                static_cast<int>(Bytecode::kXor) - static_cast<int>(Bytecode::kAdd));
  const auto op = static_cast<Op>(static_cast<int>(bytecode) - static_cast<int>(Bytecode::kAdd) +
                                  static_cast<int>(Op::kAdd));
  Value* last = path.peek();
  Value* zero = path.constant(last->type, 0);
  if (op == Op::kNeg) {
    return path.replace_operands(1, last->is_integer() ? path.binary(Op::kSub, zero, last)
                                                       : path.add(Op::kNeg, last->type, {last}));
  }
  if ((op == Op::kDiv || op == Op::kRem) && last->is_integer()) {
    check(path, path.compare(Predicate::kNe, last, zero), ExitReason::kDivision, "divides by zero",
          "Ljava/lang/ArithmeticException;");
  }
  path.replace_operands(2, path.binary(op, path.peek(1), last));
}

void order(Path& path, int64_t if_nan) {
  Value* result = path.add(Op::kOrder, Type::kInt, {path.peek(1), path.peek()});
  result->bits = if_nan;
  path.replace_operands(2, result);
}

/// SundaLibrary makes its own checks, before it has any effect.
bool needs_checks(Path& path) {
  return path.frame().method->owner->name != "java/util/stream/SundaLibrary";
}

/// The array is `depth` values down the stack, under its index.
Location checked_element(Path& path, int depth, Kind kind) {
  Value* array = path.peek(depth);
  Value* index = path.peek(depth - 1);
  if (needs_checks(path)) check_bounds(path, array, index);
  if (kind == Kind::kByte) kind = linked(path, path.stamp(array).bound).element;
  return Location::element(array, index, kind);
}

void store_element(Path& path, Kind kind) {
  const Location place = checked_element(path, 2, kind);
  if (kind == Kind::kRef && needs_checks(path)) check_array_store(path, place.object, path.peek());
  store(path, place);
  path.drop(3);
}

/// Whether the method that reads a static field also sees to it that the field is set.
bool is_lazy(Path& path, const Field& field) {
  const auto sets_field = [&](const Instruction& instruction) {
    return instruction.op == Bytecode::kPutStatic &&
           pool_of(path).field(instruction.operand) == &field;
  };
  return field.owner->name == "jdk/internal/access/SharedSecrets" ||
         std::ranges::any_of(path.frame().method->code()->instructions, sets_field);
}

void access_field(Path& path, const Instruction& instruction) {
  const Field& field = linked(path, pool_of(path).field(instruction.operand));
  const bool writes =
      instruction.op == Bytecode::kPutStatic || instruction.op == Bytecode::kPutField;
  const bool is_static = instruction.op <= Bytecode::kPutStatic;
  if (is_static != field.flags.is_static()) path.unlinkable();
  Value* object = is_static ? nullptr : path.peek(writes ? 1 : 0);
  if (is_static) {
    path.require_initialized(*field.owner);
  } else {
    check_null(path, object);
  }
  // The collector changes and watches these.
  if (field.owner->name == "java/lang/ref/Reference") path.unsupported("uses a weak reference");
  const int operands = (is_static ? 0 : 1) + (writes ? 1 : 0);
  if (!writes) {
    Value* value = load(path, Location::of(object, field));
    if (is_static && value == path.null()) path.unit().awaits_lazy_static |= is_lazy(path, field);
    return path.replace_operands(operands, assume_latin1_coder(path, field, value));
  }
  store(path, Location::of(object, field));
  path.drop(operands);
}

void create_object(Path& path, const Class& klass) {
  const bool is_throwable = klass.is_subtype_of(path.unit().boot_class("Ljava/lang/Throwable;"));
  if (klass.has_finalizer || klass.flags.is_abstract() ||
      (is_throwable && !is_about_to_throw(path))) {
    path.unsupported("creates a " + display_name(klass));
  }
  path.require_initialized(klass);
  path.push(new_object(path, klass));
}

Value* virtual_nest(Path& path, const Class& klass, std::span<Value* const> lengths) {
  Value* array = new_array(path, klass, lengths[0]);
  for (int64_t k = 0; lengths.size() > 1 && k < lengths[0]->bits; k++) {
    Value* row = virtual_nest(path, *klass.component, lengths.subspan(1));
    path.state.objects.at(array).values[k] = row;
  }
  return array;
}

Value* real_nest(Path& path, const Class& klass, std::span<Value* const> lengths) {
  Value* array = allocate_array(path, klass.element, lengths[0], path.class_id(klass),
                                Stamp::of_instance(klass, path.unit().sampler.of_class(klass)));
  if (lengths.size() == 1) return array;
  ir::Block* header = path.new_block();
  path.jump(header);
  path.move_to(header);
  Value* index = path.add(Op::kPhi, Type::kInt, {path.integer(0)});
  const auto [body, rest] = path.branch(path.compare(Predicate::kLt, index, lengths[0]));
  path.move_to(body);
  Value* row = real_nest(path, *klass.component, lengths.subspan(1));
  initialize(path, Location::element(array, index, Kind::kRef), row);
  index->args.push_back(path.binary(Op::kAdd, index, path.integer(1)));
  path.jump(header);
  path.move_to(rest);
  return array;
}

void create_array(Path& path, const Instruction& instruction) {
  const Class& klass = linked(path, pool_of(path).array_class(instruction));
  const int dimensions = static_cast<int>(instruction.bits);
  std::vector<Value*> lengths;
  int64_t elements = 1;
  bool is_small = true;
  for (int depth = dimensions - 1; depth >= 0; depth--) {
    Value* length = lengths.emplace_back(path.peek(depth));
    check_size(path, length);
    is_small = is_small && length->is_const() && length->bits <= kMaxVirtualLength &&
               (elements *= length->bits) <= kMaxVirtualNest;
  }
  const auto create = is_small || dimensions == 1 ? virtual_nest : real_nest;
  path.replace_operands(dimensions, create(path, klass, lengths));
}

}  // namespace

void execute(Path& path) {
  const Instruction& instruction = path.frame().instruction();
  const int operand = instruction.operand;
  const auto klass = [&]() -> const Class& { return linked(path, pool_of(path).klass(operand)); };
  switch (instruction.op) {
    case Bytecode::kNop: return;
    case Bytecode::kConst:
      return path.push(path.constant(stack_kind(instruction.kind), instruction.bits));
    case Bytecode::kLdc: return load_constant(path, operand);
    case Bytecode::kLoad: return path.push(path.frame().locals[operand]);
    case Bytecode::kStore: return store_local(path, operand);
    case Bytecode::kIncrement: {
      Value*& local = path.frame().locals[operand];
      local = path.binary(Op::kAdd, local, path.constant(Type::kInt, instruction.bits));
      return;
    }
    case Bytecode::kShuffle: return shuffle(instruction, path.frame().stack);
    case Bytecode::kConvert: return path.push(path.convert(static_cast<Kind>(operand), path.pop()));
    case Bytecode::kCompare: return order(path, instruction.bits);
    case Bytecode::kArrayLoad:
      return path.replace_operands(2, load(path, checked_element(path, 1, instruction.kind)));
    case Bytecode::kArrayStore: return store_element(path, instruction.kind);
    case Bytecode::kArrayLength:
      check_null(path, path.peek());
      return path.push(length_of(path, path.pop()));
    case Bytecode::kGetStatic:
    case Bytecode::kPutStatic:
    case Bytecode::kGetField:
    case Bytecode::kPutField: return access_field(path, instruction);
    case Bytecode::kInvokeVirtual:
    case Bytecode::kInvokeSpecial:
    case Bytecode::kInvokeStatic:
      return invoke(path, instruction.op, linked(path, pool_of(path).method(operand)));
    case Bytecode::kInvokeDynamic: {
      const Method* expansion = pool_of(path).expand_dynamic(operand);
      if (expansion == nullptr) path.unsupported("makes a dynamic call");
      return call(path, *expansion);
    }
    case Bytecode::kNew: return create_object(path, klass());
    case Bytecode::kNewArray: return create_array(path, instruction);
    case Bytecode::kCheckCast: return check_cast(path, path.peek(), klass());
    case Bytecode::kInstanceOf:
      return path.replace_operands(1, path.as_int(is_instance(path, path.peek(), klass())));
    case Bytecode::kMonitorEnter:
    case Bytecode::kMonitorExit: path.unsupported("takes a lock");
    case Bytecode::kSubroutine: path.unsupported("uses a subroutine");
    default: return arithmetic(path, instruction.op);
  }
}

}  // namespace sunda::frontend
