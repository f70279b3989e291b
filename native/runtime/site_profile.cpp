#include "runtime/site_profile.h"

#include <algorithm>

namespace sunda {

SiteProfile::Snapshot SiteProfile::snapshot() {
  const std::lock_guard lock(mutex_);
  is_seen_ = true;
  return {profile_, version_};
}

void SiteProfile::add_receiver(Position position, const Class& klass) {
  const std::lock_guard lock(mutex_);
  if (is_closed()) return;
  std::vector<const Class*>& known = profile_.receivers[position];
  if (known.size() == kMostReceivers || std::ranges::count(known, &klass) != 0) return;
  known.push_back(&klass);
  grew();
}

void SiteProfile::add_failed_hoist(Position position) {
  const std::lock_guard lock(mutex_);
  if (!is_closed() && profile_.failed_hoists.insert(position).second) grew();
}

void SiteProfile::add_frequent_throw(Position position) {
  const std::lock_guard lock(mutex_);
  if (!is_closed() && profile_.frequent_throws.insert(position).second) grew();
}

void SiteProfile::grew() {
  if (is_seen_) ++version_;
  is_seen_ = false;
}

}  // namespace sunda
