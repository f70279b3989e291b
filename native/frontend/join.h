#pragma once
#include <map>
#include <span>
#include <vector>

#include "frontend/path.h"

namespace sunda::frontend {

/// Finds one state that describes several, keeping objects virtual wherever it can.
///
/// A *cell* is a slot of a frame or a field of a virtual object that all the states share. A cell
/// whose value varies gets a *form*: one phi, or a virtual object with a form for each field.
/// Forms only widen, so fitting states to them comes to an end.
class Join {
 public:
  /// Continues all the paths, which are at the same bytecode, as one.
  static Path merge(std::vector<Path> paths);
  /// Likewise for paths that have finished their instruction, which an exit must not run again.
  static Path merge_results(std::vector<Path> paths);

  /// For a loop: spares a round of parsing by giving a phi to a slot of the last frame.
  void expect_change(Path& entry, int local);
  /// For a loop: starts from the forms of an earlier parse, which may be wider than needed.
  void recall(const LoopMemory& memory, Path& entry);
  void memorize(LoopMemory& memory);
  /// For a loop: enters a header that has the forms found so far.
  Path open(Path entry);
  /// Closes the loop that `open` began. False if that widened a form: the body must then be parsed
  /// again.
  bool close(Path latch);

 private:
  /// The id of the virtual object, or -1 for the frames, and an index.
  using Cell = std::pair<int, int>;
  class Widener;

  bool absorb(const State& reference, Path& path);
  bool fit(const State& reference, Path& path);
  std::vector<Value*> flatten(Path& path);
  void flatten(Path& path, const Form& form, Value* value, std::vector<Value*>& leaves);
  template <class MakeLeaf>
  Value* build(Path& path, const Form& form, bool may_be_absent, MakeLeaf& make_leaf);
  template <class MakeLeaf>
  void rebuild(Path& path, MakeLeaf make_leaf);
  template <class Visit>
  void for_each_cell(State& state, Visit visit);

  std::map<Cell, Form> forms_;
  bool has_effect_ = false;
  ir::Block* header_ = nullptr;
  State at_entry_;
};

}  // namespace sunda::frontend
