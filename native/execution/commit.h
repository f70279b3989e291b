#pragma once
#include <span>
#include <vector>

#include "execution/download.h"

namespace sunda {

/// Writes to Java's arrays exactly the elements that one slice wrote.
class Commit {
 public:
  /// Adds to `download` all that a commit of slice k can need.
  static void request(const MemoryPlan& plan, int k, Download& download);

  /// `download` has arrived. `ran` are the items that did, and `records` those that left early.
  Commit(const Transfers& transfers, int k, const Download& download, Range ran,
         std::span<const int64_t> records);

  /// Its tasks cannot fail.
  Batch& batch() { return batch_; }

 private:
  struct Part {
    Range elements;
    int32_t array;
    bool dense;
  };
  class Writer;

  void add(int32_t array, Range elements, bool dense);
  void write_dense(const Part& part) const;
  void write_marked(const Part& part) const;

  const Transfers& transfers_;
  const MemoryPlan& plan_;
  const Download& download_;
  /// Sorted.
  std::vector<int64_t> exited_;
  std::vector<Part> parts_;
  Batch batch_;
};

}  // namespace sunda
