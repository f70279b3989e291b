#include "execution/uploader.h"

#include <cstring>

namespace sunda {
namespace {

constexpr size_t kRingPieces = 6;

}  // namespace

Uploader::Uploader(const Transfers& transfers)
    : transfers_(transfers),
      plan_(transfers.plan),
      piece_bytes_(static_cast<int64_t>(transfers.round.loaded.device.traits().piece_bytes)),
      controls_(plan_.slices.size() * Partition::kAlignment),
      planned_(plan_.arrays.size()) {
  const abi::Control control = initial_control(transfers.round, plan_.shape);
  for (size_t offset = 0; offset < controls_.size(); offset += Partition::kAlignment) {
    std::memcpy(&controls_[offset], &control, sizeof control);
  }
}

bool Uploader::advance(Queue& queue) {
  const bool sent = send(queue);
  return fill(queue) || sent;
}

void Uploader::stop() {
  for (const Piece& piece : pieces_) transfers_.tasks.finish(piece.filling);
}

void Uploader::plan_slice(int k) {
  // A piece of its own, even if it stays empty, gives the slice its mark.
  pieces_.emplace_back();
  if (k == 0)
    add({{plan_.controls, plan_.controls + std::ssize(controls_)}, -1, controls_.data()}, 0);
  for (const int32_t array : plan_.read) plan_array(k, array);
  if (k == 0) {
    const std::span<const std::byte> arena = transfers_.round.arena;
    const int64_t data_end = plan_.read.empty() ? plan_.controls + std::ssize(controls_)
                                                : plan_.end_of(plan_.read.back());
    add({{plan_.arena, plan_.arena + std::ssize(arena)}, -1, arena.data()}, plan_.arena - data_end);
  }
  pieces_.back().ends_slice = true;
}

void Uploader::plan_array(int k, int32_t array) {
  const Placement& placement = plan_.arrays[array];
  // What the slice writes goes now if it goes at all. Later it would land on top of the writes.
  const Range writes = hull(plan_.marked(k, array), plan_.dense(plan_.slices[k].items, array));
  const Range needed = hull(plan_.reads(k, array), intersection(writes, placement.reads));
  const Range before = planned_[array], after = hull(before, needed);
  planned_[array] = after;
  const auto add_elements = [&](Range elements) {
    const bool first = elements.begin == placement.window().begin;
    add({placement.bytes_of(elements), array}, first ? placement.padding : 0);
  };
  if (before.empty()) return add_elements(after);
  add_elements({after.begin, before.begin});
  add_elements({before.end, after.end});
}

/// `padding` bytes before the copy may be overwritten, so that it can join the last piece.
void Uploader::add(Copy copy, int64_t padding) {
  while (!copy.bytes.empty()) {
    const int64_t size = std::min({copy.bytes.size(), kTaskBytes, piece_bytes_});
    const Range bytes{copy.bytes.begin, copy.bytes.begin + size};
    const Range last = pieces_.back().bytes;
    const bool joins = bytes.begin >= last.end && bytes.begin - padding <= last.end &&
                       bytes.end - last.begin <= piece_bytes_;
    Piece& piece = joins || last.empty() ? pieces_.back() : pieces_.emplace_back();
    piece.bytes = hull(piece.bytes, bytes);
    piece.copies.push_back({bytes, copy.array, copy.host});
    copy.bytes.begin = bytes.end;
    if (copy.host != nullptr) copy.host += size;
    padding = 0;
  }
}

bool Uploader::fill(Queue& queue) {
  if (started_pieces_ == pieces_.size()) {
    if (planned_slices_ == std::ssize(plan_.slices)) return false;
    plan_slice(planned_slices_++);
  }
  if (started_pieces_ == kRingPieces) {
    if (sent_pieces_ == 0 || !queue.reached(pieces_.front().sent)) return false;
    pieces_.pop_front();
    --sent_pieces_;
    --started_pieces_;
  }
  start_filling(pieces_[started_pieces_++]);
  return true;
}

void Uploader::start_filling(Piece& piece) {
  if (piece.bytes.empty()) return;
  std::byte* staging = transfers_.memory + piece.bytes.begin;
  if (!transfers_.direct()) {
    piece.staging = transfers_.round.loaded.device.staging().take(piece.bytes.size());
    staging = piece.staging.get();
  }
  const auto bytes_of = [](const Copy& copy) { return copy.bytes.size(); };
  make_tasks(piece.filling, piece.copies, bytes_of, [this, &piece, staging](const Copy& copy) {
    std::byte* to = staging + (copy.bytes.begin - piece.bytes.begin);
    if (copy.host != nullptr) {
      std::memcpy(to, copy.host, copy.bytes.size());
      return;
    }
    const Placement& array = plan_.arrays[copy.array];
    const ArrayTable::Run run{
        static_cast<int32_t>((copy.bytes.begin - array.data) / array.element_bytes),
        static_cast<int32_t>(copy.bytes.size() / array.element_bytes)};
    transfers_.round.table.read(copy.array, transfers_.round.arrays[copy.array].kind, run, to);
  });
  transfers_.tasks.push(piece.filling);
}

bool Uploader::send(Queue& queue) {
  if (sent_pieces_ == started_pieces_ || !pieces_[sent_pieces_].filling.done()) return false;
  Piece& piece = pieces_[sent_pieces_++];
  if (piece.staging)
    queue.upload(transfers_.memory + piece.bytes.begin, piece.staging.get(), piece.bytes.size());
  transfers_.costs.uploaded_bytes += piece.bytes.size();
  // A round's only slice runs in this same queue, so a small one needs no marks.
  const bool alone = plan_.slices.size() == 1 && pieces_.size() == 1;
  if (!alone) piece.sent = queue.mark(false);
  if (piece.ends_slice) sent_.push_back(piece.sent);
  return true;
}

}  // namespace sunda
