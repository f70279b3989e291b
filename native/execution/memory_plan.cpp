#include "execution/memory_plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/refusal.h"

namespace sunda {
namespace {

/// Slices in flight: enough that uploads, kernels, downloads and commits each have some to work on.
constexpr int kSlots = 12;
constexpr int64_t kUsualSlices = 64, kMostSlices = 128;
/// Each slice of a fold adds its lanes' partials.
constexpr int64_t kMostFoldingSlices = 8;

/// Adds room for `elements`, and returns where element 0 would be. Long arrays keep their
/// alignment.
int64_t place(Partition& parts, Range elements, int64_t element_bytes) {
  const int64_t alignment = elements.size() * element_bytes >= 4096 ? Partition::kAlignment : 16;
  const int64_t begin = elements.begin * element_bytes, lead = begin % alignment;
  return parts.add(lead + elements.size() * element_bytes, alignment) + lead - begin;
}

/// Kept arrays need none, and there may be thousands of them.
size_t count_placements(const Round& round) {
  size_t count = round.arrays.size();
  while (count != 0 && round.arrays[count - 1].kept >= 0) --count;
  return count;
}

}  // namespace

Range Placement::writes() const { return hull(marked, dense); }
Range Placement::window() const { return hull(reads, writes()); }

MemoryPlan::MemoryPlan(const Round& round, const ArrayBinding& binding)
    : arrays(count_placements(round)), round_(round) {
  fit_items();
  const bool shares_state =
      binding.writes_objects() || round.program.allocates || !binding.written_residents().empty();
  cut_slices(shares_state ? 1 : count_slices());
  if (!slices_write_apart()) cut_slices(1);
  lay_out();
}

/// Sets the arrays' windows for these items, and returns roughly the memory that they need.
int64_t MemoryPlan::measure(Range some_items, const Footprint& footprint) {
  items = some_items;
  int64_t total = std::ssize(round_.arena);
  for (size_t k = 0; k < arrays.size(); ++k) {
    const OutsideArray& array = round_.arrays[k];
    const Range all{0, array.length};
    Placement& placement = arrays[k] = {.element_bytes = size_of(array.kind)};
    if (array.kept >= 0) continue;
    if (array.use >= 0) {
      const Access& access = round_.program.arrays[array.use].access;
      Range& writes =
          round_.loaded.kernel.traits.dense[array.use] ? placement.dense : placement.marked;
      if (access.read) placement.reads = intersection(footprint.reads[array.use], all);
      if (access.written) writes = intersection(footprint.writes[array.use], all);
    }
    if (array.header != 0) {
      const Access& access = round_.program.layout.elements[static_cast<int>(array.kind)];
      if (access.read) placement.reads = all;
      if (access.written) placement.marked = all;
    }
    total += placement.window().size() * placement.element_bytes + placement.marked.size();
  }
  return total;
}

/// Halves the items until their data fits. Beyond that it halves a large round, if that halves its
/// data too, so that Sunda does not hoard memory.
void MemoryPlan::fit_items() {
  Device& device = round_.loaded.device;
  // The rest is for records, padding and the pool.
  const auto free = static_cast<int64_t>(device.memory().available());
  const int64_t room = free / 8 * (round_.program.allocates ? 2 : 6);
  const auto usual = static_cast<int64_t>(device.traits().round_bytes);

  int64_t needed = measure(round_.items, round_.footprint);
  while (needed > std::min(room, usual) && items.size() > 1) {
    const Range whole = items, half{items.begin, items.begin + items.size() / 2};
    const int64_t halved = measure(half, footprint_of(round_.program, round_.root_values, half));
    if (needed <= room && halved > needed / 5 * 3) {
      measure(whole, footprint_of(round_.program, round_.root_values, whole));
      break;
    }
    needed = halved;
  }
  if (needed > room) {
    throw Refusal(
        fmt::format("one item can reach {} bytes, but the device has room for {}", needed, room));
  }
}

int MemoryPlan::count_slices() const {
  int64_t moved = 0;
  for (size_t k = 0; k < arrays.size(); ++k) {
    if (round_.arrays[k].use < 0) continue;
    moved += (arrays[k].reads.size() + arrays[k].writes().size()) * arrays[k].element_bytes;
  }
  const auto piece = static_cast<int64_t>(round_.loaded.device.traits().piece_bytes);
  const int64_t slice_bytes = std::clamp(moved / kUsualSlices, piece / 2, piece * 4);
  // Two slices that run together should fill the device.
  const int resident = round_.loaded.code->resident_groups();
  const int64_t groups = resident != 0 ? resident / 2 : 16 * round_.workers.size();
  const int64_t full_slices =
      items.size() / (std::max<int64_t>(groups, 1) * round_.loaded.kernel.lanes);
  const int64_t most = round_.program.carried.empty() ? kMostSlices : kMostFoldingSlices;
  return static_cast<int>(std::clamp<int64_t>(std::min(moved / slice_bytes, full_slices), 1, most));
}

void MemoryPlan::cut_slices(int count) {
  // Whole groups keep the same alignment in every slice.
  const int64_t size = count == 1
                           ? items.size()
                           : round_up(divide_up(items.size(), count), round_.loaded.kernel.lanes);
  count = static_cast<int>(divide_up(items.size(), size));
  slots = std::min(count, kSlots);
  shape = shape_launch(round_, {size, count, slots, round_.workers.size()});
  if (shape.items < size) {
    const Range fewer{items.begin, items.begin + shape.items};
    measure(fewer, footprint_of(round_.program, round_.root_values, fewer));
    count = slots = 1;
  }
  slices.assign(count, {.items = items});
  if (count == 1) return;
  round_.workers.for_each(count, 4, [&](int64_t first, int64_t last) {
    for (int64_t k = first; k < last; ++k) {
      const int64_t begin = items.begin + k * size;
      const Range part{begin, begin + std::min(size, items.end - begin)};
      Footprint footprint = footprint_of(round_.program, round_.root_values, part);
      slices[k] = {part, std::move(footprint.reads), std::move(footprint.writes)};
    }
  });
}

bool MemoryPlan::slices_write_apart() const {
  if (slices.size() == 1) return true;
  for (int32_t array = 0; array < std::ssize(arrays); ++array) {
    if (arrays[array].marked.empty()) continue;
    Range earlier;
    for (int k = 0; k < std::ssize(slices); ++k) {
      if (!intersection(earlier, marked(k, array)).empty()) return false;
      earlier = hull(earlier, marked(k, array));
    }
  }
  return true;
}

void MemoryPlan::lay_out() {
  Partition parts;
  records_ = parts.add(slots * round_up(shape.record_bytes, Partition::kAlignment));
  partials_ = parts.add(slots * round_up(shape.partial_bytes, Partition::kAlignment));

  maps.begin = parts.add(0);
  for (Placement& array : arrays) {
    if (!array.marked.empty()) array.map = place(parts, array.marked, 1);
  }
  maps.end = parts.size();

  const auto place_all = [&](bool is_read, bool is_written) {
    for (int32_t k = 0; k < std::ssize(arrays); ++k) {
      Placement& array = arrays[k];
      if (array.reads.empty() == is_read || array.writes().empty() == is_written) continue;
      const int64_t before = parts.size();
      array.data = place(parts, array.window(), array.element_bytes);
      array.padding = static_cast<int32_t>(array.bytes_of(array.window()).begin - before);
      if (is_read) read.push_back(k);
      if (is_written) written.push_back(k);
    }
  };
  place_all(false, true);
  controls = parts.add(std::ssize(slices) * Partition::kAlignment);
  place_all(true, true);
  place_all(true, false);
  arena = parts.add(PoolBounds(round_, shape).end_bytes());
  bytes = parts.size();
}

Range MemoryPlan::reads(int k, int32_t array) const {
  const OutsideArray& outside = round_.arrays[array];
  const bool whole =
      outside.header != 0 && round_.program.layout.elements[static_cast<int>(outside.kind)].read;
  if (slices.size() == 1 || whole) return arrays[array].reads;
  return intersection(arrays[array].reads, slices[k].reads[outside.use]);
}

Range MemoryPlan::marked(int k, int32_t array) const {
  // There are no stores through handles if there are slices.
  if (slices.size() == 1 || arrays[array].marked.empty()) return arrays[array].marked;
  return intersection(arrays[array].marked, slices[k].writes[round_.arrays[array].use]);
}

Range MemoryPlan::dense(Range some_items, int32_t array) const {
  const Range all = arrays[array].dense;
  const int64_t begin = all.begin + (some_items.begin - items.begin);
  return intersection(all, {begin, begin + some_items.size()});
}

int64_t MemoryPlan::records_of(int k) const {
  return records_ + slot(k) * round_up(shape.record_bytes, Partition::kAlignment);
}

int64_t MemoryPlan::partials_of(int k) const {
  return partials_ + slot(k) * round_up(shape.partial_bytes, Partition::kAlignment);
}

}  // namespace sunda
