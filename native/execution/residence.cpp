#include "execution/residence.h"

#include <array>
#include <utility>

#include "execution/transfers.h"
#include "support/refusal.h"
#include "support/waiting.h"

namespace sunda {

/// Moves a part of the block in pieces. The workers copy one while the device moves the other.
class Residence::Mover {
 public:
  Mover(const Residence& residence, Range bytes, ArrayTable& table, Workers& workers)
      : residence_(residence),
        bytes_(bytes),
        piece_bytes_(std::min(bytes.size(),
                              static_cast<int64_t>(4 * residence.device_.traits().piece_bytes))),
        pieces_(divide_up(bytes.size(), piece_bytes_)),
        table_(table),
        workers_(workers),
        staging_{residence.device_.staging().take(piece_bytes_),
                 residence.device_.staging().take(piece_bytes_)},
        queue_(residence.device_.queue()) {}

  void upload() {
    for (int64_t k = 0; k < pieces_; ++k) {
      if (k >= 2) await(k);
      for_each_run(k, [&](int32_t array, Kind kind, ArrayTable::Run run, std::byte* staged) {
        table_.read(array, kind, run, staged);
      });
      queue_->upload(on_device(k), staging_[k % 2].get(), piece(k).size());
      marks_[k % 2] = queue_->mark(false);
    }
    await(pieces_ - 1);
  }

  void download() {
    request(0);
    for (int64_t k = 0; k < pieces_; ++k) {
      if (k + 1 < pieces_) request(k + 1);
      await(k);
      for_each_run(k, [&](int32_t array, Kind kind, ArrayTable::Run run, std::byte* staged) {
        if (residence_.places_[array].is_written)
          table_.write(array, kind, {&run, 1}, staged, run.begin);
      });
    }
  }

 private:
  Range piece(int64_t k) const {
    return intersection(bytes_,
                        {bytes_.begin + k * piece_bytes_, bytes_.begin + (k + 1) * piece_bytes_});
  }
  std::byte* on_device(int64_t k) const { return residence_.memory_.get() + piece(k).begin; }

  void request(int64_t k) {
    queue_->download(staging_[k % 2].get(), on_device(k), piece(k).size());
    marks_[k % 2] = queue_->mark(false);
  }

  void await(int64_t k) { queue_->wait_for(marks_[k % 2]); }

  /// Visits, on all the workers, the parts of arrays that lie in piece k.
  template <class Visit>
  void for_each_run(int64_t k, const Visit& visit) {
    const std::vector<Place>& places = residence_.places_;
    const Range whole = piece(k);
    workers_.for_each(whole.size(), kTaskBytes, [&](int64_t from, int64_t to) {
      const Range part{whole.begin + from, whole.begin + to};
      auto place = std::ranges::upper_bound(places, part.begin, {},
                                            [](const Place& p) { return p.bytes.end; });
      for (; place != places.end() && place->bytes.begin < part.end; ++place) {
        const Range bytes = intersection(part, place->bytes);
        const int size = size_of(place->kind);
        visit(static_cast<int32_t>(place - places.begin()), place->kind,
              {static_cast<int32_t>((bytes.begin - place->bytes.begin) / size),
               static_cast<int32_t>(bytes.size() / size)},
              staging_[k % 2].get() + (bytes.begin - whole.begin));
      }
    });
  }

  const Residence& residence_;
  const Range bytes_;
  const int64_t piece_bytes_, pieces_;
  ArrayTable& table_;
  Workers& workers_;
  std::array<Block, 2> staging_;
  std::array<Queue::Mark, 2> marks_{};
  /// Last, so that the device has stopped before the staging memory is given back.
  Device::QueueLease queue_;
};

Residence::Residence(Device& device, std::span<const Array> arrays) : device_(device) {
  Partition parts;
  for (const auto& [kind, length] : arrays) {
    const int64_t bytes = int64_t{length} * size_of(kind), begin = parts.add(bytes);
    places_.push_back({kind, {begin, begin + bytes}});
  }
  memory_ = device.memory().take(parts.size());
}

int64_t Residence::send(ArrayTable& table, Workers& workers) {
  if (is_current_) return 0;
  const Range all{0, places_.back().bytes.end};
  Mover(*this, all, table, workers).upload();
  is_current_ = true;
  return all.size();
}

int64_t Residence::fetch(ArrayTable& table, Workers& workers) {
  if (is_lost_) throw Refusal("a kernel failed while it was writing to them");
  is_current_ = false;
  if (unfetched_.empty()) return 0;
  Mover(*this, unfetched_, table, workers).download();
  for (Place& place : places_) place.is_written = false;
  return std::exchange(unfetched_, {}).size();
}

void Residence::note_writes(std::span<const int32_t> arrays, bool failed) {
  if (failed) {
    is_lost_ |=
        std::ranges::any_of(arrays, [&](int32_t array) { return places_[array].is_written; });
    is_current_ &= arrays.empty();
    return;
  }
  for (const int32_t array : arrays) {
    places_[array].is_written = true;
    unfetched_ = hull(unfetched_, places_[array].bytes);
  }
}

}  // namespace sunda
