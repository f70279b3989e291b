#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "device_code/abi.h"

namespace sunda {

/// The words of one record, in memory that belongs to someone else.
using Record = std::span<const int64_t>;

abi::RecordHeader header_of(Record record);

/// A round's records, grouped by item, in the order of the items.
class ExitedItems {
 public:
  ExitedItems() = default;
  /// `words` holds records in the order that they were written, and must outlive this.
  ExitedItems(std::span<const int64_t> words, int record_words);

  size_t size() const { return starts_.size() - 1; }
  /// One item's records, innermost first. The first says why it left, and the last has its lane.
  std::span<const Record> operator[](size_t index) const {
    return std::span(records_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
  }

 private:
  std::vector<Record> records_;
  std::vector<size_t> starts_ = {0};
};

}  // namespace sunda
