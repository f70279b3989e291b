#include "frontend/inlining.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "support/refusal.h"
#include "support/stack.h"

namespace sunda::frontend {
namespace {

constexpr int kMaxBytecodes = 30'000;
/// IR values made, those that were taken back included. This bounds the time to parse.
constexpr int kMaxWork = 600'000;
constexpr int kMaxCallDepth = 96;
constexpr int kMaxInlinedRecursion = 8;
constexpr size_t kMaxRootsInRecursion = 160;
/// In instructions: what is still inlined in a kernel that is too large otherwise.
constexpr size_t kSmallMethod = 40;

/// Sizes of a kernel past which copies are not worth LLVM's time. The user's own methods are more
/// likely than the JDK's to be the hot ones, and to have temporaries that inlining removes.
constexpr int kAmpleForJdk = 3'000, kAmpleForUser = 10'000;
/// With all that it inlines in turn.
constexpr int kLeastSharedSize = 100;

/// A pipeline's own objects must stay virtual, or every stage would be a dispatch.
bool is_plumbing(const Method& method) {
  return method.is_hidden || method.owner->name.starts_with("java/util/stream/") ||
         method.name == "forEachRemaining" || method.name == "tryAdvance";
}

}  // namespace

bool should_inline(const Path& path, const Method& method, std::span<Value* const> arguments) {
  Unit& unit = path.unit();
  if (unit.lessons.really_called.contains(&method)) return false;
  const auto activations = std::ranges::count(path.state.frames, &method, &Frame::method);
  if (activations == 0) {
    return !unit.lessons.inlines_sparingly || is_plumbing(method) ||
           method.code()->instructions.size() <= kSmallMethod;
  }
  // Recursion is worth inlining while arguments that are known now steer it, and it ends soon.
  const auto is_known = [](const Value* argument) {
    return argument->is_const() || argument->is(Op::kRoot) || argument->is(Op::kVirtual);
  };
  // The same stage may be a known one elsewhere, so this decides for just the one call.
  if (is_plumbing(method))
    return std::ranges::any_of(arguments, [&](const Value* argument) {
      return argument->type == Type::kRef && is_known(argument);
    });
  if (std::ranges::any_of(arguments, is_known) && activations < kMaxInlinedRecursion &&
      unit.roots.size() < kMaxRootsInRecursion)
    return true;
  unit.lessons.really_called.insert(&method);
  throw StartOver{};
}

bool share_repeated_methods(Unit& unit, bool is_past_limit) {
  struct Copies {
    int count = 0, size = 0;
    bool saves_allocation = false;
  };
  std::map<const Method*, Copies> copies;
  for (const auto& [method, size, saves_allocation] : unit.inlined) {
    if (size < kLeastSharedSize || is_plumbing(*method)) continue;
    Copies& known = copies[method];
    known = {known.count + 1, known.size + size, known.saves_allocation || saves_allocation};
  }
  bool found = false;
  const Method* largest = nullptr;
  for (const InlinedCall& call : unit.inlined) {
    const Copies& all = copies[call.method];
    if (all.count < 2) continue;
    if (is_past_limit || (call.method->owner->is_jdk && unit.total_size() > kAmpleForJdk)) {
      found |= unit.lessons.really_called.insert(call.method).second;
    } else if (!all.saves_allocation && !call.method->owner->is_jdk &&
               all.size > copies[largest].size) {
      largest = call.method;
    }
  }
  // One at a time, as sharing a method also removes the copies of those that it calls.
  if (largest == nullptr || unit.total_size() <= kAmpleForUser) return found;
  return unit.lessons.really_called.insert(largest).second || found;
}

void count_bytecodes(const Path& path, int count) {
  Unit& unit = path.unit();
  unit.size += count;
  require_stack();
  const auto& frames = path.state.frames;
  const bool is_too_deep = unit.depth > kMaxCallDepth;
  if (unit.total_size() <= kMaxBytecodes && unit.module.value_count <= kMaxWork && !is_too_deep) {
    return;
  }
  for (const Frame& frame : frames) {
    const bool recurs = std::ranges::count(frames, frame.method, &Frame::method) > 1;
    if (recurs && !is_plumbing(*frame.method) &&
        unit.lessons.really_called.insert(frame.method).second) {
      throw StartOver{};
    }
  }
  if (!is_too_deep && (share_repeated_methods(unit, true) ||
                       !std::exchange(unit.lessons.inlines_sparingly, true))) {
    throw StartOver{};
  }
  const std::string limit = is_too_deep ? fmt::format("{} nested calls", kMaxCallDepth)
                            : unit.total_size() > kMaxBytecodes
                                ? fmt::format("{} bytecodes", kMaxBytecodes)
                                : "work that the compiler does for one kernel";
  throw Refusal(
      path.dead_end(ExitReason::kUnsupported, "is past the limit of " + limit).description);
}

}  // namespace sunda::frontend
