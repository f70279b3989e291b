#include "classfile/initialization.h"

#include <algorithm>
#include <array>

#include "classfile/loaded_class.h"

namespace sunda {
namespace {

/// Prefixes of the JDK classes whose initialisers only fill tables and caches. They start no
/// thread, load no library, call no user code and latch no property that a program may still set.
constexpr auto kQuietClasses = std::to_array<std::string_view>({
    "java/lang/AbstractStringBuilder",
    "java/lang/Boolean",
    "java/lang/Byte",
    "java/lang/Character",
    "java/lang/Double",
    "java/lang/Enum",
    "java/lang/FdLibm",
    "java/lang/Float",
    "java/lang/Integer",
    "java/lang/Long",
    "java/lang/Math",
    "java/lang/Short",
    "java/lang/StrictMath",
    "java/lang/String",
    "java/math/",
    "java/nio/Buffer",
    "java/nio/ByteBuffer",
    "java/nio/ByteOrder",
    "java/nio/HeapByteBuffer",
    "java/time/DayOfWeek",
    "java/time/Duration",
    "java/time/Instant",
    "java/time/LocalDate",
    "java/time/Month",
    "java/time/chrono/AbstractChronology",
    "java/time/chrono/IsoChronology",
    "java/time/temporal/Chrono",
    "java/util/Abstract",
    "java/util/Array",
    "java/util/Base64",
    "java/util/BitSet",
    "java/util/Collections",
    "java/util/ComparableTimSort",
    "java/util/Comparator",
    "java/util/DoubleSummary",
    "java/util/DualPivotQuicksort",
    "java/util/Enum",
    "java/util/Hash",
    "java/util/HexFormat",
    "java/util/ImmutableCollections",
    "java/util/IntSummary",
    "java/util/Linked",
    "java/util/LongSummary",
    "java/util/Objects",
    "java/util/Optional",
    "java/util/PriorityQueue",
    "java/util/Random",
    "java/util/RegularEnumSet",
    "java/util/Spliterator",
    "java/util/SplittableRandom",
    "java/util/StringJoiner",
    "java/util/TimSort",
    "java/util/Tree",
    "java/util/concurrent/ConcurrentHashMap",
    "java/util/concurrent/ThreadLocalRandom",
    "java/util/concurrent/TimeUnit",
    "java/util/concurrent/atomic/",
    "java/util/function/",
    "java/util/stream/",
    "jdk/internal/math/",
    "jdk/internal/util/ArraysSupport",
    "jdk/internal/util/ByteArray",
    "jdk/internal/util/DecimalDigits",
    "jdk/internal/util/HexDigits",
    "jdk/internal/util/Preconditions",
    "jdk/internal/util/random/",
});

/// These, despite their prefixes, latch the choice of sorting algorithm and the default locale.
constexpr auto kLatchingClasses =
    std::to_array<std::string_view>({"java/util/Arrays$LegacyMergeSort", "java/time/MonthDay"});

bool has_quiet_initializer(const Class& klass) {
  if (klass.is_initialized() || klass.declared_method("<clinit>", "()V") == nullptr) return true;
  return klass.is_jdk && std::ranges::count(kLatchingClasses, klass.name) == 0 &&
         std::ranges::any_of(kQuietClasses, [&](std::string_view prefix) {
           return klass.name.starts_with(prefix);
         });
}

bool has_default_method(const Class& interface) {
  return std::ranges::any_of(as_loaded(interface).methods(), [](const Method* method) {
    return !method->flags.is_abstract() && !method->flags.is_static();
  });
}

bool interfaces_are_quiet(const Class& klass) {
  return std::ranges::all_of(klass.interfaces,
                             [](const Class* direct) { return implements_invisibly(*direct); });
}

}  // namespace

bool initializes_invisibly(const Class& klass) {
  if (klass.is_initialized()) return true;
  if (!has_quiet_initializer(klass)) return false;
  if (klass.flags.is_interface()) return true;
  return (klass.super == nullptr || initializes_invisibly(*klass.super)) &&
         interfaces_are_quiet(klass);
}

bool implements_invisibly(const Class& interface) {
  return (has_quiet_initializer(interface) || !has_default_method(interface)) &&
         interfaces_are_quiet(interface);
}

}  // namespace sunda
