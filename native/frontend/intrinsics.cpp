#include "frontend/intrinsics.h"

#include <unordered_map>

#include "frontend/calls.h"
#include "frontend/checks.h"
#include "frontend/class_access.h"
#include "frontend/latin1.h"
#include "frontend/memory.h"
#include "frontend/objects.h"
#include "frontend/raw_access.h"
#include "frontend/throwing.h"

namespace sunda::frontend {
namespace {

/// One call that is being replaced.
struct Call {
  Path& path;
  const Method& method;
  const char* detail;

  int count() const { return static_cast<int>(method.parameters.size()); }
  Value* argument(int index) const { return path.peek(count() - 1 - index); }

  bool give(Value* result) const {
    path.drop(count());
    if (result != nullptr) path.push(result);
    return true;
  }
};

struct Intrinsic {
  bool (*handler)(const Call&);
  const char* detail = nullptr;
};

/// `detail` is the function for `Op::kMath`.
bool function(const Call& call) {
  std::vector<Value*> arguments;
  arguments.reserve(call.count());
  for (int k = 0; k < call.count(); k++) arguments.push_back(call.argument(k));
  const Type type = arguments[0]->type;
  Value* result = call.path.add(Op::kMath, type, std::move(arguments));
  result->function = call.detail;
  return call.give(call.path.convert(call.method.result, result));
}

bool absolute(const Call& call) {
  Path& path = call.path;
  Value* value = call.argument(0);
  if (!value->is_integer()) return function(call);
  return call.give(
      path.binary(Op::kMax, value, path.binary(Op::kSub, path.constant(value->type, 0), value)));
}

template <Op kOp>
bool binary(const Call& call) {
  return call.give(call.path.binary(kOp, call.argument(0), call.argument(1)));
}

bool bitcast(const Call& call) {
  return call.give(call.path.add(Op::kBitcast, call.method.result, {call.argument(0)}));
}

bool nothing(const Call& call) { return call.give(nullptr); }

/// `detail` is the name in SundaLibrary.
bool stand_in(const Call& call) {
  call_stand_in(call.path, call.detail, call.method.descriptor);
  return true;
}

bool copy_of(const Call& call) {
  const std::string& descriptor = call.method.descriptor;
  return descriptor.starts_with("([Ljava/lang/Object;") &&
         descriptor.find("Class") == std::string::npos && stand_in(call);
}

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

/// A draw is an effect: running the item again would redraw just the numbers that led to exits.
bool random_bits(const Call& call) {
  note_effect(call.path);
  return call.give(call.path.add(Op::kRandom, Type::kLong));
}

bool shared_instance(const Call& call) {
  return call.give(
      load(call.path, Location::of(nullptr, *call.method.owner->find_field("instance"))));
}

bool add_to_base(const Call& call) {
  const Field& base = *call.method.owner->find_field("base");
  atomic(call.path, Location::of(call.argument(0), base), ir::Atomic::kAdd);
  return call.give(nullptr);
}

bool lane(const Call& call) {
  if (call.path.state.lane == nullptr) call.path.unsupported("ends the stream inside a real call");
  return call.give(call.path.state.lane);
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

/// The shared generator's inherited method would lock it, and keep a spare value in it.
bool gaussian(const Call& call) {
  const Class& shared = call.path.unit().boot_class("Ljava/util/concurrent/ThreadLocalRandom;");
  if (call.count() != 1 || call.path.stamp(call.argument(0)).bound != &shared) return false;
  call_stand_in(call.path, "gaussian", "(Ljava/lang/Object;)D");
  return true;
}

/// A generator that is given no seed takes one from the clock.
bool clock_as_seed(const Call& call) {
  return call.path.position().method->owner->name == "java/util/Random" &&
         call.give(call.path.constant(Type::kLong, 0));
}

bool can_encode(const Call& call) {
  return call.method.parameters[0] != Kind::kRef &&
         assume_latin1_character(call.path, call.argument(0)) && call.give(call.path.integer(1));
}

bool character_data(const Call& call) {
  const Class& latin1 = call.path.unit().boot_class("Ljava/lang/CharacterDataLatin1;");
  return latin1.initialize_if_invisible() && assume_latin1_character(call.path, call.argument(0)) &&
         call.give(load(call.path, Location::of(nullptr, *latin1.find_field("instance"))));
}

/// JDK 17 keeps a buffer for printing doubles in each thread. A new one does as well.
bool fresh_digit_buffer(const Call& call) {
  const Field* field = call.method.owner->find_field("threadLocalBinaryToASCIIBuffer");
  if (field == nullptr) return false;
  Value* local = load(call.path, Location::of(nullptr, *field));
  call.path.push(local);
  inline_call(call.path, *call.path.stamp(local).bound->declared_method("initialValue",
                                                                        "()Ljava/lang/Object;"));
  return true;
}

/// JDK 17 has no bytecode for these. `detail` is the stand-in, if its name differs.
bool strict_function(const Call& call) {
  if (!call.method.flags.is_native()) return false;
  call_stand_in(call.path, call.detail != nullptr ? call.detail : call.method.name,
                call.method.descriptor, "SundaStrictMath");
  return true;
}

using Table = std::unordered_map<std::string, Intrinsic>;

void add_math(Table& table) {
  for (const std::string owner : {"java/lang/Math.", "java/lang/StrictMath."}) {
    table[owner + "abs"] = {absolute, "llvm.fabs"};
    table[owner + "ceil"] = {function, "llvm.ceil"};
    table[owner + "floor"] = {function, "llvm.floor"};
    table[owner + "fma"] = {function, "llvm.fma"};
    table[owner + "max"] = {binary<Op::kMax>};
    table[owner + "min"] = {binary<Op::kMin>};
    table[owner + "random"] = {stand_in, "random"};
    table[owner + "rint"] = {function, "llvm.rint"};
    table[owner + "sqrt"] = {function, "llvm.sqrt"};
  }
  table["java/lang/Math.copySign"] = {function, "llvm.copysign"};
  for (const char* name :
       {"sunda_math_sin", "sunda_math_cos", "sunda_math_tan", "sunda_math_asin", "sunda_math_acos",
        "sunda_math_atan", "sunda_math_atan2", "sunda_math_exp", "sunda_math_expm1",
        "sunda_math_sinh", "sunda_math_cosh", "sunda_math_tanh", "sunda_math_log",
        "sunda_math_log10", "sunda_math_log1p", "sunda_math_pow", "sunda_math_cbrt",
        "sunda_math_hypot"}) {
    const std::string_view method =
        std::string_view(name).substr(std::string_view(name).rfind('_') + 1);
    table["java/lang/Math." + std::string(method)] = {function, name};
  }
  table["java/lang/StrictMath.IEEEremainder"] = {strict_function, "ieeeRemainder"};
  for (const std::string name : {"acos", "asin", "atan", "atan2", "cos", "cosh", "expm1", "log",
                                 "log10", "log1p", "sin", "sinh", "tan", "tanh"}) {
    table["java/lang/StrictMath." + name] = {strict_function};
  }
  for (const std::string owner : {"java/lang/Integer.", "java/lang/Long."}) {
    table[owner + "bitCount"] = {function, "llvm.ctpop"};
    table[owner + "numberOfLeadingZeros"] = {function, "llvm.ctlz"};
    table[owner + "numberOfTrailingZeros"] = {function, "llvm.cttz"};
    table[owner + "reverse"] = {function, "llvm.bitreverse"};
    table[owner + "reverseBytes"] = {function, "llvm.bswap"};
  }
}

Table make_table() {
  Table table = {
      {"java/lang/Byte.valueOf", {box, "Ljava/lang/Byte$ByteCache;"}},
      {"java/lang/Character.valueOf", {box, "Ljava/lang/Character$CharacterCache;"}},
      {"java/lang/CharacterData.of", {character_data}},
      {"java/lang/Double.doubleToRawLongBits", {bitcast}},
      {"java/lang/Double.longBitsToDouble", {bitcast}},
      {"java/lang/Enum.hashCode", {enum_hash}},
      {"java/lang/Enum.valueOf", {stand_in, "enumValueOf"}},
      {"java/lang/Float.floatToRawIntBits", {bitcast}},
      {"java/lang/Float.intBitsToFloat", {bitcast}},
      {"java/lang/Integer.valueOf", {box, "Ljava/lang/Integer$IntegerCache;"}},
      {"java/lang/Long.valueOf", {box, "Ljava/lang/Long$LongCache;"}},
      {"java/lang/Object.clone", {clone}},
      {"java/lang/Object.getClass", {get_class}},
      {"java/lang/Short.valueOf", {box, "Ljava/lang/Short$ShortCache;"}},
      {"java/lang/String.checkIndex", {check_index, "Ljava/lang/StringIndexOutOfBoundsException;"}},
      {"java/lang/StringLatin1.canEncode", {can_encode}},
      {"java/lang/System.arraycopy", {stand_in, "arraycopy"}},
      {"java/lang/System.nanoTime", {clock_as_seed}},
      {"java/lang/Thread.onSpinWait", {nothing}},
      {"java/lang/invoke/VarHandle.releaseFence", {nothing}},
      {"java/lang/invoke/VarHandle.storeStoreFence", {nothing}},
      {"java/lang/ref/Reference.reachabilityFence", {nothing}},
      {"java/util/Arrays.copyOf", {copy_of, "copyOf"}},
      {"java/util/Arrays.copyOfRange", {copy_of, "copyOfRange"}},
      {"java/util/Arrays.sort", {sort}},
      {"java/util/Objects.checkIndex", {check_index, "Ljava/lang/IndexOutOfBoundsException;"}},
      {"java/util/Random.nextGaussian", {gaussian}},
      {"java/util/Random.seedUniquifier", {random_bits}},
      {"java/util/concurrent/ThreadLocalRandom.current", {shared_instance}},
      {"java/util/concurrent/ThreadLocalRandom.nextGaussian", {gaussian}},
      {"java/util/concurrent/ThreadLocalRandom.nextSeed", {random_bits}},
      {"java/util/concurrent/atomic/LongAdder.add", {add_to_base}},
      {"java/util/stream/IntStream.range", {stand_in, "range"}},
      {"java/util/stream/IntStream.rangeClosed", {stand_in, "rangeClosed"}},
      {"java/util/stream/LongStream.range", {stand_in, "range"}},
      {"java/util/stream/LongStream.rangeClosed", {stand_in, "rangeClosed"}},
      {"java/util/stream/SundaJob.lane", {lane}},
      {"java/util/stream/SundaLibrary.haveSameClass", {have_same_class}},
      {"java/util/stream/SundaLibrary.lengthOf", {array_length}},
      {"java/util/stream/SundaLibrary.newArrayLike", {new_array_like}},
      {"java/util/stream/SundaLibrary.randomBits", {random_bits}},
      {"java/util/stream/SundaLibrary.requireStorable", {require_storable}},
      {"java/util/stream/SundaLibrary.swap", {swap_elements}},
      {"jdk/internal/math/FloatingDecimal.getBinaryToASCIIBuffer", {fresh_digit_buffer}},
      {"jdk/internal/misc/Unsafe.allocateUninitializedArray", {uninitialized_bytes}},
      {"jdk/internal/misc/Unsafe.storeFence", {nothing}},
      {"jdk/internal/misc/Unsafe.storeStoreFence", {nothing}},
      {"jdk/internal/util/ArraysSupport.vectorizedMismatch", {leave_mismatch_to_caller}},
  };
  add_math(table);
  return table;
}

}  // namespace

bool call_intrinsic(Path& path, const Method& method) {
  if (!method.owner->is_jdk) return false;
  static const Table& table = *new Table(make_table());
  const auto found = table.find(method.owner->name + '.' + method.name);
  if (found == table.end()) return call_raw_access(path, method) || call_on_class(path, method);
  return found->second.handler({path, method, found->second.detail});
}

}  // namespace sunda::frontend
