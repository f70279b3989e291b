// Boxes, classes, clones, enums and streams.
#include "frontend/objects.h"

#include "frontend/calls.h"
#include "frontend/intrinsics/class_access.h"
#include "frontend/intrinsics/table.h"
#include "frontend/memory.h"

namespace sunda::frontend::intrinsics {
namespace {

/// A box is a virtual object whose identity is the cached one's, where the JVM has that.
/// `detail` is the class of the cache.
bool box(const Call& call) {
  if (call.count() != 1 || call.method.parameters[0] == Kind::kRef) return false;
  Path& path = call.path;
  const Class& holder = path.unit().boot_class(call.detail);
  path.require_initialized(holder);
  Value* cache = load(path, Location::of(nullptr, *holder.find_field("cache")));
  Value* value = call.argument(0);
  const int lowest = call.method.parameters[0] == Kind::kChar ? 0 : -128;
  const int cached = path.unit().heap.length(path.unit().roots.object(cache));
  Value* offset = path.binary(Op::kSub, value, path.constant(value->type, lowest));
  Value* is_cached = path.compare(Predicate::kBelow, offset, path.constant(value->type, cached));
  Value* index = path.select(is_cached, path.convert(Kind::kInt, offset), path.integer(0));
  Value* identity = path.select(is_cached, load(path, Location::element(cache, index, Kind::kRef)),
                                path.add(Op::kIdentity, Type::kRef));
  const Class& klass = *call.method.owner;
  const VirtualObject object{&klass, identity, {value}, true, true, false};
  return call.give(add_virtual(path, object, path.unit().sampler.of_class(klass)));
}

bool get_class(const Call& call) {
  dispatch(
      call.path, 0, *call.method.owner, [](const Class& klass) { return &klass; },
      [](Path& path, const Class& klass) {
        path.replace_operands(1, path.unit().roots.constant(klass.mirror()));
      });
  return true;
}

bool clone(const Call& call) {
  Path& path = call.path;
  const Class* bound = path.stamp(call.argument(0)).bound;
  if (bound != nullptr && bound->is_array()) {
    call_stand_in(path, "cloneArray", "(Ljava/lang/Object;)Ljava/lang/Object;");
    return true;
  }
  const Class& cloneable = path.unit().boot_class("Ljava/lang/Cloneable;");
  const auto can_copy = [&](const Class& klass) {
    return klass.is_subtype_of(cloneable) && !klass.has_finalizer && !klass.is_array() ? &klass
                                                                                       : nullptr;
  };
  dispatch(path, 0, cloneable, can_copy, [](Path& branch, const Class& klass) {
    std::vector<Value*> values;
    for (const Field* field : klass.instance_fields()) {
      values.push_back(load(branch, Location::of(branch.peek(), *field)));
    }
    Value* copy = new_object(branch, klass);
    branch.state.objects.at(copy).values = std::move(values);
    branch.replace_operands(1, copy);
  });
  return true;
}

/// An enum's hash codes are those that the JVM has given to its constants.
bool enum_hash(const Call& call) {
  constexpr int kMaxConstants = 256;
  const Class& base = *call.method.owner;
  const auto declaring = [&](const Class& klass) {
    return klass.super == &base ? &klass : klass.super;
  };
  dispatch(call.path, 0, base, declaring, [&](Path& path, const Class& klass) {
    Unit& unit = path.unit();
    const Value* constants = enum_constants(path, *declaring(klass));
    const int count = constants != nullptr ? unit.heap.length(unit.roots.object(constants)) : 0;
    if (count == 0 || count > kMaxConstants) path.unsupported("takes an identity hash code");
    Value* ordinal = load(path, Location::of(path.peek(), *base.find_field("ordinal")));
    Value* hash = path.integer(0);
    for (int k = 0; k < count; k++) {
      Object constant = unit.heap.element(unit.roots.object(constants), k);
      hash = path.select(path.compare(Predicate::kEq, ordinal, path.integer(k)),
                         path.integer(unit.heap.identity_hash(constant)), hash);
    }
    path.replace_operands(1, hash);
  });
  return true;
}

bool lane(const Call& call) {
  if (call.path.state.lane == nullptr) call.path.unsupported("ends the stream inside a real call");
  return call.give(call.path.state.lane);
}

}  // namespace

void add_objects(Table& table) {
  table.insert({
      {"java/lang/Byte.valueOf", {box, "Ljava/lang/Byte$ByteCache;"}},
      {"java/lang/Character.valueOf", {box, "Ljava/lang/Character$CharacterCache;"}},
      {"java/lang/Enum.hashCode", {enum_hash}},
      {"java/lang/Enum.valueOf", {stand_in, "enumValueOf"}},
      {"java/lang/Integer.valueOf", {box, "Ljava/lang/Integer$IntegerCache;"}},
      {"java/lang/Long.valueOf", {box, "Ljava/lang/Long$LongCache;"}},
      {"java/lang/Object.clone", {clone}},
      {"java/lang/Object.getClass", {get_class}},
      {"java/lang/Short.valueOf", {box, "Ljava/lang/Short$ShortCache;"}},
      {"java/util/stream/IntStream.range", {stand_in, "range"}},
      {"java/util/stream/IntStream.rangeClosed", {stand_in, "rangeClosed"}},
      {"java/util/stream/LongStream.range", {stand_in, "range"}},
      {"java/util/stream/LongStream.rangeClosed", {stand_in, "rangeClosed"}},
      {"java/util/stream/SundaJob.lane", {lane}},
  });
}

}  // namespace sunda::frontend::intrinsics
