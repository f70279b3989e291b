#include "execution/commit.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace sunda {

/// Hands runs of one part to the table, many at a time.
class Commit::Writer {
 public:
  Writer(const Commit& commit, const Part& part)
      : round_(commit.transfers_.round),
        part_(part),
        from_(commit.download_.at(commit.plan_.arrays[part.array].bytes_of(part.elements).begin)) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() { flush(); }

  void write(Range elements) {
    if (elements.empty()) return;
    if (count_ == runs_.size()) flush();
    runs_[count_++] = {static_cast<int32_t>(elements.begin), static_cast<int32_t>(elements.size())};
  }

 private:
  void flush() {
    round_.table.write(part_.array, round_.arrays[part_.array].kind, {runs_.data(), count_}, from_,
                       static_cast<int32_t>(part_.elements.begin));
    count_ = 0;
  }

  const Round& round_;
  const Part& part_;
  const std::byte* from_;
  std::array<ArrayTable::Run, 64> runs_;
  size_t count_ = 0;
};

void Commit::request(const MemoryPlan& plan, int k, Download& download) {
  if (plan.slices.size() == 1) download.add(plan.maps);
  for (const int32_t array : plan.written) {
    const Placement& placement = plan.arrays[array];
    const Range marked = plan.marked(k, array);
    if (plan.slices.size() > 1)
      download.add({placement.map + marked.begin, placement.map + marked.end});
    download.add(placement.bytes_of(hull(marked, plan.dense(plan.slices[k].items, array))));
  }
}

Commit::Commit(const Transfers& transfers, int k, const Download& download, Range ran,
               std::span<const int64_t> records)
    : transfers_(transfers), plan_(transfers.plan), download_(download) {
  for (const int32_t array : plan_.written) {
    add(array, plan_.dense(ran, array), true);
    add(array, plan_.marked(k, array), false);
  }
  if (std::ranges::any_of(parts_, &Part::dense)) {
    static_assert(offsetof(abi::RecordHeader, item) == 0);
    for (size_t word = 0; word < records.size(); word += transfers.round.program.record_words) {
      exited_.push_back(records[word]);
    }
    std::ranges::sort(exited_);
  }
  const auto bytes_of = [this](const Part& part) {
    return plan_.arrays[part.array].bytes_of(part.elements).size();
  };
  make_tasks(batch_, parts_, bytes_of,
             [this](const Part& part) { part.dense ? write_dense(part) : write_marked(part); });
}

void Commit::add(int32_t array, Range elements, bool dense) {
  const int64_t step = kTaskBytes / plan_.arrays[array].element_bytes;
  for (int64_t begin = elements.begin; begin < elements.end; begin += step) {
    parts_.push_back({{begin, std::min(begin + step, elements.end)}, array, dense});
  }
}

void Commit::write_dense(const Part& part) const {
  const int64_t first_item =
      plan_.items.begin + (part.elements.begin - plan_.arrays[part.array].dense.begin);
  Writer writer(*this, part);
  int64_t begin = part.elements.begin;
  for (auto item = std::ranges::lower_bound(exited_, first_item);
       item != exited_.end() && *item - first_item < part.elements.size(); ++item) {
    const int64_t skipped = part.elements.begin + (*item - first_item);
    writer.write({begin, skipped});
    begin = skipped + 1;
  }
  writer.write({begin, part.elements.end});
}

void Commit::write_marked(const Part& part) const {
  const std::byte* marks = download_.at(plan_.arrays[part.array].map + part.elements.begin);
  const int64_t size = part.elements.size();
  const auto find = [&](int64_t from, int mark) -> int64_t {
    const void* found = std::memchr(marks + from, mark, size - from);
    return found == nullptr ? size : static_cast<const std::byte*>(found) - marks;
  };
  Writer writer(*this, part);
  for (int64_t begin = find(0, 1), end = 0; begin < size; begin = find(end, 1)) {
    end = find(begin, 0);
    writer.write({part.elements.begin + begin, part.elements.begin + end});
  }
}

}  // namespace sunda
