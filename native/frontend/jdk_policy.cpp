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
    {"java/lang/", true},
    {"java/lang/Class", false},
    {"java/lang/Double.toString", false},
    {"java/lang/Double.parseDouble", false},
    {"java/lang/Float.toString", false},
    {"java/lang/Float.parseFloat", false},
    {"java/lang/Process", false},
    {"java/lang/Runtime", false},
    {"java/lang/String.format", false},
    {"java/lang/String.matches", false},
    {"java/lang/String.replaceAll", false},
    {"java/lang/String.replaceFirst", false},
    {"java/lang/String.split", false},
    {"java/lang/System.", false},
    {"java/lang/Thread", false},
    {"java/lang/Throwable", false},
    {"java/lang/foreign/", false},
    {"java/lang/invoke/", false},
    {"java/lang/ref", false},
    {"java/math/", true},
    {"java/time/", true},
    {"java/time/format/", false},
    {"java/util/", true},
    {"java/util/Calendar", false},
    {"java/util/Format", false},
    {"java/util/HashMap$TreeNode.getTreeNode", false},
    {"java/util/HashMap$TreeNode.putTreeVal", false},
    {"java/util/HashMap$TreeNode.removeTreeNode", false},
    {"java/util/HashMap$TreeNode.split", false},
    {"java/util/HashMap.treeifyBin", false},
    {"java/util/Scanner", false},
    {"java/util/Tripwire", false},
    {"java/util/concurrent/", false},
    {"java/util/concurrent/ConcurrentHashMap", true},
    {"java/util/concurrent/ConcurrentHashMap$", false},
    {"java/util/concurrent/ThreadLocalRandom", true},
    {"java/util/concurrent/TimeUnit", true},
    {"java/util/concurrent/atomic/", true},
    {"java/util/logging/", false},
    {"java/util/regex/", false},
    {"java/util/stream/SundaHook", false},
    {"java/util/stream/Tripwire", false},
    {"jdk/internal/util/", true},
    {"jdk/internal/math/MathUtils", true},
});

}  // namespace

bool belongs_on_host(const Method& method) {
  if (!method.owner->is_jdk || method.is_hidden) return false;
  const std::string name = method.owner->name + '.' + method.name;
  return !std::ranges::max(kRules, {}, [&](const Rule& rule) {
            return name.starts_with(rule.prefix) ? std::ssize(rule.prefix) : -1;
          }).is_compiled;
}

}  // namespace sunda::frontend
