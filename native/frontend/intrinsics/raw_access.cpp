#include "frontend/intrinsics/raw_access.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "frontend/checks.h"
#include "frontend/memory.h"
#include "frontend/objects.h"

namespace sunda::frontend {
namespace {

using ir::Atomic;

struct Mode {
  std::string_view prefix;
  Atomic operation;
  int operands;
  bool tells_success = false;
};

/// The first match decides.
constexpr auto kModes = std::to_array<Mode>({
    {"compareAndSet", Atomic::kCompareExchange, 2, true},
    {"weakCompareAndSet", Atomic::kCompareExchange, 2, true},
    {"compareAndExchange", Atomic::kCompareExchange, 2},
    {"getAndAdd", Atomic::kAdd, 1},
    {"getAndSet", Atomic::kExchange, 1},
    {"get", Atomic::kLoad, 0},
    {"put", Atomic::kStore, 1},
    {"set", Atomic::kStore, 1},
});

/// As the classes of VarHandles spell it.
std::string_view plural_of(Kind kind) {
  constexpr std::array<std::string_view, kKindCount> kNames = {
      "",     "Booleans", "Bytes",  "Chars",   "Shorts",
      "Ints", "Longs",    "Floats", "Doubles", "References"};
  return kNames[static_cast<int>(kind)];
}

/// A call of the form `receiver.mode(object, [offset or index,] operands...)`.
class RawAccess {
 public:
  RawAccess(Path& path, const Method& method, const Mode& mode)
      : path_(path),
        method_(method),
        mode_(mode),
        count_(static_cast<int>(method.parameters.size())) {}

  bool through_unsafe() {
    if (count_ != 3 + mode_.operands || method_.parameters[1] != Kind::kRef) return false;
    const Class* bound = path_.stamp(argument(1)).bound;
    if (bound == nullptr) return false;
    if (!bound->is_array()) {
      return argument(2)->is_const() && access_field(*bound, argument(2)->bits);
    }
    const bool is_view = bound->element == Kind::kByte && accessed_kind() != Kind::kByte;
    const bool reads_bits = bound->element == Kind::kDouble && method_.name == "getLong";
    if (bound->element != accessed_kind() && !is_view && !reads_bits) return false;
    constexpr std::array<const char*, kKindCount> kNames = {
        "", "BOOLEAN", "BYTE", "CHAR", "SHORT", "INT", "LONG", "FLOAT", "DOUBLE", "OBJECT"};
    const char* name = kNames[static_cast<int>(bound->element)];
    const auto unsafe_constant = [&](std::string_view suffix) {
      const Field* field = method_.owner->find_field(std::string("ARRAY_") + name + suffix.data());
      return path_.unit().heap.read_bits(nullptr, *field);
    };
    Value* bytes = path_.binary(Op::kSub, argument(2),
                                path_.constant(Type::kLong, unsafe_constant("_BASE_OFFSET")));
    const int shift = std::countr_zero(static_cast<uint64_t>(unsafe_constant("_INDEX_SCALE")));
    Value* index = path_.convert(Kind::kInt, path_.binary(Op::kShr, bytes, path_.integer(shift)));
    if (is_view) return access_bytes(index, std::endian::native);
    // The JDK's own offsets are those of elements, but other code may cut across two.
    if (shift != 0) {
      Value* rest = path_.binary(Op::kAnd, bytes, path_.constant(Type::kLong, (1 << shift) - 1));
      path_.guard(path_.compare(Predicate::kEq, rest, path_.constant(Type::kLong, 0)),
                  ExitReason::kUnsupported, "makes an unaligned access");
    }
    if (!reads_bits) return access_element(*bound, index);
    check_bounds(path_, argument(1), index);
    Value* element = load(path_, Location::element(argument(1), index, Kind::kDouble));
    path_.replace_operands(count_, path_.add(Op::kBitcast, Type::kLong, {element}));
    return true;
  }

  bool through_handle() {
    Unit& unit = path_.unit();
    Value* handle = argument(0);
    if (!handle->is(Op::kRoot) || !unit.roots.is_fixed(handle)) return false;
    const Class& klass = unit.roots.klass(handle);
    const auto bits_in = [&](const char* field) {
      return unit.heap.read_bits(unit.roots.object(handle), *klass.find_field(field));
    };
    if (bits_in("exact") != 0) return false;
    const auto class_in = [&](const char* field) {
      Object mirror = unit.heap.read_object(unit.roots.object(handle), *klass.find_field(field));
      return unit.heap.mirrored_class(mirror);
    };
    if (klass.name.ends_with("$FieldInstanceReadWrite") && count_ == 2 + mode_.operands) {
      const Class* owner = class_in("receiverType");
      return has_object(*owner) && access_field(*owner, bits_in("fieldOffset"));
    }
    if (count_ != 3 + mode_.operands || method_.parameters[1] != Kind::kRef ||
        method_.parameters[2] != Kind::kInt) {
      return false;
    }
    const Class* bound = path_.stamp(argument(1)).bound;
    if (bound == nullptr) return false;
    if (klass.name.ends_with(
            fmt::format("ByteArrayAs{}$ArrayHandle", plural_of(accessed_kind()))) &&
        bound->element == Kind::kByte) {
      const bool is_big = bits_in("be") != 0;
      return access_bytes(argument(2), is_big ? std::endian::big : std::endian::little);
    }
    return klass.name.ends_with(fmt::format("VarHandle{}$Array", plural_of(bound->element))) &&
           access_element(*bound, argument(2));
  }

 private:
  Value* argument(int index) const { return path_.peek(count_ - 1 - index); }
  Kind accessed_kind() const {
    return mode_.operands == 0 ? method_.result : method_.parameters.back();
  }
  /// The JDK passes values of the right class, so the casts that a handle makes cannot fail.
  bool is_trusted() const { return path_.position().method->owner->is_jdk; }

  bool has_object(const Class& owner) const {
    return method_.parameters[1] == Kind::kRef &&
           path_.stamp(argument(1)).is_instance_of(owner) == true;
  }

  bool access_field(const Class& owner, int64_t offset) {
    for (const Field* field : owner.instance_fields()) {
      if (field->owner->offset_of(*field) != offset || !fits(field->kind)) continue;
      check_null(path_, argument(1));
      return access(Location::of(argument(1), *field));
    }
    return false;
  }

  bool access_element(const Class& array, Value* index) {
    if (!fits(array.element)) return false;
    check_bounds(path_, argument(1), index);
    if (array.element == Kind::kRef && mode_.operands != 0)
      check_array_store(path_, argument(1), path_.peek());
    return access(Location::element(argument(1), index, array.element));
  }

  /// A plain access to a wider value in an array of bytes.
  bool access_bytes(Value* first, std::endian order) {
    const Kind kind = accessed_kind();
    if (kind < Kind::kChar || kind == Kind::kRef || !fits(kind) || !is_plain() ||
        mode_.operation > Atomic::kStore) {
      return false;
    }
    const int size = size_of(kind);
    const auto index = [&](int k) { return path_.binary(Op::kAdd, first, path_.integer(k)); };
    // No handler may catch these, as they do not throw what the call would.
    path_.guard(path_.negate(is_same_object(path_, argument(1), path_.null())), ExitReason::kNull,
                "uses a null reference");
    for (const int k : {0, size - 1}) {
      path_.guard(path_.compare(Predicate::kBelow, index(k), length_of(path_, argument(1))),
                  ExitReason::kBounds, "indexes outside an array");
    }
    const Type word = size == 8 ? Type::kLong : Type::kInt;
    const auto bitcast = [&](Type to, Value* value) {
      return kind < Kind::kFloat ? value : path_.add(Op::kBitcast, to, {value});
    };
    const bool reads = mode_.operation == Atomic::kLoad;
    Value* bits = reads ? path_.constant(word, 0) : bitcast(word, path_.peek());
    for (int k = 0; k < size; k++) {
      const Location place = Location::element(argument(1), index(k), Kind::kByte);
      Value* shift = path_.integer(8 * (order == std::endian::little ? k : size - 1 - k));
      if (reads) {
        Value* byte =
            path_.convert(word, path_.binary(Op::kAnd, load(path_, place), path_.integer(0xFF)));
        bits = path_.binary(Op::kOr, bits, path_.binary(Op::kShl, byte, shift));
      } else {
        path_.push(path_.convert(Kind::kByte,
                                 path_.convert(Kind::kInt, path_.binary(Op::kShr, bits, shift))));
        store(path_, place);
        path_.pop();
      }
    }
    path_.drop(count_);
    if (method_.result != Kind::kVoid) path_.push(path_.convert(kind, bitcast(kind, bits)));
    return true;
  }

  /// Whether the call's own types need no conversion.
  bool fits(Kind kind) const {
    if (kind == Kind::kRef && !is_trusted()) return false;
    const bool computes =
        mode_.operation == Atomic::kAdd || mode_.operation == Atomic::kCompareExchange;
    if (computes && kind != Kind::kInt && kind != Kind::kLong && kind != Kind::kRef) return false;
    for (int k = count_ - mode_.operands; k < count_; k++) {
      if (method_.parameters[k] != kind) return false;
    }
    return method_.result == Kind::kVoid ||
           method_.result == (mode_.tells_success ? Kind::kBoolean : kind);
  }

  bool is_plain() const {
    return std::ranges::none_of(std::array{"Volatile", "Acquire", "Release", "Opaque"},
                                [&](const char* order) { return method_.name.ends_with(order); });
  }

  bool access(const Location& place) {
    Value* result = nullptr;
    if (mode_.operation == Atomic::kLoad && is_plain()) {
      result = load(path_, place);
    } else if (mode_.operation == Atomic::kStore && is_plain()) {
      store(path_, place);
    } else {
      result = atomic(path_, place, mode_.operation);
    }
    if (mode_.tells_success)
      result = path_.as_int(path_.compare(Predicate::kEq, result, path_.peek(1)));
    path_.drop(count_);
    if (method_.result != Kind::kVoid) path_.push(result);
    return true;
  }

  Path& path_;
  const Method& method_;
  const Mode& mode_;
  const int count_;
};

}  // namespace

bool call_raw_access(Path& path, const Method& method) {
  const bool is_unsafe = method.owner->name == "jdk/internal/misc/Unsafe";
  if (!is_unsafe && method.owner->name != "java/lang/invoke/VarHandle") return false;
  if (method.flags.is_static() || method.name.starts_with("getAndBitwise")) return false;
  const auto* mode = std::ranges::find_if(
      kModes, [&](const Mode& m) { return method.name.starts_with(m.prefix); });
  if (mode == kModes.end()) return false;
  RawAccess access(path, method, *mode);
  return is_unsafe ? access.through_unsafe() : access.through_handle();
}

}  // namespace sunda::frontend
