#include "runtime/test_settings.h"

#include <gtest/gtest.h>

#include "support/refusal.h"

namespace sunda {
namespace {

TEST(TestSettings, SetsFlagsNumbersAndText) {
  Settings::Test test;
  apply_test_setting(test, "sunda.test.forceExits", "true");
  apply_test_setting(test, "sunda.test.poolBytes", "8589934592");
  apply_test_setting(test, "sunda.test.fault", "launch:2+");
  EXPECT_TRUE(test.force_exits);
  EXPECT_EQ(test.pool_bytes, uint64_t{1} << 33);
  EXPECT_EQ(test.fault, "launch:2+");
}

TEST(TestSettings, RefusesWhatWouldSilentlyTestNothing) {
  Settings::Test test;
  EXPECT_THROW(apply_test_setting(test, "sunda.test.forceExit", "true"), Refusal);
  EXPECT_THROW(apply_test_setting(test, "sunda.test.forceExits", "yes"), Refusal);
  for (const char* value : {"", "0", "-1", "1k", "4294967296"}) {
    EXPECT_THROW(apply_test_setting(test, "sunda.test.records", value), Refusal) << value;
  }
}

}  // namespace
}  // namespace sunda
