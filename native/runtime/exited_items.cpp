#include "runtime/exited_items.h"

#include <algorithm>
#include <cstring>

namespace sunda {

abi::RecordHeader header_of(Record record) {
  abi::RecordHeader header{};
  std::memcpy(&header, record.data(), sizeof header);
  return header;
}

ExitedItems::ExitedItems(std::span<const int64_t> words, int record_words) {
  for (size_t at = 0; at < words.size(); at += record_words) {
    records_.push_back(words.subspan(at, record_words));
  }
  const auto item_of = [](Record record) { return header_of(record).item; };
  std::ranges::sort(records_, {},
                    [&](Record record) { return std::pair(item_of(record), record.data()); });
  for (size_t end = 1; end <= records_.size(); ++end) {
    if (end == records_.size() || item_of(records_[end]) != item_of(records_[end - 1])) {
      starts_.push_back(end);
    }
  }
}

}  // namespace sunda
