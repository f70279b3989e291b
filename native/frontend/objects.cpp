#include "frontend/objects.h"

#include <algorithm>

#include "frontend/memory.h"
#include "frontend/passing.h"

namespace sunda::frontend {
namespace {

/// A join reads all the fields of an immutable object, so larger ones do not count.
constexpr size_t kMaxImmutableFields = 12;
/// It also copies an object inside once for each way to it, which multiplies with each level.
constexpr int kMaxImmutableCopies = 16;

/// Adds the object itself and the immutable ones in it, until the limit is passed.
int count_copies(const State& state, const VirtualObject& object, int count = 0) {
  ++count;
  for (Value* value : object.values) {
    if (!value->is(Op::kVirtual)) continue;
    const VirtualObject& held = state.objects.at(value);
    if (held.is_immutable && count <= kMaxImmutableCopies) count = count_copies(state, held, count);
  }
  return count;
}

void guard_allocation(Path& path, Value* object) {
  path.guard(path.compare(Predicate::kNe, object, path.null()), ExitReason::kPoolExhausted,
             "runs out of room to allocate");
}

/// Allocates a group of virtual objects. All of them get their memory before any is filled in or
/// leaves the state, so cycles close, and an exit in between finds the group still virtual.
class Materializer {
 public:
  explicit Materializer(Path& path) : path_(path), objects_(path.state.objects) {}

  Value* run(Value* first) {
    collect(first);
    for (Member& member : group_) allocate(member);
    for (const Member& member : group_) fill(member);
    for (const Member& member : group_) retire(member);
    return group_[0].real;
  }

 private:
  struct Member {
    Value* name;
    Value* is_new = nullptr;
    Value* real = nullptr;
  };

  void collect(Value* value) {
    if (!value->is(Op::kVirtual) || std::ranges::count(group_, value, &Member::name) != 0) return;
    if (value == path_.state.lane) path_.unsupported("lets the stream's own state escape");
    group_.push_back({value});
    for (Value* held : objects_.at(value).values) collect(held);
  }

  /// The identity of `object` once the copies of it in the group so far have been allocated.
  Value* identity_of(const VirtualObject& object) const {
    Value* identity = object.identity;
    for (const Member& member : group_) {
      const VirtualObject& other = objects_.at(member.name);
      if (member.real == nullptr || !may_be_same(object, other)) continue;
      Value* same = path_.compare(Predicate::kEq, object.identity, other.identity);
      identity = path_.select(same, member.real, identity);
    }
    return identity;
  }

  /// Runs `emit` only if the condition holds, and gives the block in which that ends.
  template <class Emit>
  ir::Block* only_if(Value* condition, Emit emit) {
    if (condition->is_const(1)) {
      emit();
      return nullptr;
    }
    const auto [taken, skipped] = path_.branch(condition);
    path_.move_to(taken);
    emit();
    ir::Block* end = path_.block();
    ir::Block* rest = path_.new_block();
    for (ir::Block* from : {end, skipped}) {
      path_.move_to(from);
      path_.jump(rest);
    }
    path_.move_to(rest);
    return end;
  }

  void allocate(Member& member) {
    const VirtualObject& object = objects_.at(member.name);
    note_allocation(path_, object);
    Value* identity = identity_of(object);
    const bool surely_new = object.is_unallocated && identity == object.identity;
    member.is_new =
        surely_new ? path_.truth(true) : path_.compare(Predicate::kLt, identity, path_.null());
    Value* real = nullptr;
    if (only_if(member.is_new, [&] { real = emit_new(object); }) != nullptr) {
      real = path_.add(Op::kPhi, Type::kRef, {real, identity});
    }
    Stamp stamp = path_.stamp(member.name);
    stamp.is_local = stamp.is_local && identity == object.identity;
    member.real = path_.stamped(real, stamp);
  }

  Value* emit_new(const VirtualObject& object) {
    Value* id = path_.class_id(*object.klass);
    if (object.klass->is_array()) {
      Value* length = path_.integer(static_cast<int32_t>(object.values.size()));
      return allocate_array(path_, object.klass->element, length, id, {});
    }
    Value* real = path_.add(Op::kNew, Type::kRef, {id});
    real->klass = object.klass;
    guard_allocation(path_, real);
    return real;
  }

  void fill(const Member& member) {
    const VirtualObject& object = objects_.at(member.name);
    const Class& klass = *object.klass;
    const std::vector<const Field*> fields = klass.instance_fields();
    only_if(member.is_new, [&] {
      for (int k = 0; k < std::ssize(object.values); k++) {
        Value* value = object.values[k];
        if (value->is(Op::kVirtual)) value = std::ranges::find(group_, value, &Member::name)->real;
        if (klass.is_array() && value->is_const(0)) continue;
        const Location place = klass.is_array()
                                   ? Location::element(member.real, path_.integer(k), klass.element)
                                   : Location::of(member.real, *fields[k]);
        initialize(path_, place, value);
      }
    });
  }

  void retire(const Member& member) {
    const VirtualObject& object = objects_.at(member.name);
    for (auto& [name, other] : objects_) {
      if (!may_be_same(object, other) || std::ranges::count(group_, name, &Member::name)) continue;
      Value* same = path_.compare(Predicate::kEq, other.identity, object.identity);
      other.identity = path_.select(same, member.real, other.identity);
      other.is_unallocated = false;
    }
    path_.state.replace(member.name, member.real);
    objects_.erase(member.name);
  }

  Path& path_;
  std::map<Value*, VirtualObject, ById>& objects_;
  std::vector<Member> group_;
};

Value* new_virtual(Path& path, const Class& klass, std::vector<Value*> zeroes) {
  return add_virtual(path, {&klass, path.add(Op::kIdentity, Type::kRef), std::move(zeroes)},
                     path.unit().sampler.of_class(klass));
}

}  // namespace

Value* add_virtual(Path& path, VirtualObject object, const Sampler::Set* samples) {
  Value* name = path.module().make(Op::kVirtual, Type::kRef);
  path.stamped(name, Stamp::of_instance(*object.klass, samples));
  path.state.objects[name] = std::move(object);
  return name;
}

Value* new_object(Path& path, const Class& klass) {
  std::vector<Value*> zeroes;
  for (const Field* field : klass.instance_fields()) {
    zeroes.push_back(path.constant(stack_kind(field->kind), 0));
  }
  return new_virtual(path, klass, std::move(zeroes));
}

Value* new_array(Path& path, const Class& klass, Value* length) {
  // Bytes are mostly text, which library code is about to index with variables.
  if (length->is_const() && length->bits <= kMaxVirtualLength && klass.element != Kind::kByte) {
    Value* zero = path.constant(stack_kind(klass.element), 0);
    return new_virtual(path, klass, std::vector(length->bits, zero));
  }
  return allocate_array(path, klass.element, length, path.class_id(klass),
                        Stamp::of_instance(klass, path.unit().sampler.of_class(klass)));
}

Value* allocate_array(Path& path, Kind element, Value* length, Value* class_id, Stamp stamp) {
  Value* array = path.add(Op::kNewArray, Type::kRef, {length, class_id});
  array->kind = element;
  guard_allocation(path, array);
  stamp.is_local = true;
  return path.stamped(array, stamp);
}

Value*& virtual_field(Path& path, Value* object, const Field& field) {
  VirtualObject& virtual_object = path.state.objects.at(object);
  const std::vector<const Field*> fields = virtual_object.klass->instance_fields();
  return virtual_object.values.at(std::ranges::find(fields, &field) - fields.begin());
}

void finish_construction(Path& path, Value* object) {
  const auto found = path.state.objects.find(object);
  if (found == path.state.objects.end()) return;
  Unit& unit = path.unit();
  VirtualObject& made = found->second;
  const std::vector<const Field*> fields = made.klass->instance_fields();
  const auto is_settled = [&](const Field* field) {
    return field->flags.is_final() && !unit.lessons.built_in_memory.contains(field->owner);
  };
  made.is_immutable = fields.size() <= kMaxImmutableFields &&
                      std::ranges::all_of(fields, is_settled) &&
                      count_copies(path.state, made) <= kMaxImmutableCopies;
  if (!made.is_immutable) return;
  for (const Field* field : fields) unit.assumed_immutable.insert(field->owner);
}

Value* materialize(Path& path, Value* value) {
  return value->is(Op::kVirtual) ? Materializer(path).run(value) : value;
}

void materialize_operands(Path& path, int count) {
  for (int depth = 0; depth < count; depth++) materialize(path, path.peek(depth));
}

Value* is_same_object(Path& path, Value* a, Value* b) {
  if (a == b) return path.truth(true);
  const Stamp first = path.stamp(a), second = path.stamp(b);
  if (first.is_null && second.is_null) return path.truth(true);
  if (first.is_non_null || second.is_non_null) {
    const bool classes_differ = first.is_exact && second.is_exact && first.bound != second.bound;
    if (first.is_null || second.is_null || classes_differ) return path.truth(false);
  }
  const Roots& roots = path.unit().roots;
  if (a->is(Op::kRoot) && b->is(Op::kRoot)) {
    if (first.bound->is_array()) return path.truth(false);
    if (roots.is_fixed(a) && roots.is_fixed(b)) {
      return path.truth(path.unit().heap.same(roots.object(a), roots.object(b)));
    }
  }
  if (!a->is(Op::kVirtual)) std::swap(a, b);
  if (a->is(Op::kVirtual)) {
    const VirtualObject& object = path.state.objects.at(a);
    const VirtualObject* other = b->is(Op::kVirtual) ? &path.state.objects.at(b) : nullptr;
    const bool is_unique = other == nullptr || !may_be_same(object, *other);
    if (object.is_unallocated && is_unique) return path.truth(false);
    a = object.identity;
    if (other != nullptr) b = other->identity;
  }
  if (!first.is_null && !second.is_null) {
    const bool first_tells = first.is_exact || second.bound == nullptr ||
                             (first.bound != nullptr && first.bound->is_subtype_of(*second.bound));
    path.unit().program.layout.compared.push_back(first_tells ? first.bound : second.bound);
  }
  return path.compare(Predicate::kEq, a, b);
}

}  // namespace sunda::frontend
