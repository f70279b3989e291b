#include <gtest/gtest.h>

#include <cstdlib>

#include "devices/device.h"
#include "devices/faults.h"
#include "support/refusal.h"

namespace sunda {

std::unique_ptr<HostCode> HostCode::load(const std::string&) { throw Refusal("no kernels here"); }

namespace {

class Pool : public testing::Test {
 protected:
  BlockPool::Source source() {
    return {[this](size_t bytes) -> std::byte* {
              if (held + bytes > capacity) return nullptr;
              held += bytes;
              return static_cast<std::byte*>(std::malloc(bytes));
            },
            [this](std::byte* address, size_t bytes) {
              held -= bytes;
              std::free(address);
            }};
  }

  size_t held = 0, capacity = SIZE_MAX;
};

TEST_F(Pool, ReusesABlockOfAboutTheSameSize) {
  BlockPool pool(source(), SIZE_MAX, SIZE_MAX);
  const std::byte* first = nullptr;
  {
    const auto block = pool.take(100'000);
    first = block.get();
  }
  EXPECT_EQ(pool.take(99'000).get(), first);
  EXPECT_LT(held, 100'000 * 9 / 8);
}

TEST_F(Pool, KeepsToItsLimitByFreeingIdleBlocks) {
  BlockPool pool(source(), 1'000'000, SIZE_MAX);
  pool.take(300'000);
  const Block large = pool.take(999'999);
  EXPECT_LE(held, 1'000'000);
  EXPECT_THROW(pool.take(2), Refusal);
}

TEST_F(Pool, FreesIdleBlocksWhenTheSourceRunsOut) {
  capacity = 1'000'000;
  BlockPool pool(source(), SIZE_MAX, SIZE_MAX);
  pool.take(300'000);
  EXPECT_NE(pool.take(999'999), nullptr);
}

TEST(Faults, FailTheNthCallOnce) {
  Faults faults("upload:2");
  faults.check("upload");
  faults.check("launch");
  EXPECT_THROW(faults.check("upload"), Refusal);
  EXPECT_NO_THROW(faults.check("upload"));
}

TEST(Faults, ALostDeviceFailsEveryLaterCall) {
  Faults faults("launch+");
  faults.check("wait");
  EXPECT_THROW(faults.check("launch"), Refusal);
  EXPECT_THROW(faults.check("wait"), Refusal);
}

TEST(Faults, RejectBadSettings) {
  for (const char* setting : {"lunch", "launch:", "launch:0", "launch:2x", "+"}) {
    EXPECT_THROW(Faults{setting}, Refusal) << setting;
  }
}

TEST(Devices, BadNamesAreRefused) {
  for (const char* name : {"", "gpu", "cuda:", "cuda:-1", "cuda:1x", "cuda:9999"}) {
    EXPECT_THROW(open_device(name), Refusal) << name;
  }
}

TEST(Devices, EachListedDeviceOpensOrSaysWhyNot) {
  const std::vector<DeviceListing> listings = list_devices();
  ASSERT_GE(listings.size(), 3);
  for (const DeviceListing& listing : listings) {
    EXPECT_NE(listing.description, "");
    if (listing.available)
      EXPECT_EQ(open_device(listing.name)->traits().description, listing.description);
  }
}

}  // namespace
}  // namespace sunda
