#pragma once
#include <atomic>
#include <mutex>

#include "compiler/translate.h"

namespace sunda {

/// The `Profile` that all of a site's programs add to. Thread-safe.
class SiteProfile {
 public:
  struct Snapshot {
    Profile profile;
    int version = 0;
  };

  /// Past these limits exits teach nothing, so that a site is not compiled without end.
  static constexpr size_t kMostReceivers = 64;
  static constexpr int kMostVersions = 24;

  Snapshot snapshot();
  /// It differs from a snapshot's once the profile has grown.
  int version() const { return version_; }

  void add_receiver(Position position, const Class& klass);
  void add_failed_hoist(Position position);
  void add_frequent_throw(Position position);

 private:
  bool is_closed() const { return version_ == kMostVersions && is_seen_; }
  void grew();

  std::mutex mutex_;
  Profile profile_;
  std::atomic<int> version_ = 0;
  /// A snapshot has this version. Until one does, all that is learnt counts as one step.
  bool is_seen_ = false;
};

}  // namespace sunda
