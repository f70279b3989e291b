#include "frontend/calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "frontend/checks.h"
#include "frontend/inlining.h"
#include "frontend/intrinsics/intrinsics.h"
#include "frontend/jdk_policy.h"
#include "frontend/join.h"
#include "frontend/objects.h"
#include "frontend/parser.h"
#include "frontend/passing.h"
#include "frontend/real_calls.h"
#include "frontend/throwing.h"

namespace sunda::frontend {
namespace {

bool holds_mutable_virtual(const Path& path, Value* value, int depth = 0) {
  if (!value->is(Op::kVirtual)) return false;
  const VirtualObject& object = path.state.objects.at(value);
  return !object.is_immutable || depth == kMaxPassingDepth ||
         std::ranges::any_of(object.values, [&](Value* field) {
           return holds_mutable_virtual(path, field, depth + 1);
         });
}

/// No other thread can see an object that the item has made, until the item has had an effect.
bool needs_no_lock(const Path& path, const Method& method) {
  if (method.flags.is_static() || !keeps_receiver_to_itself(method)) return false;
  Value* receiver = path.arguments_of(method)[0];
  const Stamp stamp = path.stamp(receiver);
  // A subclass's methods could use the lock, or ask for it.
  return stamp.is_local && stamp.is_exact && stamp.bound->is_jdk &&
         (receiver->is(Op::kVirtual) || !path.state.has_effect);
}

}  // namespace

void dispatch(Path& path, int depth, const Class& type,
              const std::function<const void*(const Class&)>& key,
              const std::function<void(Path&, const Class&)>& step) {
  constexpr std::string_view kWhat = "meets an object of an unexpected class";
  Value* object = path.peek(depth);
  Value* id = class_id_of(path, object);
  std::vector<const Class*> classes = likely_classes(path, object, type);
  std::erase_if(classes, [&](const Class* klass) { return key(*klass) == nullptr; });
  if (classes.empty()) path.leave_for_class(id, kWhat);

  Endings endings(path.unit());
  std::vector<Path> results;
  while (!classes.empty()) {
    const Class& first = *classes[0];
    Stamp stamp = Stamp::of_instance(first, path.stamp(object).samples);
    Value* matches = path.truth(false);
    std::erase_if(classes, [&](const Class* klass) {
      if (key(*klass) != key(first)) return false;
      matches =
          path.binary(Op::kOr, matches, path.compare(Predicate::kEq, id, path.class_id(*klass)));
      stamp = stamp.joined(Stamp::of_instance(*klass, stamp.samples), path.unit().sampler);
      return true;
    });
    stamp.is_local = path.stamp(object).is_local;
    Path branch = path;
    if (classes.empty()) {
      branch.guard(matches, ExitReason::kUnexpectedClass, kWhat, id);
    } else {
      const auto [taken, rest] = path.branch(matches);
      branch.move_to(taken);
      path.move_to(rest);
    }
    branch.refine(object, stamp);
    if (endings.attempt(branch, [&] { step(branch, first); })) results.push_back(std::move(branch));
  }
  if (results.empty()) endings.rethrow(path);
  path = Join::merge_results(std::move(results));
}

void invoke(Path& path, Bytecode bytecode, const Method& method) {
  if (method.flags.is_static() != (bytecode == Bytecode::kInvokeStatic)) path.unlinkable();
  if (method.flags.is_static()) {
    path.require_initialized(*method.owner);
    return call(path, method);
  }
  const int receiver = static_cast<int>(method.parameters.size()) - 1;
  check_null(path, path.peek(receiver));
  const bool is_private_to_class = method.flags.is_private() && !method.owner->flags.is_interface();
  if (bytecode == Bytecode::kInvokeSpecial || is_private_to_class || method.flags.is_final()) {
    return call(path, method);
  }
  const auto target = [&](const Class& klass) {
    return klass.is_subtype_of(*method.owner) ? klass.select(method) : nullptr;
  };
  dispatch(path, receiver, *method.owner, target,
           [&](Path& branch, const Class& klass) { call(branch, *target(klass)); });
}

void call(Path& path, const Method& method) {
  if (call_intrinsic(path, method)) return;
  if (method.flags.is_native()) path.unsupported("calls the native method " + display_name(method));
  if (method.name == "<init>" &&
      method.owner->is_subtype_of(path.unit().boot_class("Ljava/lang/Throwable;"))) {
    construct_and_throw(path, method);
  }
  if (method.flags.is_synchronized() && !needs_no_lock(path, method)) {
    path.unsupported("calls the synchronized method " + display_name(method));
  }
  if (belongs_on_host(method)) path.unsupported("calls " + display_name(method));
  if (method.code() == nullptr)
    path.unsupported("calls " + display_name(method) + ", whose code is missing");
  if (!path.unit().flow_of(method).graph().is_reducible()) {
    path.unsupported("calls " + display_name(method) + ", which jumps into a loop");
  }
  if (should_inline(path, method, path.arguments_of(method))) {
    inline_call(path, method);
  } else {
    really_call(path, method);
  }
}

void inline_call(Path& path, const Method& method, std::shared_ptr<const State> before_call) {
  const std::vector<Value*> arguments = path.arguments_of(method);
  path.drop(static_cast<int>(arguments.size()));
  Unit& unit = path.unit();
  const bool takes_mutable = std::ranges::any_of(
      arguments, [&](Value* argument) { return holds_mutable_virtual(path, argument); });
  const int size_before = unit.size;
  parse_method(path, method, arguments, std::move(before_call));
  const bool gives_mutable =
      method.result == Kind::kRef && holds_mutable_virtual(path, path.peek());
  unit.inlined.push_back({&method, unit.size - size_before, takes_mutable || gives_mutable});
  if (method.name != "<init>" || !arguments[0]->is(Op::kVirtual)) return;
  // After the outermost constructor, the copy of the reference that `new` made is left on top.
  const auto& stack = path.frame().stack;
  if (!stack.empty() && stack.back() == arguments[0]) finish_construction(path, arguments[0]);
}

void call_stand_in(Path& path, std::string_view name, std::string_view descriptor,
                   std::string_view owner) {
  const Class& library = path.unit().boot_class(fmt::format("Ljava/util/stream/{};", owner));
  const Method& method = *library.declared_method(name, descriptor);
  // An allocation could fail after the stand-in's first effect, when there is no way back.
  materialize_operands(path, static_cast<int>(method.parameters.size()));
  inline_call(path, method, path.is_in_library() ? nullptr : std::make_shared<State>(path.state));
}

}  // namespace sunda::frontend
