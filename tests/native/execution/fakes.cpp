#include "execution/fakes.h"

#include <cstring>

namespace sunda {
namespace {

test::Stream* current = nullptr;

template <class T>
T add(T& counter, T delta) {
  return std::atomic_ref(counter).fetch_add(delta);
}

template <class T>
T load(T& counter) {
  return std::atomic_ref(counter).load();
}

abi::Control& control_of(const abi::Launch& launch) {
  return *std::bit_cast<abi::Control*>(launch.control);
}

void write_record(const abi::Launch& launch, test::Item& item) {
  auto* record = std::bit_cast<int64_t*>(launch.records) +
                 size_t{add(control_of(launch).records, 1U)} * current->program.record_words;
  record[0] = item.index;
  record[abi::kRecordHeaderWords] = std::exchange(item.sum, 0);
}

void write_partial(const abi::Launch& launch, test::Item& item) {
  auto* partial =
      std::bit_cast<int64_t*>(launch.partials) + size_t{add(control_of(launch).partials, 1U)} * 2;
  partial[0] = item.index;
  partial[1] = std::exchange(item.sum, 0);
}

/// A group of one lane, as abi.h describes it.
void run_group(const void* argument) {
  const auto& launch = *static_cast<const abi::Launch*>(argument);
  abi::Control& control = control_of(launch);
  const Program& program = current->program;
  test::Item item{.launch = &launch};
  while (load(control.stop) == 0 && load(control.records) < launch.record_limit &&
         load(control.pool_top) <= launch.pool_low) {
    const int64_t begin =
        launch.begin + static_cast<int64_t>(add<uint64_t>(control.claimed, launch.chunk));
    if (begin >= launch.end) break;
    for (int64_t k = begin; k < std::min(begin + launch.chunk, launch.end); ++k) {
      item.index = k;
      item.poll();
      if (!current->body(item)) write_record(launch, item);
    }
    if (program.ordered) write_partial(launch, item);
  }
  if (!program.carried.empty() && !program.ordered) write_partial(launch, item);
}

class MovingPins final : public Pins {
 public:
  explicit MovingPins(test::IntArrays& table) : table_(table) {}

  std::span<void* const> pin() override {
    addresses_.clear();
    for (std::vector<int32_t>& array : table_.values) addresses_.push_back(array.data());
    return addresses_;
  }

  void unpin() override {
    left_behind_ = std::exchange(table_.values, std::vector(table_.values));
    for (std::vector<int32_t>& array : left_behind_) std::ranges::fill(array, 0xDEAD);
    ++table_.moves;
  }

  bool harmful() const override { return table_.pins_are_harmful; }

 private:
  test::IntArrays& table_;
  std::vector<void*> addresses_;
  std::vector<std::vector<int32_t>> left_behind_;
};

}  // namespace

std::unique_ptr<HostCode> HostCode::load(const std::string&) {
  struct Code final : HostCode {
    Entry entry() const override { return run_group; }
  };
  return std::make_unique<Code>();
}

Footprint footprint_of(const Program&, std::span<const int64_t>, Range items) {
  return current->footprint(items);
}

namespace test {

void IntArrays::read(int32_t array, Kind, Run run, std::byte* to) {
  std::memcpy(to, &values.at(array).at(run.begin), run.count * sizeof(int32_t));
}

void IntArrays::write(int32_t array, Kind, std::span<const Run> runs, const std::byte* from,
                      int32_t first) {
  for (const Run run : runs) {
    for (int32_t k = run.begin; k < run.begin + run.count; ++k) {
      std::memcpy(&values[array].at(k), from + (k - first) * sizeof(int32_t), sizeof(int32_t));
      ++writes[array][k];
    }
  }
}

std::unique_ptr<Pins> IntArrays::pins(Run) { return std::make_unique<MovingPins>(*this); }

int32_t* Item::data(int use) const {
  return reinterpret_cast<int32_t* const*>(launch + 1)[2L * use];
}

void Item::store(int use, int64_t element, int32_t value) const {
  data(use)[element] = value;
  if (uint8_t* map = reinterpret_cast<uint8_t* const*>(launch + 1)[2L * use + 1]) map[element] = 1;
}

int32_t Item::load_through(abi::Handle array, int64_t element) const {
  return std::bit_cast<int32_t*>(launch->arena + at<abi::ArrayHeader>(array).data)[element];
}

void Item::store_through(abi::Handle array, int64_t element, int32_t value) const {
  const auto& header = at<abi::ArrayHeader>(array);
  std::bit_cast<int32_t*>(launch->arena + header.data)[element] = value;
  if (header.dirty != 0) std::bit_cast<uint8_t*>(launch->arena + header.dirty)[element] = 1;
}

abi::Handle Item::allocate(uint32_t handles) const {
  const uint64_t handle = add<uint64_t>(control_of(*launch).pool_top, handles);
  return handle + handles <= launch->pool_end ? handle : 0;
}

void Item::poll() const {
  if (sunda::load(control_of(*launch).pause) == 0) return;
  std::bit_cast<void (*)(uint64_t)>(launch->safepoint)(launch->safepoint_argument);
}

Stream::Stream() : arena(abi::kStatics + 1) {
  current = this;
  program.record_words = abi::kRecordHeaderWords + 1;
}

Stream::~Stream() { current = nullptr; }

void Stream::add_values(int32_t length) {
  std::vector<int32_t>& values = table.values.emplace_back(length);
  for (int32_t k = 0; k < length; ++k) values[k] = -k - 1;
  table.writes.emplace_back(length);
}

void Stream::add_array(int32_t length, Use use, const Window& reads, const Window& writes) {
  const int index = static_cast<int>(program.arrays.size());
  program.roots.emplace_back();
  program.inputs.insert(program.inputs.end(),
                        {{index, Input::Part::kData}, {index, Input::Part::kDirty}});
  program.arrays.push_back(
      {index, {.read = use != Use::kDense && use != Use::kMarked, .written = use != Use::kRead}});
  kernel.traits.dense.push_back(use == Use::kDense || use == Use::kReadAndDense);
  reads_.push_back(reads);
  writes_.push_back(writes);
  arrays.push_back({.length = length, .use = index});
  add_values(length);
}

abi::Handle Stream::add_row(int32_t length) {
  const auto header = static_cast<abi::Handle>(arena.size());
  arena.resize(header + sizeof(abi::ArrayHeader) / sizeof(int64_t));
  arrays.push_back({.length = length, .header = header});
  add_values(length);
  return header;
}

void Stream::carry_sum() { program.carried = {&sum_field_}; }

Footprint Stream::footprint(Range items) const {
  Footprint result{.work = 10};
  for (size_t k = 0; k < program.arrays.size(); ++k) {
    result.reads.push_back(program.arrays[k].access.read ? reads_[k](items) : Range{});
    result.writes.push_back(program.arrays[k].access.written ? writes_[k](items) : Range{});
  }
  return result;
}

RoundResult Stream::run_round(Device& device, Range items, bool in_place) {
  kernel.target =
      target_for(device, program, in_place ? Pinning::kStallsCollector : Pinning::kHarmful);
  if (!loaded_) loaded_ = std::make_unique<LoadedKernel>(device, program, kernel);
  ThreadWorkers workers;
  const std::vector<int64_t> inputs(program.inputs.size());
  return sunda::run_round({.program = program,
                           .loaded = *loaded_,
                           .workers = workers,
                           .table = table,
                           .items = items,
                           .footprint = footprint(items),
                           .inputs = inputs,
                           .arrays = arrays,
                           .arena = std::as_writable_bytes(std::span(arena)),
                           .record_limit = record_limit,
                           .validate = validate,
                           .timed = true});
}

}  // namespace test
}  // namespace sunda
