#include "runtime/kernel_set.h"

#include <gtest/gtest.h>

#include <latch>
#include <thread>
#include <utility>

namespace sunda {
namespace {

/// Here a kernel is just the proofs that it was generated with.
class KernelSetTest : public testing::Test {
 protected:
  static std::unique_ptr<Proofs> load(const Proofs& kernel) {
    return std::make_unique<Proofs>(kernel);
  }

  const Proofs& make(const Proofs& proofs) {
    const auto generate = [&](const Proofs& assumed) {
      ++generated;
      return assumed;
    };
    return kernels.find_or_make(proofs, generate, load);
  }

  KernelSet<Proofs> kernels;
  int generated = 0;
};

TEST_F(KernelSetTest, AKernelServesLaunchesWithMoreProofs) {
  EXPECT_EQ(kernels.find({{1, 0}}), nullptr);
  const Proofs& kernel = make({{1, 0}});
  EXPECT_EQ(kernels.find({{3, 1}}), &kernel);
  EXPECT_EQ(&make({{1, 1}}), &kernel);
  EXPECT_EQ(kernels.find({{2, 1}}), nullptr);
  EXPECT_EQ(generated, 1);
}

TEST_F(KernelSetTest, ANewKernelAssumesOnlyWhatAllLaunchesProved) {
  const Proofs& first = make({{1, 1, 0}});
  EXPECT_EQ(make({{1, 0, 1}}), (Proofs{{1, 0, 0}}));
  EXPECT_NE(kernels.find({{1, 0, 0}}), nullptr);
  EXPECT_EQ(kernels.find({{1, 1, 1}}), &first);
}

TEST_F(KernelSetTest, RemembersARefusalToGenerateButKeepsItsKernels) {
  const Proofs& kernel = make({{1}});
  const auto refuse = [](const Proofs&) -> Proofs { throw Refusal("too large"); };
  EXPECT_THROW(kernels.find_or_make({{0}}, refuse, load), Refusal);
  EXPECT_THROW(make({{0}}), Refusal);
  EXPECT_EQ(generated, 1);
  EXPECT_EQ(kernels.find({{1}}), &kernel);
}

TEST_F(KernelSetTest, TriesAgainAfterADeviceFailedToLoad) {
  const auto fail = [](const Proofs&) -> std::unique_ptr<Proofs> { throw Refusal("lost"); };
  EXPECT_THROW(kernels.find_or_make({{1}}, std::identity(), fail), Refusal);
  EXPECT_EQ(make({{1}}), Proofs{{1}});
}

TEST_F(KernelSetTest, GivesUpOnASlowCompilerButKeepsItsKernel) {
  const auto usual =
      std::exchange(mutable_settings().compile_timeout, std::chrono::milliseconds(1));
  std::latch released(1);
  const auto slowly = [&](const Proofs& assumed) {
    ++generated;
    released.wait();
    return assumed;
  };
  EXPECT_THROW(kernels.find_or_make({{1}}, slowly, load), Refusal);
  mutable_settings().compile_timeout = usual;
  // The time is up for later callers too.
  EXPECT_THROW(kernels.find_or_make({{1}}, slowly, load), Refusal);
  released.count_down();
  while (kernels.find({{1}}) == nullptr) std::this_thread::yield();
  EXPECT_EQ(make({{1}}), Proofs{{1}});
  EXPECT_EQ(generated, 1);
}

}  // namespace
}  // namespace sunda
