// Copying, comparing and sorting arrays.
#include "frontend/calls.h"
#include "frontend/checks.h"
#include "frontend/intrinsics/table.h"
#include "frontend/memory.h"
#include "frontend/objects.h"
#include "frontend/throwing.h"

namespace sunda::frontend::intrinsics {
namespace {

bool copy_of(const Call& call) {
  const std::string& descriptor = call.method.descriptor;
  return descriptor.starts_with("([Ljava/lang/Object;") &&
         descriptor.find("Class") == std::string::npos && stand_in(call);
}

/// It answers with the complement of the number of elements that it left to its caller. Callers
/// for 8-byte elements expect none to be left.
bool leave_mismatch_to_caller(const Call& call) {
  const Value* log2_size = call.argument(5);
  if (!log2_size->is_const() || log2_size->bits == 3) return false;
  return call.give(call.path.binary(Op::kXor, call.argument(4), call.path.integer(-1)));
}

bool uninitialized_bytes(const Call& call) {
  Path& path = call.path;
  const Field& byte_type = *path.unit().boot_class("Ljava/lang/Byte;").find_field("TYPE");
  if (call.argument(1) != path.unit().roots.static_field(byte_type)) return false;
  Value* length = call.argument(2);
  check_size(path, length);
  return call.give(new_array(path, path.unit().boot_class("[B"), length));
}

bool array_length(const Call& call) { return call.give(length_of(call.path, call.argument(0))); }

bool have_same_class(const Call& call) {
  Path& path = call.path;
  return call.give(path.as_int(path.compare(Predicate::kEq, class_id_of(path, call.argument(0)),
                                            class_id_of(path, call.argument(1)))));
}

bool new_array_like(const Call& call) {
  Path& path = call.path;
  Stamp stamp = path.stamp(call.argument(0));
  if (stamp.bound == nullptr || !stamp.bound->is_array()) return false;
  stamp.is_non_null = true;
  return call.give(allocate_array(path, stamp.bound->element, call.argument(1),
                                  class_id_of(path, call.argument(0)), stamp));
}

bool swap_elements(const Call& call) {
  Path& path = call.path;
  Value* array = call.argument(0);
  const Class* bound = path.stamp(array).bound;
  if (bound == nullptr || !bound->is_array()) return false;
  const Location first = Location::element(array, call.argument(1), bound->element);
  const Location second = Location::element(array, call.argument(2), bound->element);
  path.push(load(path, first));
  path.push(load(path, second));
  for (const Location& place : {first, second}) {
    store(path, place);
    path.pop();
  }
  return call.give(nullptr);
}

bool require_storable(const Call& call) {
  check_array_store(call.path, call.argument(0), call.argument(1));
  return call.give(nullptr);
}

/// `detail` is the exception, which the JDK makes in a way that no kernel could follow.
bool check_index(const Call& call) {
  if (call.count() != 2 || call.method.parameters[0] != Kind::kInt) return false;
  Path& path = call.path;
  Value* index = call.argument(0);
  for (const auto& [predicate, limit] :
       {std::pair(Predicate::kGe, path.integer(0)), std::pair(Predicate::kLt, call.argument(1))}) {
    check(path, path.compare(predicate, index, limit), ExitReason::kBounds,
          "uses an index that is out of range", call.detail);
  }
  return call.give(call.method.result == Kind::kVoid ? nullptr : index);
}

/// Any algorithm puts primitives in the same order, and the JDK's is very large.
bool sort(const Call& call) {
  if (call.method.descriptor.starts_with("([L")) return false;
  call_stand_in(call.path, "sort",
                call.count() == 1 ? "(Ljava/lang/Object;)V" : "(Ljava/lang/Object;II)V");
  return true;
}

bool copy_memory(const Call& call) {
  if (call.count() != 6) return false;
  call_stand_in(call.path, "copyMemory",
                "(Ljava/lang/Object;Ljava/lang/Object;JLjava/lang/Object;JJ)V");
  return true;
}

bool first_byte_offset(const Call& call) {
  Unit& unit = call.path.unit();
  const Field& offset =
      *unit.boot_class("Ljdk/internal/misc/Unsafe;").find_field("ARRAY_BYTE_BASE_OFFSET");
  return call.give(call.path.constant(Type::kLong, unit.heap.read_bits(nullptr, offset)));
}

}  // namespace

void add_arrays(Table& table) {
  table.insert({
      {"java/lang/String.checkIndex", {check_index, "Ljava/lang/StringIndexOutOfBoundsException;"}},
      {"java/lang/System.arraycopy", {stand_in, "arraycopy"}},
      {"java/util/Arrays.copyOf", {copy_of, "copyOf"}},
      {"java/util/Arrays.copyOfRange", {copy_of, "copyOfRange"}},
      {"java/util/Arrays.sort", {sort}},
      {"java/util/Objects.checkIndex", {check_index, "Ljava/lang/IndexOutOfBoundsException;"}},
      {"java/util/stream/SundaLibrary.firstByteOffset", {first_byte_offset}},
      {"java/util/stream/SundaLibrary.haveSameClass", {have_same_class}},
      {"java/util/stream/SundaLibrary.lengthOf", {array_length}},
      {"java/util/stream/SundaLibrary.newArrayLike", {new_array_like}},
      {"java/util/stream/SundaLibrary.requireStorable", {require_storable}},
      {"java/util/stream/SundaLibrary.swap", {swap_elements}},
      {"jdk/internal/misc/Unsafe.allocateUninitializedArray", {uninitialized_bytes}},
      {"jdk/internal/misc/Unsafe.copyMemory", {copy_memory}},
      {"jdk/internal/util/ArraysSupport.vectorizedMismatch", {leave_mismatch_to_caller}},
  });
}

}  // namespace sunda::frontend::intrinsics
