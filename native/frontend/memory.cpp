#include "frontend/memory.h"

#include <algorithm>

#include "frontend/objects.h"

namespace sunda::frontend {
namespace {

/// A string's cached hash code: not storing it costs only time, and keeps the string read-only.
bool is_cache(const Field& field) {
  return field.owner->name == "java/lang/String" && field.name.starts_with("hash");
}

bool is_virtual(const Location& place) {
  return place.object != nullptr && place.object->is(Op::kVirtual);
}

/// The value's place if the object is virtual. A variable index makes the array real.
Value** virtual_slot(Path& path, Location& place) {
  if (!is_virtual(place)) return nullptr;
  if (place.field != nullptr) return &virtual_field(path, place.object, *place.field);
  auto& elements = path.state.objects.at(place.object).values;
  if (place.index->is_const() && place.index->bits >= 0 &&
      place.index->bits < std::ssize(elements)) {
    return &elements[place.index->bits];
  }
  place.object = materialize(path, place.object);
  return nullptr;
}

Value* emit(Path& path, Op op, Type type, const Location& place) {
  Value* access = path.add(op, type, {place.object ? place.object : path.undefined(Type::kRef)});
  if (place.index != nullptr) access->args.push_back(place.index);
  access->field = place.field;
  access->kind = place.kind;
  access->is_local = place.object != nullptr && path.stamp(place.object).is_local;
  return access;
}

Stamp loaded_stamp(const Path& path, const Location& place) {
  if (place.kind != Kind::kRef) return {};
  Unit& unit = path.unit();
  if (place.object == nullptr) {
    Stamp stamp = field_stamp(path, {}, *place.field);
    if (Object now = unit.heap.read_object(nullptr, *place.field)) {
      stamp.samples = unit.sampler.either(unit.sampler.of_object(now), stamp.samples);
    }
    return stamp;
  }
  const Stamp holder = path.stamp(place.object);
  if (place.field != nullptr) return field_stamp(path, holder, *place.field);
  const auto* samples = unit.sampler.elements_of(holder.samples);
  // What the kernel stores in other arrays is mostly output, which says nothing about a root's.
  samples =
      unit.sampler.either(samples, place.object->is(Op::kRoot) ? unit.stored_in_root[place.object]
                                                               : unit.sampler.receive({}));
  return Stamp::of_declared(holder.bound != nullptr ? holder.bound->component : nullptr, samples);
}

void note_value(Path& path, const Location& place, Value* value) {
  if (place.kind != Kind::kRef) return;
  Unit& unit = path.unit();
  const Sampler::Set* samples = path.stamp(value).samples;
  if (place.field != nullptr || !place.object->is(Op::kRoot)) {
    return unit.sampler.send({place.field, 0}, samples);
  }
  const Sampler::Set*& stored = unit.stored_in_root[place.object];
  stored = unit.sampler.either(stored, samples);
}

void note_write(Path& path, const Value& write) {
  if (write.is_local) return;
  Unit& unit = path.unit();
  if (write.field != nullptr && unit.lessons.written.insert(write.field).second &&
      unit.assumed_unwritten.contains(write.field)) {
    unit.is_outdated = true;
  }
  note_effect(path);
}

/// The JDK's constructors show an object to nobody before its fields are set.
void note_late_store(Path& path, const Field& field) {
  Unit& unit = path.unit();
  if (!field.owner->is_jdk && unit.lessons.built_in_memory.insert(field.owner).second &&
      unit.assumed_immutable.contains(field.owner)) {
    unit.is_outdated = true;
  }
}

/// Null unless the field has one value for the whole launch.
Value* as_root(Path& path, const Location& place) {
  Unit& unit = path.unit();
  const bool is_shared = place.object == nullptr || place.object->is(Op::kRoot);
  if (!is_shared || place.field == nullptr || unit.lessons.written.contains(place.field)) {
    return nullptr;
  }
  unit.assumed_unwritten.insert(place.field);
  return place.object == nullptr ? unit.roots.static_field(*place.field)
                                 : unit.roots.field(place.object, *place.field);
}

Position caller_of_atomic(const State& state) {
  const auto is_caller = [](const Frame& frame) {
    const std::string& owner = frame.method->owner->name;
    return !owner.starts_with("java/util/concurrent/atomic/") &&
           !owner.starts_with("jdk/internal/misc/");
  };
  const auto found = std::find_if(state.frames.rbegin(), state.frames.rend() - 1, is_caller);
  return {found->method, found->pc};
}

/// No other thread can see a virtual object, so its atomics are ordinary arithmetic.
Value* updated(Path& path, Value* old, ir::Atomic operation) {
  switch (operation) {
    case ir::Atomic::kLoad: return old;
    case ir::Atomic::kAdd: return path.binary(Op::kAdd, old, path.peek());
    case ir::Atomic::kCompareExchange:
      return path.select(path.compare(Predicate::kEq, old, path.peek(1)), path.peek(), old);
    default: return path.peek();
  }
}

}  // namespace

void note_effect(Path& path) {
  if (path.state.lane == nullptr && !path.function().has_effects) {
    Unit& unit = path.unit();
    unit.lessons.effectful.insert(unit.open_callees.begin(), unit.open_callees.end());
    unit.is_outdated = true;
  }
  path.state.has_effect = true;
}

Stamp field_stamp(const Path& path, const Stamp& object, const Field& field) {
  if (field.kind != Kind::kRef) return {};
  if (object.is_null) return Stamp::of_null();
  Unit& unit = path.unit();
  return Stamp::of_declared(field.owner->resolve(field.descriptor),
                            unit.sampler.either(unit.sampler.field_of(object.samples, field),
                                                unit.sampler.receive({&field, 0})));
}

Value* length_of(Path& path, Value* array) {
  Unit& unit = path.unit();
  if (array->is(Op::kVirtual)) {
    return path.integer(static_cast<int32_t>(path.state.objects.at(array).values.size()));
  }
  if (array->is(Op::kNewArray)) return array->args[0];
  if (array->is(Op::kRoot)) {
    // Not for other fixed arrays: their sizes tend to differ between runs, which share a cache.
    if (unit.roots.is_fixed(array) && unit.roots.klass(array).element == Kind::kByte) {
      return path.integer(unit.heap.length(unit.roots.object(array)));
    }
    return path.module().floating(Op::kRoot, Type::kInt, array->bits);
  }
  return path.add(Op::kLength, Type::kInt, {array});
}

Value* load(Path& path, Location place) {
  if (Value** slot = virtual_slot(path, place)) return *slot;
  if (place.field != nullptr && place.field->flags.is_volatile()) {
    return atomic(path, place, ir::Atomic::kLoad);
  }
  if (Value* root = as_root(path, place)) return root;
  const Op op = place.field != nullptr ? Op::kLoadField : Op::kLoadElement;
  Value* value = emit(path, op, stack_kind(place.kind), place);
  return path.stamped(value, loaded_stamp(path, place));
}

void store(Path& path, Location place) {
  if (place.field != nullptr && is_cache(*place.field)) return;
  // Carried values outlive the item.
  if (is_virtual(place) && place.object == path.state.lane) materialize_operands(path, 1);
  if (Value** slot = virtual_slot(path, place)) {
    const bool is_narrow = stack_kind(place.kind) != place.kind;
    *slot = is_narrow ? path.convert(place.kind, path.peek()) : path.peek();
    return;
  }
  if (place.field != nullptr && place.field->flags.is_volatile()) {
    atomic(path, place, ir::Atomic::kStore);
    return;
  }
  materialize_operands(path, 1);
  Value* write = emit(path, place.field ? Op::kStoreField : Op::kStoreElement, Type::kVoid, place);
  write->args.push_back(path.peek());
  note_value(path, place, path.peek());
  note_write(path, *write);
  if (place.field != nullptr && place.field->flags.is_final()) note_late_store(path, *place.field);
}

void initialize(Path& path, const Location& place, Value* value) {
  Value* write = emit(path, place.field ? Op::kStoreField : Op::kStoreElement, Type::kVoid, place);
  write->args.push_back(value);
  write->is_local = write->initializes = true;
  note_value(path, place, value);
}

Value* atomic(Path& path, Location place, ir::Atomic operation) {
  const int operands = operation == ir::Atomic::kLoad              ? 0
                       : operation == ir::Atomic::kCompareExchange ? 2
                                                                   : 1;
  if (is_virtual(place) && place.kind == Kind::kRef && operands != 0) {
    place.object = materialize(path, place.object);
  }
  if (Value** slot = virtual_slot(path, place)) {
    return std::exchange(*slot, updated(path, *slot, operation));
  }
  const Position caller = caller_of_atomic(path.state);
  if (operands != 0 && path.unit().request.profile.locks.contains(caller)) {
    path.unsupported("takes a lock that is built from atomics");
  }
  materialize_operands(path, operands);
  // A kernel works on a copy, so a loop that waits for another thread must leave in the end.
  if (operation != ir::Atomic::kAdd && operation != ir::Atomic::kStore) {
    path.guard(path.add(Op::kMaySpin, Type::kBoolean), ExitReason::kSpinning,
               "keeps polling a volatile");
  }
  Value* access = emit(path, Op::kAtomic, stack_kind(place.kind), place);
  access->atomic = operation;
  path.module().atomic_callers[access] = caller;
  if (place.index == nullptr) access->args.push_back(path.integer(0));
  for (int depth = operands - 1; depth >= 0; depth--) access->args.push_back(path.peek(depth));
  if (operands != 0) {
    note_value(path, place, path.peek());
    note_write(path, *access);
  }
  return path.stamped(access, loaded_stamp(path, place));
}

}  // namespace sunda::frontend
