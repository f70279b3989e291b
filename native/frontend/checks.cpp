#include "frontend/checks.h"

#include <algorithm>

#include "frontend/memory.h"
#include "frontend/objects.h"
#include "frontend/throwing.h"

namespace sunda::frontend {
namespace {

Value* is_non_null(Path& path, Value* object) {
  return path.negate(is_same_object(path, object, path.null()));
}

Value* is_assignable(Path& path, Value* object, const Class& type) {
  if (path.stamp(object).is_instance_of(type) == true) return path.truth(true);
  return path.binary(Op::kOr, is_instance(path, object, type),
                     is_same_object(path, object, path.null()));
}

}  // namespace

void check_null(Path& path, Value* object) {
  check(path, is_non_null(path, object), ExitReason::kNull, "uses a null reference",
        "Ljava/lang/NullPointerException;");
  Stamp stamp = path.stamp(object);
  stamp.is_non_null = true;
  path.refine(object, stamp);
}

void check_bounds(Path& path, Value* array, Value* index) {
  check_null(path, array);
  check(path, path.compare(Predicate::kBelow, index, length_of(path, array)), ExitReason::kBounds,
        "indexes outside an array", "Ljava/lang/ArrayIndexOutOfBoundsException;");
}

void check_size(Path& path, Value* length) {
  check(path, path.compare(Predicate::kGe, length, path.integer(0)), ExitReason::kNegativeSize,
        "creates an array of negative size", "Ljava/lang/NegativeArraySizeException;");
}

void check_cast(Path& path, Value* object, const Class& type) {
  check(path, is_assignable(path, object, type), ExitReason::kCast,
        "fails a cast to " + display_name(type), "Ljava/lang/ClassCastException;");
  const Stamp stamp = path.stamp(object);
  if (stamp.is_instance_of(type) == false) return path.state.replace(object, path.null());
  path.refine(object, stamp.cast_to(type));
}

void check_array_store(Path& path, Value* array, Value* value) {
  constexpr std::string_view kWhat = "stores an object of the wrong class in an array";
  const Stamp stamp = path.stamp(array);
  if (path.stamp(value).is_null) return;
  if (stamp.is_exact) {
    return check(path, is_assignable(path, value, *stamp.bound->component), ExitReason::kArrayStore,
                 kWhat, "Ljava/lang/ArrayStoreException;");
  }
  Value* id = class_id_of(path, array);
  Value* fits = path.truth(false);
  for (const Class* klass :
       likely_classes(path, array, path.unit().boot_class("[Ljava/lang/Object;"))) {
    Value* is_this = path.compare(Predicate::kEq, id, path.class_id(*klass));
    fits =
        path.binary(Op::kOr, fits,
                    path.binary(Op::kAnd, is_this, is_assignable(path, value, *klass->component)));
  }
  path.guard(fits, ExitReason::kUnexpectedClass, kWhat, id);
}

Value* is_instance(Path& path, Value* object, const Class& type) {
  if (const auto known = path.stamp(object).is_instance_of(type)) {
    return *known ? is_non_null(path, object) : path.truth(false);
  }
  if (has_no_subclasses(type)) {
    return path.compare(Predicate::kEq, class_id_of(path, object), path.class_id(type));
  }
  Value* test = path.add(Op::kIsSubtype, Type::kBoolean, {object});
  test->klass = &type;
  return test;
}

Value* class_id_of(Path& path, Value* object) {
  const Stamp stamp = path.stamp(object);
  if (stamp.is_exact && stamp.is_non_null) return path.class_id(*stamp.bound);
  return path.add(Op::kClassId, Type::kInt, {object});
}

std::vector<const Class*> likely_classes(Path& path, Value* object, const Class& type) {
  const Stamp stamp = path.stamp(object);
  if (stamp.is_exact) return {stamp.bound};
  path.unit().has_guessed = true;
  std::vector<const Class*> classes;
  const auto consider = [&](const Class* klass) {
    const bool fits =
        klass->is_subtype_of(type) && (!stamp.bound || klass->is_subtype_of(*stamp.bound));
    if (fits && std::ranges::count(classes, klass) == 0) classes.push_back(klass);
  };
  std::ranges::for_each(path.unit().sampler.classes(stamp.samples), consider);
  const auto& receivers = path.unit().request.profile.receivers;
  if (const auto seen = receivers.find(path.position()); seen != receivers.end()) {
    std::ranges::for_each(seen->second, consider);
  }
  const Class* bound = stamp.bound;
  if (classes.empty() && bound != nullptr && bound->super != nullptr &&
      (bound->is_array() || !bound->flags.is_abstract())) {
    consider(bound);
  }
  std::ranges::sort(classes, {}, &Class::name);
  return classes;
}

}  // namespace sunda::frontend
