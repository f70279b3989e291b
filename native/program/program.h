// One stream's code as Java-level IR, with all that the runtime must know to run it.
#pragma once
#include <memory>
#include <optional>
#include <vector>

#include "classfile/model.h"
#include "program/exit_point.h"
#include "program/image_layout.h"

namespace sunda {

namespace ir {
struct Module;
}
class IntervalPlan;

/// A value that is the same for every item. The runtime reads each on the host before a launch, and
/// the program applies only if every check holds. A root comes after those that it names.
struct Root {
  enum class Source : uint8_t { kJob, kConstant, kStatic, kField };
  Source source = Source::kJob;
  Kind kind = Kind::kRef;
  int parent = -1;               ///< For kField.
  const Field* field = nullptr;  ///< For kStatic and kField.
  Object constant = nullptr;     ///< For kConstant.
  /// Check: a reference has exactly this class; if this is null, so is the reference.
  const Class* klass = nullptr;
  /// Check: an array is the one at this root; if -1, it is none of the earlier roots' arrays.
  int same_as = -1;
};

/// One word after the `abi::Launch`.
struct Input {
  enum class Part : uint8_t {
    kValue,   ///< A primitive's bits, or an array's length.
    kHandle,  ///< So the object is in the image.
    kData,    ///< The address of an array's element 0.
    kDirty,   ///< The address of its dirty map's, or 0 if it is not tracked by one.
  };
  int root = 0;
  Part part = Part::kValue;
};

/// An array whose elements the kernel reaches directly through a root. If the image holds it too,
/// `ImageLayout::elements` applies as well, to the same copy, and to all of it.
///
/// Arrays of references and arrays with atomic access lie in the arena, and never have a dirty map.
struct ArrayUse {
  int root = 0;
  Access access;
};

/// Memory of the lane's own, for arrays that never leave the item.
struct Scratch {
  Kind kind = Kind::kInt;
  int length = 0;
};

/// Of a grid that the items cover row by row: the value of a root, or else a constant.
struct RowLength {
  int root = -1;
  int64_t constant = 0;
};

/// What the kernel's atomics and volatiles ask of a round.
struct Atomics {
  /// So the image must show the heap at one instant: a flag may vouch for other data.
  bool are_read = false;
  /// Where an object was not observed, its atomics have only been added to.
  bool has_deltas = false;
  /// The kernel both changes and observes them, so a commit can fail: it needs copies.
  bool need_validation = false;
  /// An item writes one and then uses another, and no thread may come between the two.
  bool commit_together = false;
  /// Plain writes come before a change that validation makes, and must land in the same step.
  bool release_plain_writes = false;
};

struct Program {
  std::vector<Root> roots;
  std::vector<Input> inputs;
  std::vector<ArrayUse> arrays;
  ImageLayout layout;
  std::vector<Scratch> scratch;
  std::vector<ExitPoint> exits;
  /// Classes whose use is an exit because they were not initialised.
  std::vector<const Class*> awaited;

  /// The lane's fields that pass from item to item, starting from zero.
  std::vector<const Field*> carried;
  /// Partials must be combined in the order of their keys.
  bool ordered = false;

  bool allocates = false;
  /// Stores can link new objects to old ones. If not, only records and partials can reach the pool.
  bool publishes = false;
  Atomics atomics;
  /// It makes real calls, and needs `abi::Launch::stack_bytes`.
  bool calls = false;
  /// What the item is divided by, if it also reads arrays in a loop.
  std::optional<RowLength> row_length;
  int record_words = 0;
  int records_per_item = 1;

  std::shared_ptr<const ir::Module> ir;
  std::shared_ptr<const IntervalPlan> intervals;
};

}  // namespace sunda
