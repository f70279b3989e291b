#include "frontend/calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "classfile/descriptor.h"
#include "frontend/capture.h"
#include "frontend/checks.h"
#include "frontend/inlining.h"
#include "frontend/intrinsics/intrinsics.h"
#include "frontend/jdk_policy.h"
#include "frontend/join.h"
#include "frontend/memory.h"
#include "frontend/objects.h"
#include "frontend/parser.h"
#include "frontend/throwing.h"

namespace sunda::frontend {
namespace {

std::vector<Value*> peek_arguments(const Path& path, const Method& method) {
  std::vector<Value*> arguments;
  for (int depth = static_cast<int>(method.parameters.size()) - 1; depth >= 0; depth--) {
    arguments.push_back(path.peek(depth));
  }
  return arguments;
}

/// Null for a primitive.
const Class* declared_class(const Method& method, std::string_view type) {
  return kind_of(type) == Kind::kRef ? method.owner->resolve(type) : nullptr;
}

std::vector<const Class*> parameter_classes(const Method& method) {
  std::vector<const Class*> classes;
  if (!method.flags.is_static()) classes.push_back(method.owner);
  for (const std::string_view type : parse_signature(method.descriptor).parameters) {
    classes.push_back(declared_class(method, type));
  }
  return classes;
}

const Class* result_class(const Method& method) {
  return declared_class(method, parse_signature(method.descriptor).result);
}

/// A callee has its own copy for the roots among its arguments. Later calls keep only those that
/// the first had too, or recursion over a shared tree would make a copy for each node.
std::vector<int> shared_arguments(const Unit& unit, const Method& method,
                                  const std::vector<Value*>& arguments) {
  std::vector<int> ids;
  ids.reserve(arguments.size());
  for (const Value* argument : arguments)
    ids.push_back(argument->is(Op::kRoot) ? argument->id : -1);
  for (const auto& [key, callee] : unit.callees) {
    if (key.first != &method) continue;
    for (size_t k = 0; k < ids.size(); k++) {
      if (ids[k] != key.second[k]) ids[k] = -1;
    }
  }
  return ids;
}

void parse_callee(Unit& unit, const Method& method, std::vector<Value*> arguments,
                  const std::vector<int>& shared, ir::Function*& callee) {
  ir::Function& function = unit.module.function_storage.emplace_back();
  callee = &function;
  function.name = fmt::format("call{}", unit.module.function_storage.size() - 1);
  function.result = stack_kind(method.result);
  function.has_effects = unit.lessons.effectful.contains(&method);

  Path path(unit, function);
  path.state.has_effect = function.has_effects;
  const std::vector<const Class*> classes = parameter_classes(method);
  for (size_t k = 0; k < arguments.size(); k++) {
    if (shared[k] >= 0) continue;
    Value* parameter = unit.module.make(Op::kParameter, arguments[k]->type);
    parameter->bits = std::ssize(function.parameters);
    function.parameters.push_back(parameter->type);
    if (parameter->type == Type::kRef) {
      Stamp stamp = Stamp::of_declared(classes[k], unit.sampler.receive({&method, k}));
      stamp.is_non_null = k == 0 && !method.flags.is_static();
      path.stamped(parameter, stamp);
    }
    arguments[k] = parameter;
  }
  path.add(Op::kPoll, Type::kVoid);
  const int size_before = unit.size;
  unit.open_callees.push_back(&method);
  try {
    parse_method(path, method, arguments);
  } catch (const DeadEnd&) {    // NOLINT(bugprone-empty-catch): its paths have ended in exits.
  } catch (const PathEnded&) {  // NOLINT(bugprone-empty-catch)
  }
  unit.open_callees.pop_back();
  unit.size_of_callees += std::exchange(unit.size, size_before) - size_before;
  for (const ir::Block* block : function.blocks) {
    if (method.result != Kind::kRef || !block->terminator()->is(Op::kReturn)) continue;
    unit.sampler.send({&method, -1}, path.stamp(block->terminator()->args[0]).samples);
  }
}

void really_call(Path& path, const Method& method) {
  Unit& unit = path.unit();
  const int count = static_cast<int>(method.parameters.size());
  materialize_operands(path, count);
  const std::vector<Value*> arguments = peek_arguments(path, method);
  const std::vector<int> shared = shared_arguments(unit, method, arguments);
  for (int k = 0; k < count; k++) {
    if (arguments[k]->type == Type::kRef)
      unit.sampler.send({&method, k}, path.stamp(arguments[k]).samples);
  }
  ir::Function*& callee = unit.callees[{&method, shared}];
  if (callee == nullptr) parse_callee(unit, method, arguments, shared, callee);

  const std::string what = "calls " + display_name(method);
  path.guard(path.add(Op::kHasStack, Type::kBoolean), ExitReason::kStackExhausted,
             what + " too deeply");
  const bool has_effects = callee->has_effects;
  if (has_effects) path.drop(count);
  ir::Exit& exit = capture(
      path, path.dead_end(has_effects ? ExitReason::kCallee : ExitReason::kUnsupported, what));
  if (!has_effects) path.drop(count);

  Value* result = path.add(Op::kCall, callee->result);
  result->callee = callee;
  result->exit = &exit;
  for (size_t k = 0; k < arguments.size(); k++) {
    if (shared[k] < 0) result->args.push_back(arguments[k]);
  }
  if (has_effects) note_effect(path);
  if (method.result == Kind::kVoid) return;
  path.push(path.stamped(
      result, Stamp::of_declared(result_class(method), unit.sampler.receive({&method, -1}))));
}

/// No other thread can see an object that the item has made, until the item has had an effect.
bool needs_no_lock(const Path& path, const Method& method) {
  if (method.flags.is_static() || !keeps_receiver_to_itself(method)) return false;
  Value* receiver = peek_arguments(path, method)[0];
  return path.stamp(receiver).is_local && (receiver->is(Op::kVirtual) || !path.state.has_effect);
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
  if (should_inline(path, method, peek_arguments(path, method))) {
    inline_call(path, method);
  } else {
    really_call(path, method);
  }
}

void inline_call(Path& path, const Method& method, std::shared_ptr<const State> before_call) {
  const std::vector<Value*> arguments = peek_arguments(path, method);
  path.drop(static_cast<int>(arguments.size()));
  Unit& unit = path.unit();
  const int size_before = unit.size;
  parse_method(path, method, arguments, std::move(before_call));
  const bool gives_virtual = method.result == Kind::kRef && path.peek()->is(Op::kVirtual);
  unit.inlined.push_back({&method, unit.size - size_before,
                          gives_virtual || std::ranges::any_of(arguments, [](Value* v) {
                            return v->is(Op::kVirtual);
                          })});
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
