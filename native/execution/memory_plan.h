// Where a round's data lies on a device, and how its items are cut into slices.
#pragma once
#include <cstdint>
#include <vector>

#include "execution/launch.h"
#include "execution/ranges.h"
#include "execution/round.h"

namespace sunda {

/// An outside array, of which only the elements that the round can touch exist.
struct Placement {
  Range reads;
  /// Elements that may be written and are then marked in the map, and those of a dense store.
  Range marked, dense;
  /// Where element 0 and its mark would be in the block.
  int64_t data = 0, map = 0;
  int32_t element_bytes = 0;
  /// Bytes before the window that nothing uses.
  int32_t padding = 0;

  Range writes() const;
  Range window() const;
  Range bytes_of(Range elements) const {
    return {data + elements.begin * element_bytes, data + elements.end * element_bytes};
  }
};

/// One launch. If a round has several, each writes elements that no other does, and none writes the
/// arena. So a slice can be committed as soon as those before it are, or else be dropped.
struct Slice {
  Range items;
  /// For each of `Program::arrays`. Empty in a round's only slice.
  std::vector<Range> reads, writes;
};

/// All offsets are in one block of `bytes`. What is uploaded lies together, and so does what is
/// downloaded, so that a small round needs one copy each way.
class MemoryPlan {
 public:
  /// Throws Refusal if not even one item fits the device.
  MemoryPlan(const Round& round, const ArrayBinding& binding);

  /// What slice k may read, and the elements that it may mark.
  Range reads(int k, int32_t array) const;
  Range marked(int k, int32_t array) const;
  /// The elements that these items store densely.
  Range dense(Range some_items, int32_t array) const;

  /// Slices take turns with the room for records and partials.
  int slot(int k) const { return k % slots; }
  int64_t records_of(int k) const;
  int64_t partials_of(int k) const;
  int64_t control_of(int k) const { return controls + k * Partition::kAlignment; }

  int64_t end_of(int32_t array) const { return arrays[array].bytes_of(arrays[array].window()).end; }

  /// The prefix of the round's items that fits.
  Range items;
  std::vector<Slice> slices;
  int slots = 1;
  LaunchShape shape;
  /// For `Round::arrays`, up to the last that is not kept on the device.
  std::vector<Placement> arrays;
  /// Indexes of arrays, by address. The two overlap.
  std::vector<int32_t> written, read;
  /// All the dirty maps.
  Range maps;
  int64_t controls = 0, arena = 0, bytes = 0;

 private:
  int64_t measure(Range some_items, const Footprint& footprint);
  void fit_items();
  int count_slices() const;
  void cut_slices(int count);
  bool slices_write_apart() const;
  void lay_out();

  const Round& round_;
  int64_t records_ = 0, partials_ = 0;
};

}  // namespace sunda
