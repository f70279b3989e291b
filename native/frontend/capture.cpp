#include "frontend/capture.h"

#include <algorithm>

#include "device_code/abi.h"
#include "support/index_in.h"

namespace sunda::frontend {
namespace {

using Source = SavedValue::Source;

class Capture {
 public:
  Capture(const State& state, ir::Exit& exit) : state_(state), exit_(exit) {}

  void save_frames() {
    for (const Frame& frame : state_.frames) {
      SavedFrame saved{.position = {frame.method, frame.pc}};
      for (int local = 0; local < std::ssize(frame.locals); local++) {
        saved.locals.push_back(
            save(frame.flow->is_live(frame.pc, local) ? frame.locals[local] : nullptr));
      }
      for (Value* value : frame.stack) saved.stack.push_back(save(value));
      exit_.point.frames.push_back(std::move(saved));
    }
  }

 private:
  SavedValue save(Value* value) {
    if (value == nullptr) return {};
    if (value == state_.lane) return {Source::kLane, Kind::kRef};
    if (value->is_const() || value->is(Op::kUndefined)) {
      return {Source::kConstant, value->type, value->bits};
    }
    if (value->is(Op::kRoot)) return {Source::kRoot, value->type, value->bits};
    if (value->is(Op::kVirtual)) return {Source::kObject, Kind::kRef, save_object(value)};
    return {Source::kRecord, value->type, abi::kRecordHeaderWords + index_in(exit_.saved, value)};
  }

  int64_t save_object(Value* name) {
    const int64_t index = index_in(objects_, name);
    if (index < std::ssize(exit_.point.objects)) return index;
    exit_.point.objects.emplace_back();
    const VirtualObject& object = state_.objects.at(name);
    SavedObject saved{.klass = object.klass};
    if (!is_unique(object)) saved.identity = save(object.identity);
    for (Value* value : object.values) saved.values.push_back(save(value));
    exit_.point.objects[index] = std::move(saved);
    return index;
  }

  /// Whether no other virtual object can stand for the same one.
  bool is_unique(const VirtualObject& object) const {
    if (!object.is_unallocated) return false;
    return !object.is_immutable || std::ranges::none_of(state_.objects, [&](const auto& entry) {
      return may_be_same(object, entry.second);
    });
  }

  const State& state_;
  ir::Exit& exit_;
  std::vector<Value*> objects_;
};

}  // namespace

std::vector<Value*> carried_values(const Unit& unit, const State& state) {
  if (state.lane == nullptr) return {};
  const VirtualObject& lane = state.objects.at(state.lane);
  const std::vector<const Field*> fields = lane.klass->instance_fields();
  std::vector<Value*> values;
  for (const Field* field : unit.program.carried) {
    values.push_back(lane.values[std::ranges::find(fields, field) - fields.begin()]);
  }
  return values;
}

ir::Exit& capture(const Path& path, const DeadEnd& why) {
  const auto& before_call = path.state.frames.back().before_call;
  const State& state = before_call != nullptr ? *before_call : path.state;
  ir::Module& module = path.module();
  ir::Exit& exit = module.exit_storage.emplace_back();
  exit.point = {.reason = why.reason,
                .position = why.position,
                .may_be_caught = why.may_be_caught,
                .description = why.description};
  exit.class_id = path.integer(0);

  const bool resumes = state.has_effect || why.reason == ExitReason::kCallee;
  if (resumes) exit.saved = carried_values(path.unit(), state);
  const auto& carried = path.unit().program.carried;
  for (int k = static_cast<int>(exit.saved.size()); k < std::ssize(carried); k++) {
    const Type type = stack_kind(carried[k]->kind);
    exit.saved.push_back(state.lane != nullptr ? module.floating(Op::kCarried, type, k)
                                               : path.undefined(type));
  }
  if (resumes) Capture(state, exit).save_frames();
  return exit;
}

}  // namespace sunda::frontend
