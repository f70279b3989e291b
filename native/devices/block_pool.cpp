#include "devices/block_pool.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "support/refusal.h"

namespace sunda {
namespace {

/// Rounds up by at most an eighth, so that requests of about the same size share blocks.
size_t size_class(size_t bytes) {
  const size_t step = std::max<size_t>(std::bit_floor(bytes) / 8, 4096);
  return std::max((bytes + step - 1) / step * step, step);
}

}  // namespace

void BlockReturner::operator()(std::byte* address) const { pool->give_back(address, bytes); }

BlockPool::BlockPool(Source source, size_t limit, size_t idle_limit)
    : source_(std::move(source)), limit_(limit), idle_limit_(idle_limit) {}

BlockPool::~BlockPool() { free_idle(0); }

Block BlockPool::take(size_t bytes) {
  const std::lock_guard lock(mutex_);
  std::byte* address = nullptr;
  size_t size = size_class(bytes);
  const auto idle = idle_.lower_bound(bytes);
  if (idle != idle_.end() && idle->first <= size + size / 2) {
    std::tie(size, address) = *idle;
    idle_.erase(idle);
    idle_bytes_ -= size;
  } else if (const size_t room = limit_ - used_bytes_; bytes <= room) {
    size = std::min(size, room);
    free_idle(room - size);
    address = source_.allocate(size);
    if (address == nullptr) {
      free_idle(0);
      size = std::max<size_t>(bytes, 1);
      address = source_.allocate(size);
    }
  }
  if (address == nullptr) {
    throw Refusal(fmt::format("the device has no room for {} more bytes", bytes));
  }
  used_bytes_ += size;
  return Block(address, {this, size});
}

size_t BlockPool::available() const { return limit_ - used_bytes_; }

void BlockPool::give_back(std::byte* address, size_t bytes) {
  const std::lock_guard lock(mutex_);
  used_bytes_ -= bytes;
  idle_.emplace(bytes, address);
  idle_bytes_ += bytes;
  free_idle(idle_limit_);
}

void BlockPool::free_idle(size_t keep) {
  while (idle_bytes_ > keep) {
    const auto largest = std::prev(idle_.end());
    source_.free(largest->second, largest->first);
    idle_bytes_ -= largest->first;
    idle_.erase(largest);
  }
}

}  // namespace sunda
