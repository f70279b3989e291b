#include "compiler/atomics.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "support/refusal.h"

namespace sunda {
namespace {

using ir::Atomic;
using ir::Op;
using ir::Value;
using Test = std::function<bool(const Value&)>;

bool is_shared_atomic(const Value& value) { return value.is(Op::kAtomic) && !value.is_local; }
bool writes_atomically(const Value& value) { return is_shared_atomic(value) && value.writes(); }

bool is_plain_access(const Value& value) {
  return !value.is(Op::kAtomic) && !value.is_local &&
         (value.field != nullptr || value.is_element_access());
}
bool writes_plainly(const Value& value) { return is_plain_access(value) && value.writes(); }

/// A variable amount is taken to be positive.
int sign_of(const Value& value) {
  return value.is(Op::kNeg) || (value.is_const() && value.bits < 0) ? -1 : 1;
}

/// The sign of the amount that a write adds to its location, or else 0.
int step_of(const Value& write) {
  const Value* operand = write.args.back();
  if (write.atomic == Atomic::kAdd) return sign_of(*operand);
  const bool counts = write.atomic == Atomic::kCompareExchange &&
                      (operand->is(Op::kAdd) || operand->is(Op::kSub)) &&
                      operand->args[0] == write.args[2];
  if (!counts) return 0;
  return operand->is(Op::kAdd) ? sign_of(*operand->args[1]) : -sign_of(*operand->args[1]);
}

bool may_share_a_location(const Value& a, const Value& b) {
  const Value &one = *a.args[0], &other = *b.args[0];
  const bool are_apart =
      &one != &other && one.op == other.op &&
      (one.is(Op::kRoot) || (one.is(Op::kLoadField) && one.field != other.field));
  return a.field == b.field && a.kind == b.kind && !are_apart;
}

/// Whether `second` looks made to put back what `first` found.
bool undoes(const Value& second, const Value& first) {
  if (&first == &second || !may_share_a_location(first, second)) return false;
  if (step_of(first) != 0) return step_of(second) == -step_of(first);
  const Value *taken = first.args.back(), *freed = second.args.back();
  return taken != freed && (taken->is_floating() || freed->is_floating());
}

class Planner {
 public:
  Planner(ir::Module& module, Program& program)
      : module_(module), program_(program), plan_(program.atomics), used_(module.value_count) {
    module.for_each_value([&](Value& value) {
      value.for_each_use([&](const Value* use) { used_[use->id] = true; });
      if (is_shared_atomic(value)) atomics_.push_back(&value);
    });
  }

  void run() {
    if (atomics_.empty()) return;
    watch_later_reads();
    find_observers();
    find_commit_order();
    for (const Value* atomic : atomics_) {
      // This puts an array in the arena, where it is read at the same instant as the objects.
      if (atomic->field == nullptr && atomic->kind != Kind::kRef) access_of(*atomic).atomic = true;
      if (atomic->writes() && reads(*atomic)) refuse_lock(*atomic);
    }
  }

 private:
  bool reads(const Value& atomic) const {
    return atomic.atomic != Atomic::kStore && (atomic.atomic != Atomic::kAdd || used_[atomic.id]);
  }

  Access& access_of(const Value& value) const {
    if (value.field != nullptr) return program_.layout.fields[value.bits].access;
    return value.args[0]->is(Op::kRoot) ? program_.arrays[value.bits].access
                                        : program_.layout.elements[static_cast<int>(value.kind)];
  }

  /// By id, whether one item may reach a value after one that passes the test.
  std::vector<bool> followers_of(const Test& is_first) const {
    const ir::Function& item = *module_.functions[0];
    const int last_in_item = item.blocks.back()->terminator()->id;
    // Within real calls, any order is taken to be possible.
    bool in_calls = false;
    module_.for_each_value(
        [&](const Value& value) { in_calls |= value.id > last_in_item && is_first(value); });
    const bool calls_start = in_calls;
    std::vector<bool> follows(module_.value_count), entered(item.blocks.size());
    for (bool grew = true; std::exchange(grew, false);) {
      for (const ir::Block* block : item.blocks) {
        bool started = entered[block->id];
        for (const Value* value : block->values) {
          follows[value->id] = started;
          in_calls |= started && value->is(Op::kCall);
          started |= is_first(*value) || (calls_start && value->is(Op::kCall));
        }
        for (const ir::Block* next : block->successors) {
          if (started && !entered[next->id]) grew = entered[next->id] = true;
        }
      }
    }
    std::fill(follows.begin() + last_in_item + 1, follows.end(), in_calls);
    return follows;
  }

  /// Reading a location that the kernel never changes is like reading it as the round begins, but
  /// not after a write: a latch counts down, and only then looks for threads to wake.
  void watch_later_reads() {
    const std::vector<bool> after_write = followers_of(writes_atomically);
    for (const Value* atomic : atomics_) {
      if (after_write[atomic->id]) access_of(*atomic).atomic = true;
    }
  }

  /// Whether what `value` accesses may be among the locations that commit as atomics.
  bool is_watched(const Value& value) const {
    if (value.field != nullptr) return access_of(value).atomic;
    return program_.layout.elements[static_cast<int>(value.kind)].atomic ||
           std::ranges::any_of(program_.arrays, [&](const ArrayUse& use) {
             return use.access.atomic && program_.roots[use.root].klass->element == value.kind;
           });
  }

  void find_observers() {
    // A plain store must not be taken for a sum of additions.
    bool stores_among_atomics = false;
    module_.for_each_value([&](const Value& value) {
      stores_among_atomics |= writes_plainly(value) && access_of(value).ordered;
    });
    const auto is_delta = [&](const Value* atomic) {
      return atomic->atomic == Atomic::kAdd && !reads(*atomic) && !stores_among_atomics;
    };
    plan_.has_deltas = std::ranges::any_of(atomics_, is_delta);
    for (Value* atomic : atomics_) {
      plan_.are_read |= reads(*atomic);
      atomic->observes = !is_delta(atomic) && is_watched(*atomic);
      // Stores alone depend on nothing, but would overwrite a neighbouring location's deltas.
      plan_.need_validation |=
          atomic->observes && (atomic->atomic != Atomic::kStore || plan_.has_deltas);
    }
  }

  void find_commit_order() {
    for (const Value* first : atomics_) {
      if (!first->writes() || plan_.commit_together) continue;
      const std::vector<bool> later =
          followers_of([&](const Value& value) { return &value == first; });
      plan_.commit_together = std::ranges::any_of(atomics_, [&](const Value* second) {
        const bool is_same_tally =
            !first->observes && !second->observes && first->args[0] == second->args[0];
        return second != first && second->writes() && later[second->id] && !is_same_tally;
      });
    }
    const std::vector<bool> after_delta = followers_of(
        [](const Value& value) { return writes_atomically(value) && !value.observes; });
    plan_.commit_together |= std::ranges::any_of(
        atomics_, [&](const Value* atomic) { return atomic->observes && after_delta[atomic->id]; });
    const std::vector<bool> after_store = followers_of(writes_plainly);
    plan_.release_plain_writes =
        plan_.need_validation && std::ranges::any_of(atomics_, [&](const Value* atomic) {
          return atomic->writes() && after_store[atomic->id];
        });
  }

  /// A lock is as free after a round as before it, so validation would miss its other holders.
  void refuse_lock(const Value& taking) const {
    const auto frees = [&](const Value* other) {
      return other->writes() && undoes(*other, taking);
    };
    if (std::ranges::none_of(atomics_, frees)) return;
    const std::vector<bool> held =
        followers_of([&](const Value& value) { return &value == &taking; });
    const std::vector<bool> after_use =
        followers_of([&](const Value& value) { return held[value.id] && is_plain_access(value); });
    if (std::ranges::any_of(
            atomics_, [&](const Value* other) { return after_use[other->id] && frees(other); })) {
      throw Refusal("takes a lock that is built from atomics");
    }
  }

  const ir::Module& module_;
  Program& program_;
  Atomics& plan_;
  std::vector<bool> used_;
  std::vector<Value*> atomics_;
};

}  // namespace

void plan_atomics(ir::Module& module, Program& program) { Planner(module, program).run(); }

}  // namespace sunda
