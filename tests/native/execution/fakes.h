// Stand-ins for the JVM and the compiler, so that rounds can run hand-written kernels.
#pragma once
#include <atomic>
#include <functional>
#include <thread>
#include <vector>

#include "execution/round.h"

namespace sunda::test {

class ThreadWorkers final : public Workers {
 public:
  int size() const override { return 3; }

  void run(int threads, const std::function<void(int)>& body) override {
    std::vector<std::jthread> helpers;
    for (int k = 1; k < std::min(threads, size()); ++k) helpers.emplace_back(body, k);
    body(0);
  }
};

/// Arrays of ints. They move whenever they are unpinned, and count the writes to each element.
class IntArrays final : public ArrayTable {
 public:
  void read(int32_t array, Kind kind, Run run, std::byte* to) override;
  void write(int32_t array, Kind kind, std::span<const Run> runs, const std::byte* from,
             int32_t first) override;
  std::unique_ptr<Pins> pins(Run arrays) override;

  std::vector<std::vector<int32_t>> values;
  std::vector<std::vector<uint8_t>> writes;
  std::atomic<int> moves = 0;
  bool pins_are_harmful = false;
};

/// What an item of a hand-written kernel can do.
class Item {
 public:
  int64_t index = 0;
  /// The carried value.
  int64_t sum = 0;
  const abi::Launch* launch = nullptr;

  int32_t load(int use, int64_t element) const { return data(use)[element]; }
  void store(int use, int64_t element, int32_t value) const;
  void store_through(abi::Handle array, int64_t element, int32_t value) const;
  int32_t load_through(abi::Handle array, int64_t element) const;
  /// Null if the pool is exhausted.
  abi::Handle allocate(uint32_t handles) const;
  void poll() const;

  template <class T>
  T& at(abi::Handle handle) const {
    return *std::bit_cast<T*>(launch->arena + uint64_t{handle} * abi::kHandleBytes);
  }

 private:
  int32_t* data(int use) const;
};

/// One stream: its program, its data and its kernel. Only one may be running at a time.
class Stream {
 public:
  enum class Use : uint8_t { kRead, kDense, kMarked, kReadAndDense, kReadAndMarked };
  using Window = std::function<Range(Range items)>;
  static Range same(Range items) { return items; }

  Stream();
  ~Stream();

  /// Adds an array that the kernel reaches through a root. Element k starts as -k - 1.
  void add_array(int32_t length, Use use, const Window& reads = same, const Window& writes = same);
  /// Adds one that it reaches through a header, and returns the handle.
  abi::Handle add_row(int32_t length);
  void carry_sum();

  RoundResult run_round(Device& device, Range items, bool in_place = false);
  Footprint footprint(Range items) const;

  /// False makes the item exit.
  std::function<bool(Item&)> body;
  Program program;
  Kernel kernel;
  IntArrays table;
  std::vector<OutsideArray> arrays;
  std::vector<int64_t> arena;
  uint32_t record_limit = 1 << 16;
  Validation validate;

 private:
  void add_values(int32_t length);

  std::vector<Window> reads_, writes_;
  std::unique_ptr<LoadedKernel> loaded_;
  Field sum_field_{.kind = Kind::kLong};
};

}  // namespace sunda::test
