#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "frontend/state.h"
#include "frontend/unit.h"
#include "ir/builder.h"

namespace sunda::frontend {

/// Thrown where the kernel can go no further. The parser makes it an exit at the start of the
/// bytecode block, since the JVM runs what leads up to it just as well.
struct DeadEnd {
  ExitReason reason;
  Position position;
  std::string description;
  bool may_be_caught = false;  ///< See `ExitPoint`.
};

/// Thrown when a path has ended in exits that are already in the IR, or has gone to a handler.
struct PathEnded {};

/// One open end of the IR, and the state there.
///
/// An instruction leaves its operands on the stack until its last guard, so that an exit can run it
/// again. Allocating a virtual object replaces it in the state, which outdates copies held outside.
class Path : public ir::Builder {
 public:
  Path(Unit& unit, ir::Function& function);

  /// A copy that continues in another block.
  Path fork(ir::Block* block) const;

  Unit& unit() const { return *unit_; }
  Frame& frame() { return state.frames.back(); }
  Position position() const { return {state.frames.back().method, state.frames.back().pc}; }
  bool is_in_library() const { return state.frames.back().before_call != nullptr; }

  void push(Value* value);
  Value* pop();
  /// Counts values, not slots, from the top.
  Value* peek(int depth = 0) const;
  /// The top of the stack, as a call of this method would take it.
  std::vector<Value*> arguments_of(const Method& method) const;
  void drop(int count);
  void replace_operands(int count, Value* result);

  Stamp stamp(Value* value) const;
  /// Gives a new reference its stamp. Passes other values through.
  Value* stamped(Value* value, const Stamp& stamp) const;
  void refine(Value* value, const Stamp& stamp);

  /// `what` completes "Foo.java:31 ...". `class_id` is for `ExitReason::kUnexpectedClass`.
  void guard(Value* condition, ExitReason reason, std::string_view what, Value* class_id = nullptr);
  void guard(Value* condition, const DeadEnd& why, Value* class_id = nullptr);
  /// Marks a point at which a test may make the item leave.
  void allow_forced_exit();
  /// A guard that always passes, for later passes to add conditions to.
  void add_resume_point(ExitReason reason, std::string_view what);

  DeadEnd dead_end(ExitReason reason, std::string_view what) const;
  [[noreturn]] void unsupported(std::string_view what) const;
  [[noreturn]] void unlinkable() const { unsupported("names something that cannot be linked"); }
  /// Ends the block with an exit from the present state.
  ir::Exit& leave(const DeadEnd& why);
  /// Ends the path with an exit that compiling again can remove.
  [[noreturn]] void leave_for_class(Value* class_id, std::string_view what);
  /// Likewise, unless the class is initialised or nobody can tell if it becomes so now.
  void require_initialized(const Class& klass);

  State state;

 private:
  Unit* unit_;
};

/// Lets the parser take back all that a path has added to the IR since.
class Checkpoint {
 public:
  explicit Checkpoint(const Path& path);
  void roll_back() const;

 private:
  Unit& unit_;
  ir::Function& function_;
  ir::Block& block_;
  size_t blocks_, values_, inlined_, caught_;
  int size_;
};

/// How the paths through some code have ended, other than by getting to its end.
class Endings {
 public:
  explicit Endings(const Unit& unit) : caught_(unit.caught.size()) {}

  /// Runs `step` on the path, and tells whether it goes on. At a dead end, this takes the step
  /// back and exits instead.
  template <class Step>
  bool attempt(Path& path, Step step) {
    const Checkpoint checkpoint(path);
    Path before = path;
    try {
      step();
      return true;
    } catch (const DeadEnd& why) {
      checkpoint.roll_back();
      leave(before, why);
    } catch (const PathEnded&) {
      is_curable_ = true;
    }
    return false;
  }

  void leave(Path& path, const DeadEnd& why);
  /// For when no path is left: passes their ending on to the code around.
  [[noreturn]] void rethrow(const Path& start) const;

 private:
  const size_t caught_;
  std::optional<DeadEnd> dead_end_;
  bool is_curable_ = false;
};

/// "System.nanoTime"
std::string display_name(const Method& method);
std::string display_name(const Class& klass);

}  // namespace sunda::frontend
