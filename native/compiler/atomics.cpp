#include "compiler/atomics.h"

#include <algorithm>

#include "passes/followers.h"

namespace sunda {
namespace {

using ir::Atomic;
using ir::Op;
using ir::Value;
using passes::followers_of;

bool writes_atomically(const Value& value) { return value.is_shared_atomic() && value.writes(); }
bool writes_plainly(const Value& value) { return value.is_shared_plain() && value.writes(); }

class Planner {
 public:
  Planner(ir::Module& module, Program& program)
      : module_(module), program_(program), plan_(program.atomics), used_(module.value_count) {
    module.for_each_value([&](Value& value) {
      value.for_each_use([&](const Value* use) { used_[use->id] = true; });
      if (value.is_shared_atomic()) atomics_.push_back(&value);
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

  /// Reading a location that the kernel never changes is like reading it as the round begins, but
  /// not after a write: a latch counts down, and only then looks for threads to wake.
  void watch_later_reads() {
    const std::vector<bool> after_write = followers_of(module_, writes_atomically);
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
          followers_of(module_, [&](const Value& value) { return &value == first; });
      plan_.commit_together = std::ranges::any_of(atomics_, [&](const Value* second) {
        const bool is_same_tally =
            !first->observes && !second->observes && first->args[0] == second->args[0];
        return second != first && second->writes() && later[second->id] && !is_same_tally;
      });
    }
    const std::vector<bool> after_delta = followers_of(
        module_, [](const Value& value) { return writes_atomically(value) && !value.observes; });
    plan_.commit_together |= std::ranges::any_of(
        atomics_, [&](const Value* atomic) { return atomic->observes && after_delta[atomic->id]; });
    const std::vector<bool> after_store = followers_of(module_, writes_plainly);
    plan_.release_plain_writes =
        plan_.need_validation && std::ranges::any_of(atomics_, [&](const Value* atomic) {
          return atomic->writes() && after_store[atomic->id];
        });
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
