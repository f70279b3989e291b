#include "frontend/path.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "frontend/capture.h"

namespace sunda::frontend {
namespace {

/// Items take the forced exits in turn, and then start again. A power of two.
constexpr int kForcedExitPeriod = 2048;

std::string source_line(const Frame& frame) {
  const Class& owner = *frame.method->owner;
  return fmt::format("{}:{}", owner.source_file.empty() ? display_name(owner) : owner.source_file,
                     frame.instruction().line);
}

/// Names the user's line, and the JDK's method if it happens in there.
std::string describe(const State& state, std::string_view what) {
  const Frame* library = nullptr;
  for (const Frame& frame : state.frames | std::views::reverse) {
    if (frame.method->is_hidden) continue;
    if (frame.method->owner->is_jdk) {
      library = &frame;
    } else if (library == nullptr) {
      return fmt::format("{} {}", source_line(frame), what);
    } else {
      return fmt::format("{} calls {}, which {}", source_line(frame),
                         display_name(*library->method), what);
    }
  }
  return fmt::format("{} {}", source_line(state.frames.back()), what);
}

}  // namespace

std::string display_name(const Class& klass) {
  return klass.name.substr(klass.name.rfind('/') + 1);
}

std::string display_name(const Method& method) {
  const std::string owner = display_name(*method.owner);
  return method.name == "<init>" ? "new " + owner : owner + '.' + method.name;
}

Path::Path(Unit& unit, ir::Function& function)
    : Builder(unit.module, function, unit.module.add_block(function)), unit_(&unit) {}

Path Path::fork(ir::Block* block) const {
  Path copy = *this;
  copy.move_to(block);
  return copy;
}

void Path::push(Value* value) {
  frame().stack.push_back(value);
  if (slots_of(value->type) == 2) frame().stack.push_back(nullptr);
}

Value* Path::pop() {
  Value* value = peek();
  frame().stack.resize(frame().stack.size() - slots_of(value->type));
  return value;
}

Value* Path::peek(int depth) const {
  auto slot = state.frames.back().stack.rbegin();
  while (*slot == nullptr || depth-- > 0) ++slot;
  return *slot;
}

std::vector<Value*> Path::arguments_of(const Method& method) const {
  std::vector<Value*> arguments;
  for (int depth = static_cast<int>(method.parameters.size()) - 1; depth >= 0; depth--) {
    arguments.push_back(peek(depth));
  }
  return arguments;
}

void Path::drop(int count) {
  while (count-- > 0) pop();
}

void Path::replace_operands(int count, Value* result) {
  drop(count);
  push(result);
}

Stamp Path::stamp(Value* value) const {
  if (value->is(Op::kConst) || value->is(Op::kUndefined)) return Stamp::of_null();
  if (value->is(Op::kRoot)) {
    const Roots& roots = unit_->roots;
    return Stamp::of_instance(roots.klass(value), unit_->sampler.of_object(roots.object(value)));
  }
  if (value->is(Op::kVirtual)) {
    const VirtualObject& object = state.objects.at(value);
    Stamp stamp = unit_->stamps.at(value);
    stamp.is_non_null = object.is_non_null;
    stamp.is_local = object.is_unallocated || !object.is_immutable;
    return stamp;
  }
  const auto refined = state.refinements.find(value);
  return refined != state.refinements.end() ? refined->second : unit_->stamps[value];
}

Value* Path::stamped(Value* value, const Stamp& stamp) const {
  if (value->type == Type::kRef) unit_->stamps[value] = stamp;
  return value;
}

void Path::refine(Value* value, const Stamp& stamp) {
  if (!value->is(Op::kVirtual)) {
    if (!value->is(Op::kRoot) && !value->is(Op::kConst)) state.refinements[value] = stamp;
  } else if (const auto object = state.objects.find(value); object != state.objects.end()) {
    object->second.is_non_null = stamp.is_non_null;
  }
}

DeadEnd Path::dead_end(ExitReason reason, std::string_view what) const {
  return {reason, position(), describe(state, what)};
}

void Path::unsupported(std::string_view what) const {
  throw dead_end(ExitReason::kUnsupported, what);
}

void Path::guard(Value* condition, ExitReason reason, std::string_view what, Value* class_id) {
  if (condition->is_const(0) && class_id != nullptr) leave_for_class(class_id, what);
  if (!condition->is_const(1)) guard(condition, dead_end(reason, what), class_id);
}

void Path::guard(Value* condition, const DeadEnd& why, Value* class_id) {
  if (condition->is_const(0)) throw DeadEnd(why);
  if (why.reason != ExitReason::kForced) allow_forced_exit();
  ir::Exit& exit = capture(*this, why);
  if (class_id != nullptr) exit.class_id = class_id;
  add(Op::kGuard, Type::kVoid, {condition})->exit = &exit;
}

void Path::allow_forced_exit() {
  if (!unit_->request.force_exits || is_in_library()) return;
  Value* item = convert(Kind::kInt, module().floating(Op::kItem, Type::kLong));
  Value* turn = binary(Op::kAnd, item, integer(kForcedExitPeriod - 1));
  // An odd step scatters the turns, so that short streams meet exits from all over the kernel.
  const int own_turn = ++unit_->forced_exits * 37 % kForcedExitPeriod;
  guard(compare(Predicate::kNe, turn, integer(own_turn)), ExitReason::kForced, "is forced to exit");
}

void Path::add_resume_point(ExitReason reason, std::string_view what) {
  add(Op::kGuard, Type::kVoid, {truth(true)})->exit = &capture(*this, dead_end(reason, what));
}

ir::Exit& Path::leave(const DeadEnd& why) {
  ir::Exit& exit = capture(*this, why);
  add(Op::kExit, Type::kVoid)->exit = &exit;
  return exit;
}

void Path::leave_for_class(Value* class_id, std::string_view what) {
  leave(dead_end(ExitReason::kUnexpectedClass, what)).class_id = class_id;
  throw PathEnded{};
}

void Path::require_initialized(const Class& klass) {
  if (klass.is_initialized() || klass.initialize_if_invisible()) return;
  const std::string what = "initialises the class " + display_name(klass);
  leave(dead_end(ExitReason::kUninitializedClass, what)).awaited = &klass;
  throw PathEnded{};
}

Checkpoint::Checkpoint(const Path& path)
    : unit_(path.unit()),
      function_(path.function()),
      block_(*path.block()),
      blocks_(function_.blocks.size()),
      values_(block_.values.size()),
      inlined_(unit_.inlined.size()),
      caught_(unit_.caught.size()),
      size_(unit_.size) {}

void Checkpoint::roll_back() const {
  function_.blocks.resize(blocks_);
  block_.values.resize(values_);
  block_.successors.clear();
  unit_.inlined.resize(inlined_);
  unit_.caught.resize(caught_);
  unit_.size = size_;
}

void Endings::leave(Path& path, const DeadEnd& why) {
  path.leave(why);
  // An unsupported operation explains more than the checks that lead up to it.
  if (!dead_end_ || dead_end_->reason != ExitReason::kUnsupported) dead_end_ = why;
}

void Endings::rethrow(const Path& start) const {
  if (is_curable_ || start.unit().caught.size() > caught_) throw PathEnded{};
  throw dead_end_.value_or(start.dead_end(ExitReason::kUnsupported, "never returns"));
}

}  // namespace sunda::frontend
