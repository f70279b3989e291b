#pragma once
#include <map>
#include <memory>
#include <vector>

#include "frontend/flow.h"
#include "frontend/stamp.h"
#include "ir/ir.h"

namespace sunda::frontend {

using ir::Op;
using ir::Predicate;
using ir::Type;
using ir::Value;

/// Orders values by age, so that compiling never depends on addresses.
struct ById {
  bool operator()(const Value* a, const Value* b) const { return a->id < b->id; }
};

/// An object whose fields are SSA values, until something needs it in memory.
struct VirtualObject {
  const Class* klass = nullptr;
  /// What `==` compares. It is negative for an object that has not been allocated. After a join it
  /// can also be null, or, for an immutable object, the handle of a real one with the same fields.
  Value* identity = nullptr;
  /// One for each of `klass->instance_fields()`, or for each element.
  std::vector<Value*> values;
  /// Constructed, with only final fields. So a join may copy it, or mix it with real objects.
  bool is_immutable = false;
  bool is_non_null = true;
  /// The identity is surely negative.
  bool is_unallocated = true;
};

/// Whether these are two copies, made by joins, of what may be one object.
inline bool may_be_same(const VirtualObject& a, const VirtualObject& b) {
  if (&a == &b || a.klass != b.klass || !a.is_immutable || !b.is_immutable) return false;
  return a.identity == b.identity || !a.identity->is(Op::kIdentity) ||
         !b.identity->is(Op::kIdentity);
}

struct State;

struct Frame {
  const Method* method = nullptr;
  const Flow* flow = nullptr;
  int pc = 0;
  /// A long or double takes two slots. Its second is null, and so is a dead local.
  std::vector<Value*> locals, stack;
  /// For a stand-in from SundaLibrary: the state before the call, where all its exits resume.
  std::shared_ptr<const State> before_call;

  const Instruction& instruction() const { return method->code()->instructions[pc]; }
  void drop_dead_locals();
};

/// The JVM's state at one point of one path, in terms of IR values.
struct State {
  std::vector<Frame> frames;  ///< Inlined calls, outermost first.
  std::map<Value*, VirtualObject, ById> objects;
  /// What checks on this path have added to the stamps that values were born with.
  std::map<Value*, Stamp, ById> refinements;
  /// The virtual object that holds the carried values; null in a callee.
  Value* lane = nullptr;
  /// The item may have changed something that the host will see, so it cannot simply run again.
  bool has_effect = false;

  /// Visits a reference to each slot of each frame, and to the lane.
  template <class Visit>
  void for_each_slot(Visit visit) {
    for (Frame& frame : frames) {
      for (Value*& slot : frame.locals) visit(slot);
      for (Value*& slot : frame.stack) visit(slot);
    }
    visit(lane);
  }

  void replace(Value* old_value, Value* new_value);
  /// How many slots and fields hold each reference that the frames can reach.
  std::map<Value*, int, ById> count_references();
  /// Forgets all that the code from here on cannot reach.
  void tidy();
};

}  // namespace sunda::frontend
