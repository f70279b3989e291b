#include "frontend/jdk_policy.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace sunda::frontend {
namespace {

struct Rule {
  std::string_view prefix;  ///< Of "package/Class.method".
  bool is_compiled;
};

/// The longest match decides.
constexpr auto kRules = std::to_array<Rule>({
    {"", false},
    {"java/awt/Color", true},
    {"java/awt/Point", true},
    {"java/awt/Rectangle", true},
    {"java/awt/geom/", true},
    {"java/awt/image/", true},
    {"java/lang/", true},
    {"java/lang/Class", false},
    {"java/lang/ConditionalSpecialCasing", false},
    {"java/lang/Process", false},
    {"java/lang/Runtime", false},
    {"java/lang/String.format", false},
    {"java/lang/String.matches", false},
    {"java/lang/String.replaceAll", false},
    {"java/lang/String.replaceFirst", false},
    {"java/lang/System.", false},
    {"java/lang/Thread", false},
    {"java/lang/Throwable", false},
    {"java/lang/foreign/", false},
    {"java/lang/invoke/", false},
    {"java/lang/ref", false},
    {"java/lang/reflect/Array.newInstance", true},
    {"java/math/", true},
    {"java/math/BigInteger.getRadixConversionCache", false},
    {"java/math/BigInteger.multiplyKaratsuba", false},
    {"java/math/BigInteger.multiplyToomCook3", false},
    {"java/math/BigInteger.squareKaratsuba", false},
    {"java/math/BigInteger.squareToomCook3", false},
    {"java/math/MutableBigInteger.divideAndRemainderBurnikelZiegler", false},
    {"java/nio/Buffer.", true},
    {"java/nio/ByteBuffer.", true},
    {"java/nio/ByteOrder.", true},
    {"java/nio/CharBuffer.", true},
    {"java/nio/DoubleBuffer.", true},
    {"java/nio/FloatBuffer.", true},
    {"java/nio/Heap", true},
    {"java/nio/IntBuffer.", true},
    {"java/nio/LongBuffer.", true},
    {"java/nio/ShortBuffer.", true},
    {"java/nio/charset/Charset.equals", true},
    {"java/time/", true},
    {"java/time/format/", false},
    {"java/util/", true},
    {"java/util/Arrays.legacyMergeSort", false},
    {"java/util/Calendar", false},
    {"java/util/Format", false},
    {"java/util/HashMap$TreeNode.getTreeNode", false},
    {"java/util/HashMap$TreeNode.putTreeVal", false},
    {"java/util/HashMap$TreeNode.removeTreeNode", false},
    {"java/util/HashMap$TreeNode.split", false},
    {"java/util/HashMap.treeifyBin", false},
    {"java/util/Locale.", false},
    {"java/util/Locale.equals", true},
    {"java/util/Locale.getDefault", true},
    {"java/util/Locale.getLanguage", true},
    {"java/util/Locale.hashCode", true},
    {"java/util/ResourceBundle", false},
    {"java/util/Scanner", false},
    {"java/util/ServiceLoader", false},
    {"java/util/Tripwire", false},
    {"java/util/concurrent/", false},
    {"java/util/concurrent/ConcurrentHashMap", true},
    {"java/util/concurrent/ConcurrentHashMap$", false},
    {"java/util/concurrent/CopyOnWriteArrayList", true},
    {"java/util/concurrent/ThreadLocalRandom", true},
    {"java/util/concurrent/TimeUnit", true},
    {"java/util/concurrent/atomic/", true},
    {"java/util/logging/", false},
    {"java/util/regex/", false},
    {"java/util/stream/SundaHook.evaluate", false},
    {"java/util/stream/SundaHook.opEvaluate", false},
    {"java/util/stream/SundaScope", false},
    {"java/util/stream/Tripwire", false},
    {"jdk/internal/access/SharedSecrets.get", true},
    {"jdk/internal/math/", true},
    {"jdk/internal/math/FloatingDecimal.parseHexString", false},
    {"jdk/internal/misc/ScopedMemoryAccess.copyMemory", true},
    {"jdk/internal/misc/ScopedMemoryAccess.get", true},
    {"jdk/internal/misc/ScopedMemoryAccess.put", true},
    {"jdk/internal/misc/Unsafe.convEndian", true},
    {"jdk/internal/misc/Unsafe.get", true},
    {"jdk/internal/misc/Unsafe.put", true},
    {"jdk/internal/util/", true},
    {"sun/awt/image/", true},
    {"sun/java2d/StateTrackableDelegate.", true},
    {"sun/misc/Unsafe.", true},
    {"sun/util/locale/BaseLocale.get", true},
});

}  // namespace

bool belongs_on_host(const Method& method) {
  if (!method.owner->is_jdk || method.is_hidden) return false;
  const std::string name = method.owner->name + '.' + method.name;
  return !std::ranges::max(kRules, {}, [&](const Rule& rule) {
            return name.starts_with(rule.prefix) ? std::ssize(rule.prefix) : -1;
          }).is_compiled;
}

// These make a growing buffer if a stream's size is unknown, and trim an array that is not full.
bool seldom_jumps(const Method& method) {
  if (!method.owner->name.starts_with("java/util/stream/Nodes")) return false;
  const bool makes_builder = method.name == "builder" || method.name.ends_with("Builder");
  return (makes_builder && method.descriptor.starts_with("(J")) ||
         (method.name == "asPrimitiveArray" && method.owner->name.ends_with("ArrayNode"));
}

bool keeps_receiver_to_itself(const Method& method) {
  constexpr std::array<std::string_view, 4> kOwners = {"java/lang/StringBuffer", "java/util/Random",
                                                       "java/util/Stack", "java/util/Vector"};
  return std::ranges::count(kOwners, method.owner->name) != 0 &&
         method.descriptor.find("Ljava/util/") == std::string::npos;
}

}  // namespace sunda::frontend
