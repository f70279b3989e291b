#include "execution/launch.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "execution/ranges.h"

namespace sunda {
namespace {

/// A lane's first buffer is small, as a GPU has some 100,000 lanes that each take one.
constexpr uint32_t kFirstBufferBytes = 128;

bool changes(const Access& access) { return access.written || access.atomic; }

bool changes_objects(const Program& program) {
  return program.publishes || std::ranges::any_of(program.layout.elements, changes) ||
         std::ranges::any_of(program.layout.fields, changes, &FieldSlot::access);
}

int first_alias(const Program& program, int root) {
  while (program.roots[root].same_as >= 0) root = program.roots[root].same_as;
  return root;
}

void append(std::vector<int64_t>& words, const std::byte* from, int64_t count) {
  const auto* first = reinterpret_cast<const int64_t*>(from);
  words.insert(words.end(), first, first + count);
}

}  // namespace

ArrayBinding::ArrayBinding(const Round& round) : arrays_(round.arrays) {
  const Program& program = round.program;
  std::vector<int32_t> array_of_root(program.roots.size(), -1);
  for (int32_t k = 0; k < std::ssize(arrays_); ++k) {
    if (arrays_[k].use >= 0)
      array_of_root[first_alias(program, program.arrays[arrays_[k].use].root)] = k;
  }
  for (const OutsideArray& array : arrays_) {
    if (array.kept < 0) continue;
    const bool is_written =
        (array.use >= 0 && program.arrays[array.use].access.written) ||
        (array.header != 0 && program.layout.elements[static_cast<int>(array.kind)].written);
    if (is_written) written_residents_.push_back(array.kept);
  }
  for (int k = 0; k < std::ssize(program.inputs); ++k) {
    const auto [root, part] = program.inputs[k];
    const int32_t array = array_of_root[first_alias(program, root)];
    if (array >= 0 && (part == Input::Part::kData || part == Input::Part::kDirty)) {
      inputs_.push_back({k, array, part == Input::Part::kDirty});
    }
  }
  const auto written_inside = [&](const ArrayUse& use) {
    return changes(use.access) && array_of_root[first_alias(program, use.root)] < 0;
  };
  writes_objects_ = changes_objects(program) || std::ranges::any_of(program.arrays, written_inside);
  writes_arena_ = writes_objects_ && (round.arena_is_writable || program.atomics.need_validation);
}

std::vector<int64_t> launch_argument(const Round& round, const LaunchShape& shape, Range items,
                                     const LaunchMemory& memory) {
  const PoolBounds pool(round, shape);
  const abi::Launch launch{.begin = items.begin,
                           .end = items.end,
                           .chunk = shape.chunk,
                           .control = reinterpret_cast<uintptr_t>(memory.control),
                           .arena = reinterpret_cast<uintptr_t>(memory.arena),
                           .records = reinterpret_cast<uintptr_t>(memory.records),
                           .partials = reinterpret_cast<uintptr_t>(memory.partials),
                           .seed = round.seed,
                           .record_limit = shape.record_limit,
                           .type_tests = round.type_tests,
                           .pool_begin = pool.begin,
                           .pool_low = pool.low,
                           .pool_end = pool.end,
                           .buffer_size = kFirstBufferBytes / abi::kHandleBytes,
                           .most_chunks = static_cast<uint16_t>(shape.most_chunks),
                           .taper = static_cast<uint16_t>(std::bit_width(4U * shape.groups - 1)),
                           .row_items = shape.row_items,
                           .is_dealt = shape.is_dealt};
  std::vector<int64_t> words(kLaunchWords + round.inputs.size());
  std::memcpy(words.data(), &launch, sizeof launch);
  for (size_t k = 0; k < round.inputs.size(); ++k) {
    const Input::Part part = round.program.inputs[k].part;
    if (part == Input::Part::kDirty) continue;
    words[kLaunchWords + k] =
        round.inputs[k] + (part == Input::Part::kData ? address_bits(memory.arena) : 0);
  }
  return words;
}

abi::Control initial_control(const Round& round, const LaunchShape& shape) {
  return {.pool_top = PoolBounds(round, shape).begin};
}

LaunchOutcome::LaunchOutcome(const Round& round, const LaunchShape& shape, Range items,
                             const abi::Control& control)
    : round_(round), shape_(shape), items_(items), control_(control) {}

Range LaunchOutcome::ran() const {
  if (shape_.row_items != 0 || shape_.is_dealt) return items_;
  const uint64_t count = std::min<uint64_t>(control_.claimed, items_.size());
  return {items_.begin, items_.begin + static_cast<int64_t>(count)};
}

int64_t LaunchOutcome::record_words() const {
  return int64_t{control_.records} * round_.program.record_words;
}

int64_t LaunchOutcome::partial_words() const {
  return control_.partials * (1 + std::ssize(round_.program.carried));
}

int64_t LaunchOutcome::arena_bytes(bool arena_written) const {
  const Program& program = round_.program;
  const PoolBounds pool(round_, shape_);
  const bool carries_references = std::ranges::any_of(
      program.carried, [](const Field* field) { return field->kind == Kind::kRef; });
  const bool reachable = program.publishes || control_.records != 0 || carries_references;
  if (reachable && control_.pool_top > pool.begin) {
    return static_cast<int64_t>(std::min<uint64_t>(control_.pool_top, pool.end)) *
           abi::kHandleBytes;
  }
  return arena_written ? std::ssize(round_.arena) : 0;
}

void LaunchOutcome::add_to(RoundResult& result, const std::byte* records,
                           const std::byte* partials) const {
  append(result.records, records, record_words());
  append(result.partials, partials, partial_words());
  result.end = ran().end;
  result.pool_begin = PoolBounds(round_, shape_).begin;
  result.costs.allocated_bytes += static_cast<int64_t>(control_.allocated_bytes);
  result.costs.refills += control_.refills;
  learn_pool_use(round_, shape_, control_);
}

}  // namespace sunda
