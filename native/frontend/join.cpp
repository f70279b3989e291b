#include "frontend/join.h"

#include <algorithm>
#include <set>

#include "frontend/memory.h"
#include "frontend/objects.h"

namespace sunda::frontend {
namespace {

constexpr size_t kMaxFormDepth = 4;

std::vector<Value*> slots_of(const State& state) {
  std::vector<Value*> slots;
  for (const Frame& frame : state.frames) {
    slots.insert(slots.end(), frame.locals.begin(), frame.locals.end());
    slots.insert(slots.end(), frame.stack.begin(), frame.stack.end());
  }
  slots.push_back(state.lane);
  return slots;
}

/// The virtual object that holds a cell.
const VirtualObject& holder_of(const State& state, std::pair<int, int> cell) {
  Value name{.id = cell.first};
  return state.objects.at(&name);
}

const Class* holder_class(const State& state, std::pair<int, int> cell) {
  return cell.first < 0 ? nullptr : holder_of(state, cell).klass;
}

/// The condition that picks the first of two paths that have only just parted, or else null.
Value* parting_condition(std::span<const Path> paths, bool& first_is_true) {
  if (paths.size() != 2) return nullptr;
  const auto& from = paths[0].block()->predecessors;
  if (from.size() != 1 || from != paths[1].block()->predecessors) return nullptr;
  first_is_true = from[0]->successors[0] == paths[0].block();
  return from[0]->terminator()->is(Op::kBranch) ? from[0]->terminator()->args[0] : nullptr;
}

/// Keeps what all the paths know about the values that they share.
void join_knowledge(Path& joined, std::span<const Path> paths) {
  for (const Path& path : paths) {
    for (auto& [value, stamp] : joined.state.refinements) {
      stamp = stamp.joined(path.stamp(value), joined.unit().sampler);
    }
    for (auto& [name, object] : joined.state.objects) {
      const auto other = path.state.objects.find(name);
      if (other != path.state.objects.end()) object.is_non_null &= other->second.is_non_null;
    }
  }
}

}  // namespace

/// Widens forms to take in the values of one path, and notes what that path must allocate.
class Join::Widener {
 public:
  explicit Widener(Path& path) : path_(path), counts_(path.state.count_references()) {}

  /// `is_unique`: nothing but this cell leads to the holder of `value`.
  void widen(Form& form, Value* value, bool is_unique) {
    form.type = value->type;
    if (value->type != Type::kRef) return;
    if (value->is(Op::kUndefined)) return raise(form.may_be_absent);
    if (!value->is(Op::kVirtual)) return widen_by_real(form, path_.stamp(value));

    const VirtualObject& object = path_.state.objects.at(value);
    is_unique = is_unique && counts_[value] == 1;
    widen_stamp(form, path_.stamp(value));
    if (!form.is_plain && !form.is_object) {
      raise(form.is_object);
      form.is_immutable = object.is_immutable;
      form.fields.resize(object.values.size());
    }
    if (!object.is_unallocated) raise(object.is_immutable ? form.may_be_real : form.may_be_absent);
    // A copy of a mutable object would miss writes through its other references.
    const bool can_move = (is_unique || object.is_immutable) && value != path_.state.lane;
    const bool is_nested = std::ranges::count(holders_, object.klass) != 0;
    settle(form, can_move && !is_nested && holders_.size() < kMaxFormDepth &&
                     form.is_immutable == object.is_immutable &&
                     form.fields.size() == object.values.size());
    if (form.is_plain) return escaping.push_back(value);

    holders_.push_back(object.klass);
    for (size_t k = 0; k < form.fields.size(); k++)
      widen(form.fields[k], object.values[k], is_unique);
    holders_.pop_back();
  }

  bool changed = false;
  std::vector<Value*> escaping;

 private:
  void raise(bool& flag) { changed |= !std::exchange(flag, true); }

  void widen_stamp(Form& form, const Stamp& stamp) {
    Sampler& sampler = path_.unit().sampler;
    if (form.stamp && form.stamp->includes(stamp, sampler)) return;
    form.stamp = form.stamp ? form.stamp->joined(stamp, sampler) : stamp;
    changed = true;
  }

  void widen_by_real(Form& form, const Stamp& stamp) {
    widen_stamp(form, stamp);
    raise(stamp.is_null ? form.may_be_absent : form.may_be_real);
    settle(form, true);
    if (!form.is_object || stamp.is_null) return;
    const std::vector<const Field*> fields = stamp.bound->instance_fields();
    for (size_t k = 0; k < fields.size(); k++) {
      if (fields[k]->kind != Kind::kRef) continue;
      widen_by_real(form.fields[k], field_stamp(path_, stamp, *fields[k]));
    }
  }

  /// Gives up on a virtual object if it cannot stand for all that the form has taken in.
  void settle(Form& form, bool fits) {
    if (!form.is_object) return;
    if (fits && form.stamp->is_exact && (form.is_immutable || !form.may_be_real)) return;
    form.is_object = false;
    raise(form.is_plain);
  }

  Path& path_;
  std::map<Value*, int, ById> counts_;
  std::vector<const Class*> holders_;
};

/// Visits the cells in an order that is the same for all states that fit the forms. It goes on
/// into a virtual object only if, after the visit, the cell that holds it has no form.
template <class Visit>
void Join::for_each_cell(State& state, Visit visit) {
  std::vector<Value*> shared;
  const auto visit_cell = [&](Cell cell, Value*& value) {
    if (value == nullptr) return;
    visit(cell, value);
    if (value->is(Op::kVirtual) && !forms_.contains(cell) &&
        std::ranges::count(shared, value) == 0) {
      shared.push_back(value);
    }
  };
  int index = 0;
  state.for_each_slot([&](Value*& slot) { visit_cell({-1, index++}, slot); });
  for (size_t next = 0; next < shared.size(); next++) {
    Value* name = shared[next];
    index = 0;
    for (Value*& value : state.objects.at(name).values) visit_cell({name->id, index++}, value);
  }
}

/// Gives a form to each cell in which the path differs from `reference`, and widens the forms for
/// the path. Then allocates one object that cannot stay virtual. False if there was nothing to do.
bool Join::absorb(const State& reference, Path& path) {
  const std::vector<Value*> slots = slots_of(reference);
  const auto is_unchanged = [&](Cell cell, Value* value) {
    const auto& values = cell.first < 0 ? slots : holder_of(reference, cell).values;
    if (values[cell.second] != value) return false;
    return !value->is(Op::kVirtual) ||
           reference.objects.at(value).identity == path.state.objects.at(value).identity;
  };
  Widener widener(path);
  for_each_cell(path.state, [&](Cell cell, Value* value) {
    if (!forms_.contains(cell)) {
      if (is_unchanged(cell, value)) return;
      widener.changed = true;
    }
    widener.widen(forms_[cell], value, true);
  });
  if (path.state.has_effect) widener.changed |= !std::exchange(has_effect_, true);
  if (widener.escaping.empty()) return widener.changed;
  materialize(path, widener.escaping[0]);
  return true;
}

/// True if a form or the path changed.
bool Join::fit(const State& reference, Path& path) {
  bool changed = false;
  while (absorb(reference, path)) changed = true;
  return changed;
}

void Join::flatten(Path& path, const Form& form, Value* value, std::vector<Value*>& leaves) {
  if (!form.is_object) return leaves.push_back(value);
  const bool is_virtual = value->is(Op::kVirtual);
  leaves.push_back(is_virtual ? path.state.objects.at(value).identity : value);
  const std::vector<const Field*> fields = form.stamp->bound->instance_fields();
  for (size_t k = 0; k < form.fields.size(); k++) {
    Value* field = is_virtual                  ? path.state.objects.at(value).values[k]
                   : path.stamp(value).is_null ? path.undefined(form.fields[k].type)
                                               : load(path, Location::of(value, *fields[k]));
    flatten(path, form.fields[k], field, leaves);
  }
}

/// The operands that the path gives to the phis.
std::vector<Value*> Join::flatten(Path& path) {
  std::vector<Value*> leaves;
  for_each_cell(path.state, [&](Cell cell, Value* value) {
    if (forms_.contains(cell)) flatten(path, forms_[cell], value, leaves);
  });
  return leaves;
}

template <class MakeLeaf>
Value* Join::build(Path& path, const Form& form, bool may_be_absent, MakeLeaf& make_leaf) {
  Value* leaf = make_leaf(form.type, form.stamp.value_or(Stamp::of_null()));
  if (!form.is_object) return leaf;
  may_be_absent = may_be_absent || form.may_be_absent;
  VirtualObject object{.klass = form.stamp->bound,
                       .identity = leaf,
                       .is_immutable = form.is_immutable,
                       .is_non_null = form.stamp->is_non_null,
                       .is_unallocated = !may_be_absent && !form.may_be_real};
  for (const Form& field : form.fields) {
    object.values.push_back(build(path, field, !object.is_unallocated, make_leaf));
  }
  return add_virtual(path, std::move(object), form.stamp->samples);
}

/// Puts new values in the cells that have forms, taking their leaves in the order of `flatten`.
template <class MakeLeaf>
void Join::rebuild(Path& path, MakeLeaf make_leaf) {
  for_each_cell(path.state, [&](Cell cell, Value*& value) {
    if (forms_.contains(cell)) value = build(path, forms_[cell], false, make_leaf);
  });
  path.state.has_effect = has_effect_;
  path.state.tidy();
}

Path Join::merge(std::vector<Path> paths) {
  if (paths.size() == 1) return std::move(paths[0]);
  Join join;
  for (Path& path : paths) path.state.tidy();
  for (bool changed = true; changed;) {
    changed = false;
    for (Path& path : paths) changed |= join.fit(paths[0].state, path);
  }
  std::vector<std::vector<Value*>> leaves;
  leaves.reserve(paths.size());
  for (Path& path : paths) leaves.push_back(join.flatten(path));

  bool first_is_true = false;
  Value* condition = parting_condition(paths, first_is_true);
  Path joined = paths[0].fork(paths[0].new_block());
  for (const Path& path : paths) path.jump(joined.block());
  join_knowledge(joined, paths);

  size_t next = 0;
  join.rebuild(joined, [&](Type type, const Stamp& stamp) {
    std::vector<Value*> operands;
    operands.reserve(leaves.size());
    for (const auto& of_path : leaves) operands.push_back(of_path[next]);
    next++;
    if (std::ranges::count(operands, operands[0]) == std::ssize(operands)) return operands[0];
    // Java spells a boolean expression as a branch between 0 and 1. This keeps it a condition.
    if (condition != nullptr && operands[0]->is_const() && operands[1]->is_const()) {
      return joined.select(condition, operands[first_is_true ? 0 : 1],
                           operands[first_is_true ? 1 : 0]);
    }
    return joined.stamped(joined.add(Op::kPhi, type, std::move(operands)), stamp);
  });
  std::ranges::sort(joined.block()->values, {},
                    [](Value* v) { return std::pair(!v->is(Op::kPhi), v->id); });
  return joined;
}

Path Join::merge_results(std::vector<Path> paths) {
  for (Path& path : paths) path.frame().pc++;
  Path joined = merge(std::move(paths));
  joined.frame().pc--;
  return joined;
}

void Join::expect_change(Path& entry, int local) {
  const Value* value = entry.frame().locals[local];
  if (value == nullptr || value->type == Type::kRef) return;
  const Frame& frame = entry.frame();
  const size_t first_local =
      slots_of(entry.state).size() - 1 - frame.stack.size() - frame.locals.size();
  forms_.try_emplace({-1, static_cast<int>(first_local) + local});
}

void Join::recall(const LoopMemory& memory, Path& entry) {
  has_effect_ = memory.has_effect;
  for_each_cell(entry.state, [&](Cell cell, const Value* value) {
    const auto known = memory.forms.find({holder_class(entry.state, cell), cell.second});
    if (known != memory.forms.end() && known->second.type == value->type)
      forms_[cell] = known->second;
  });
}

void Join::memorize(LoopMemory& memory) {
  memory.has_effect = has_effect_;
  for_each_cell(at_entry_, [&](Cell cell, const Value*) {
    if (forms_.contains(cell))
      memory.forms[{holder_class(at_entry_, cell), cell.second}] = forms_[cell];
  });
}

Path Join::open(Path entry) {
  fit(entry.state, entry);
  at_entry_ = entry.state;
  const std::vector<Value*> leaves = flatten(entry);
  entry.add_resume_point(ExitReason::kHoistedCheck, "fails a check that was moved out of its loop");
  header_ = entry.new_block();
  entry.jump(header_);
  entry.move_to(header_);
  size_t next = 0;
  rebuild(entry, [&](Type type, const Stamp& stamp) {
    return entry.stamped(entry.add(Op::kPhi, type, {leaves[next++]}), stamp);
  });
  return entry;
}

bool Join::close(Path latch) {
  const std::map<Cell, Form> assumed = forms_;
  const bool had_effect = has_effect_;
  latch.state.tidy();
  fit(at_entry_, latch);
  if (forms_ != assumed || has_effect_ != had_effect) return false;
  const std::vector<Value*> leaves = flatten(latch);
  for (size_t k = 0; k < leaves.size(); k++) header_->values[k]->args.push_back(leaves[k]);
  latch.jump(header_);
  return true;
}

}  // namespace sunda::frontend
