#include "program/image_layout.h"

#include <algorithm>

#include "device_code/abi.h"

namespace sunda {
namespace {

int aligned(int offset, int alignment) { return (offset + alignment - 1) / alignment * alignment; }

/// Appends the chosen fields, and gives the new end. A small one fills the gap before a large one.
template <class Chosen>
int place(const std::vector<FieldSlot>& fields, Chosen chosen, int end, Shape& shape) {
  std::vector<FieldSlot> left;
  const auto size = [](const FieldSlot& slot) { return size_of(slot.field->kind); };
  for (const int bytes : {8, 4, 2, 1}) {
    std::ranges::copy_if(fields, std::back_inserter(left),
                         [&](auto& slot) { return size(slot) == bytes && chosen(*slot.field); });
  }
  while (!left.empty()) {
    auto next =
        std::ranges::find_if(left, [&](const FieldSlot& slot) { return end % size(slot) == 0; });
    if (next == left.end()) next = left.begin();
    next->offset = aligned(end, size(*next));
    end = next->offset + size(*next);
    shape.fields.push_back(*next);
    left.erase(next);
  }
  return end;
}

/// A superclass's fields come first, so that a field has one offset in all classes.
int place_instance(const std::vector<FieldSlot>& fields, const Class* klass, Shape& shape) {
  if (klass == nullptr) return sizeof(abi::ObjectHeader);
  const auto is_own = [&](const Field& field) {
    return field.owner == klass && !field.flags.is_static();
  };
  return place(fields, is_own, place_instance(fields, klass->super, shape), shape);
}

}  // namespace

Shape ImageLayout::shape_of(const Class& klass) const {
  Shape shape;
  const int end =
      klass.is_array() ? sizeof(abi::ArrayHeader) : place_instance(fields, &klass, shape);
  shape.bytes = aligned(end, abi::kHandleBytes);
  for (size_t k = 0; k < tested.size(); k++) {
    if (klass.is_subtype_of(*tested[k])) shape.type_tests |= uint64_t{1} << k;
  }
  const auto is_plain_read = [](const Access& access) {
    return !access.written && !access.ordered;
  };
  const auto is_compared = [&](const Class* bound) {
    return bound == nullptr || klass.is_subtype_of(*bound);
  };
  shape.may_be_copied =
      (!klass.is_array() || is_plain_read(elements[static_cast<int>(klass.element)])) &&
      std::ranges::all_of(shape.fields, is_plain_read, &FieldSlot::access) &&
      std::ranges::none_of(compared, is_compared);
  return shape;
}

Shape ImageLayout::statics() const {
  Shape shape;
  const auto is_static = [](const Field& field) { return field.flags.is_static(); };
  shape.bytes =
      aligned(place(fields, is_static, sizeof(abi::ObjectHeader), shape), abi::kHandleBytes);
  return shape;
}

int ImageLayout::offset_of(const Field& field) const {
  const Shape shape = field.flags.is_static() ? statics() : shape_of(*field.owner);
  return std::ranges::find(shape.fields, &field, &FieldSlot::field)->offset;
}

}  // namespace sunda
