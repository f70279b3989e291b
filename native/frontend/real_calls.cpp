#include "frontend/real_calls.h"

#include <fmt/format.h>

#include "classfile/descriptor.h"
#include "frontend/capture.h"
#include "frontend/memory.h"
#include "frontend/parser.h"
#include "frontend/passing.h"

namespace sunda::frontend {
namespace {

constexpr int kResultChannel = -1;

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
                  const std::vector<int>& shared, ir::Function& function) {
  function.name = fmt::format("call{}", unit.module.function_storage.size() - 1);
  function.has_effects = unit.lessons.effectful.contains(&method);
  Path path(unit, function);
  path.state.has_effect = function.has_effects;
  const auto next_parameter = [&](Type type) {
    Value* parameter = unit.module.make(Op::kParameter, type);
    parameter->bits = std::ssize(function.parameters);
    function.parameters.push_back(type);
    return parameter;
  };
  const std::vector<const Class*> classes = parameter_classes(method);
  for (int k = 0; k < std::ssize(arguments); k++) {
    if (shared[k] >= 0) continue;
    Stamp stamp = Stamp::of_declared(classes[k], unit.sampler.receive({&method, k}));
    stamp.is_non_null = k == 0 && !method.flags.is_static();
    arguments[k] = put_together(path, unit.lessons.conventions[&method].parameters[k],
                                arguments[k]->type, stamp, next_parameter);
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
}

/// Allocates the arguments that cannot go by value.
void fit_arguments(Path& path, const Method& method, std::vector<Passing>& parameters) {
  const int count = static_cast<int>(method.parameters.size());
  parameters.resize(count);
  // Its frames are saved apart from its caller's, so each would rebuild an object of its own.
  if (path.unit().lessons.effectful.contains(&method)) {
    parameters.assign(count, {.is_by_reference = true});
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (int k = 0; k < count; k++) changed |= fit_passing(path, parameters[k], count - 1 - k);
  }
}

void push_result(Path& path, const Method& method, Value* call) {
  Unit& unit = path.unit();
  std::vector<Type>& types = call->callee->results;
  types.clear();
  const auto next_result = [&](Type type) {
    Value* result = path.add(Op::kResult, type, {call});
    result->bits = std::ssize(types);
    types.push_back(type);
    return result;
  };
  const Stamp stamp =
      Stamp::of_declared(result_class(method), unit.sampler.receive({&method, kResultChannel}));
  path.push(put_together(path, unit.lessons.conventions[&method].result, stack_kind(method.result),
                         stamp, next_result));
}

}  // namespace

void really_call(Path& path, const Method& method) {
  Unit& unit = path.unit();
  std::vector<Passing>& parameters = unit.lessons.conventions[&method].parameters;
  fit_arguments(path, method, parameters);
  const std::vector<Value*> arguments = path.arguments_of(method);
  const int count = static_cast<int>(arguments.size());
  const std::vector<int> shared = shared_arguments(unit, method, arguments);
  std::vector<Value*> words;
  for (int k = 0; k < count; k++) {
    if (arguments[k]->type == Type::kRef) {
      unit.sampler.send({&method, k}, path.stamp(arguments[k]).samples);
    }
    if (shared[k] < 0) take_apart(path, parameters[k], arguments[k], words);
  }
  ir::Function*& callee = unit.callees[{&method, shared}];
  if (callee == nullptr) {
    callee = &unit.module.function_storage.emplace_back();
    parse_callee(unit, method, arguments, shared, *callee);
  }

  const std::string what = "calls " + display_name(method);
  path.guard(path.add(Op::kHasStack, Type::kBoolean), ExitReason::kStackExhausted,
             what + " too deeply");
  const bool has_effects = callee->has_effects;
  if (has_effects && path.is_in_library()) path.unsupported(what);
  if (has_effects) path.drop(count);
  ir::Exit& exit = capture(
      path, path.dead_end(has_effects ? ExitReason::kCallee : ExitReason::kUnsupported, what));
  if (!has_effects) path.drop(count);

  Value* call = path.add(Op::kCall, Type::kVoid, std::move(words));
  call->callee = callee;
  call->exit = &exit;
  if (has_effects) note_effect(path);
  if (method.result != Kind::kVoid) push_result(path, method, call);
}

std::vector<Value*> results_of_callee(Path& path) {
  Unit& unit = path.unit();
  const Method& method = *path.frame().method;
  if (method.result == Kind::kVoid) return {};
  Passing& passing = unit.lessons.conventions[&method].result;
  while (fit_passing(path, passing, 0)) {
  }
  if (method.result == Kind::kRef) {
    unit.sampler.send({&method, kResultChannel}, path.stamp(path.peek()).samples);
  }
  std::vector<Value*> words;
  take_apart(path, passing, path.peek(), words);
  return words;
}

}  // namespace sunda::frontend
