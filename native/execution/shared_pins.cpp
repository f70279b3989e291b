#include "execution/shared_pins.h"

#include <algorithm>
#include <utility>

#include "support/waiting.h"

namespace sunda {
namespace {

/// Some 15 microseconds of work.
constexpr int32_t kArraysPerPart = 256;

}  // namespace

SharedPins::SharedPins(ArrayTable& table, int32_t count, bool may_share)
    : table_(table), part_size_(may_share ? kArraysPerPart : count), addresses_(count) {}

bool SharedPins::await() const {
  await_value(settled_, [this](int32_t count) { return count == std::ssize(addresses_); });
  return !failed_;
}

void SharedPins::settle(int32_t count) {
  if (settled_.fetch_add(count) + count == std::ssize(addresses_)) settled_.notify_one();
}

SharedPins::Share::Share(SharedPins& whole) noexcept : whole_(whole) {
  const auto total = static_cast<int32_t>(whole.addresses_.size());
  for (int32_t begin = 0; (begin = whole.claimed_.fetch_add(whole.part_size_)) < total;) {
    const ArrayTable::Run arrays{begin, std::min(whole.part_size_, total - begin)};
    try {
      parts_.push_back({arrays, whole.table_.pins(arrays)});
      count_ += arrays.count;
    } catch (...) {
      whole.failed_ = true;
      whole.settle(arrays.count);
    }
  }
}

SharedPins::Share::~Share() {
  unpin();
  // Each part has a frame of local references inside the one before.
  while (!empty()) parts_.pop_back();
}

void SharedPins::Share::pin() {
  for (const auto& [arrays, pins] : parts_) {
    std::ranges::copy(pins->pin(), whole_.addresses_.begin() + arrays.begin);
  }
  is_pinned_ = true;
  whole_.settle(count_);
}

void SharedPins::Share::unpin() {
  if (!std::exchange(is_pinned_, false)) return;
  for (const Part& part : parts_) part.pins->unpin();
  whole_.settle(-count_);
}

}  // namespace sunda
