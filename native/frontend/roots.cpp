#include "frontend/roots.h"

namespace sunda::frontend {
namespace {

bool extends(const Class& klass, std::string_view super) {
  return klass.super != nullptr && klass.super->name == super;
}

/// Whether not even reflection changes the field, as HotSpot assumes too.
bool never_changes(const Field& field) {
  if (!field.flags.is_final()) return false;
  const Class& owner = *field.owner;
  if (field.flags.is_static()) return owner.name != "java/lang/System";
  if (extends(owner, "java/lang/Record")) return true;
  return owner.is_jdk &&
         (owner.name.ends_with("FieldUpdaterImpl") || owner.name.ends_with("$CASUpdater") ||
          owner.name.starts_with("java/lang/") || extends(owner, "java/lang/Enum"));
}

}  // namespace

ir::Value* Roots::job(Object job) { return add({.source = Root::Source::kJob}, {job, false}); }

ir::Value* Roots::constant(Object object) {
  ir::Value*& value = known_[{-1, object}];
  if (value == nullptr) {
    value = add({.source = Root::Source::kConstant, .constant = object}, {object, true});
  }
  return value;
}

ir::Value* Roots::static_field(const Field& field) {
  return read({.source = Root::Source::kStatic, .kind = field.kind, .field = &field}, nullptr,
              never_changes(field));
}

ir::Value* Roots::field(const ir::Value* parent, const Field& field) {
  const Root root{.source = Root::Source::kField,
                  .kind = field.kind,
                  .parent = static_cast<int>(parent->bits),
                  .field = &field};
  return read(root, object(parent), is_fixed(parent) && never_changes(field));
}

ir::Value* Roots::read(Root root, Object holder, bool is_fixed) {
  ir::Value*& value = known_[{root.parent, root.field}];
  if (value != nullptr) return value;
  if (root.kind == Kind::kRef) {
    value = add(root, {heap_.read_object(holder, *root.field), is_fixed});
  } else if (is_fixed) {
    const int64_t bits = heap_.read_bits(holder, *root.field);
    value = module_.floating(ir::Op::kConst, stack_kind(root.kind), bits);
  } else {
    value = add(root, {nullptr, false});
  }
  return value;
}

ir::Value* Roots::add(Root root, Binding binding) {
  if (binding.object != nullptr) root.klass = &heap_.class_of(binding.object);
  if (root.klass != nullptr && root.klass->is_array()) {
    for (int other = 0; other < std::ssize(roots_) && root.same_as < 0; other++) {
      if (roots_[other].klass == root.klass && heap_.same(objects_[other].object, binding.object)) {
        root.same_as = other;
      }
    }
  }
  const int64_t index = root.same_as >= 0 ? root.same_as : std::ssize(roots_);
  roots_.push_back(root);
  objects_.push_back(binding);
  if (root.kind == Kind::kRef && binding.object == nullptr) {
    return module_.floating(ir::Op::kConst, Kind::kRef);
  }
  return module_.floating(ir::Op::kRoot, stack_kind(root.kind), index);
}

}  // namespace sunda::frontend
