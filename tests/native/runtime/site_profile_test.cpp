#include "runtime/site_profile.h"

#include <gtest/gtest.h>

namespace sunda {
namespace {

TEST(SiteProfile, OnlyNewsOutdatesASnapshot) {
  SiteProfile profile;
  const int first = profile.snapshot().version;
  profile.add_failed_hoist({.pc = 3});
  EXPECT_NE(profile.version(), first);

  const SiteProfile::Snapshot second = profile.snapshot();
  EXPECT_TRUE(second.profile.failed_hoists.contains({.pc = 3}));
  profile.add_failed_hoist({.pc = 3});
  EXPECT_EQ(profile.version(), second.version);
}

TEST(SiteProfile, OneRoundsLessonsAreOneVersion) {
  SiteProfile profile;
  const int first = profile.snapshot().version;
  for (int pc = 0; pc < 100; ++pc) profile.add_failed_hoist({.pc = pc});
  EXPECT_EQ(profile.version(), first + 1);
  EXPECT_EQ(profile.snapshot().profile.failed_hoists.size(), 100);
}

TEST(SiteProfile, StopsGrowingAtItsLimit) {
  SiteProfile profile;
  for (int pc = 0; pc < 100; ++pc) {
    profile.snapshot();
    profile.add_failed_hoist({.pc = pc});
  }
  EXPECT_EQ(profile.version(), SiteProfile::kMostVersions);
  EXPECT_EQ(profile.snapshot().profile.failed_hoists.size(), SiteProfile::kMostVersions);
}

}  // namespace
}  // namespace sunda
