// Runs the shared body on the host, with a thread for each lane, against the kernel as it was.
#include "codegen/sharing/sharing.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <algorithm>
#include <array>
#include <barrier>
#include <numeric>
#include <thread>
#include <vector>

#include "codegen/machine.h"
#include "codegen/optimise.h"
#include "codegen/text_lowering.h"
#include "device_code/abi.h"

namespace sunda::codegen {
namespace {

constexpr int kLanes = 4;
constexpr int kRowLength = 50;

thread_local int32_t own_lane = 0;
std::barrier all_lanes(kLanes);

int32_t lane() { return own_lane; }
void synchronise() { all_lanes.arrive_and_wait(); }

uint64_t broadcast(uint64_t value) {
  static uint64_t slot = 0;
  if (own_lane == 0) slot = value;
  synchronise();
  value = slot;
  synchronise();
  return value;
}

int32_t any_lane(int32_t own) {
  static std::array<int32_t, kLanes> votes{};
  votes[own_lane] = own;
  synchronise();
  const int32_t any = std::ranges::max(votes);
  synchronise();
  return any;
}

/// Items are claimed one by one from the counter at `%memory`. Item `%i` has a loop over `%j`, up
/// to `%n`, which leaves a value `%out` to store at `%row[%j]`. `%other` is some row too.
std::string kernel_with(std::string_view loop_body, std::string_view after = "") {
  return fmt::format(R"(
      define void @sunda_kernel(ptr %launch) {{
        %control = load i64, ptr %launch
        %counter = inttoptr i64 %control to ptr
        br label %claim
      claim:
        %i = atomicrmw add ptr %counter, i32 1 monotonic
        %more = icmp slt i32 %i, 3
        br i1 %more, label %run, label %done
      run:
        call void @sunda_item(i64 %control, i32 %i)
        br label %claim
      done:
        ret void
      }}
      define internal void @sunda_item(i64 %control, i32 %i) alwaysinline {{
      entry:
        %memory = inttoptr i64 %control to ptr
        %length = getelementptr i32, ptr %memory, i64 1
        %n = load i32, ptr %length
        %distance = getelementptr i32, ptr %memory, i64 2
        %shift = load i32, ptr %distance
        %rows = getelementptr i32, ptr %memory, i64 {0}
        %row = getelementptr [{0} x i32], ptr %rows, i32 %i
        %other = getelementptr i32, ptr %row, i32 %shift
        %first = load i32, ptr %row
        %bumped = add i32 %first, 1000
        store i32 %bumped, ptr %row
        br label %test
      test:
        %j = phi i32 [0, %entry], [%next, %latch]
        %sum = phi i32 [0, %entry], [%new_sum, %latch]
        %again = icmp slt i32 %j, %n
        br i1 %again, label %body, label %end
      body:
        %own = getelementptr inbounds i32, ptr %row, i32 %j
        %old = load i32, ptr %own
        %new_sum = add i32 %sum, %old
        {1}
        br label %latch
      latch:
        store i32 %out, ptr %own
        %next = add nsw i32 %j, 1
        br label %test
      end:
        {2}
        ret void
      }}
      !0 = !{{!"branch_weights", i32 2000, i32 1}})",
                     kRowLength, loop_body, after);
}

/// Defines the group's functions as calls to this file's.
std::string threads_as_lanes() {
  return fmt::format(R"(
      define i32 @thread.sunda_lane() {{
        %lane = call i32 inttoptr (i64 {} to ptr)()
        ret i32 %lane
      }}
      define i32 @thread.sunda_lanes() {{
        ret i32 {}
      }}
      define i64 @thread.sunda_broadcast(i64 %own) {{
        %first = call i64 inttoptr (i64 {} to ptr)(i64 %own)
        ret i64 %first
      }}
      define i1 @thread.sunda_any_lane(i1 %own) {{
        %vote = zext i1 %own to i32
        %votes = call i32 inttoptr (i64 {} to ptr)(i32 %vote)
        %any = trunc i32 %votes to i1
        ret i1 %any
      }}
      define void @thread.sunda_synchronise() {{
        call void inttoptr (i64 {} to ptr)()
        ret void
      }})",
                     reinterpret_cast<uintptr_t>(lane), kLanes,
                     reinterpret_cast<uintptr_t>(broadcast), reinterpret_cast<uintptr_t>(any_lane),
                     reinterpret_cast<uintptr_t>(synchronise));
}

std::unique_ptr<HostCode> load_shared(const std::string& text) {
  const auto lowering = [&](llvm::Module& module) {
    text_lowering(text + threads_as_lanes())(module);
    mark_items(module);
    simplify(module, *create_machine(processor_for({})));
    EXPECT_TRUE(add_shared_form(*module.getFunction(abi::kKernelName), kLanes));
    for (const std::string name :
         {"sunda_lane", "sunda_lanes", "sunda_broadcast", "sunda_synchronise", "sunda_any_lane"}) {
      if (llvm::Function* declared = module.getFunction(name))
        declared->replaceAllUsesWith(module.getFunction("thread." + name));
    }
  };
  return HostCode::load(compile(lowering, {}, 0).value().bytes);
}

std::vector<int32_t> run(const HostCode& code, int threads, int length, int shift) {
  std::vector<int32_t> memory(size_t{8} * kRowLength);
  std::iota(memory.begin(), memory.end(), 0);
  memory[1] = length;
  memory[2] = shift;
  const abi::Launch launch{.begin = reinterpret_cast<int64_t>(memory.data()), .chunk = 1};
  std::vector<std::jthread> lanes;
  lanes.reserve(threads);
  for (int number = 0; number < threads; ++number) {
    lanes.emplace_back([&, number] {
      own_lane = number;
      code.entry()(&launch);
    });
  }
  lanes.clear();
  return memory;
}

bool shares_on_gpu(const std::string& text) {
  return compile(text_lowering(text), {Target::Machine::kNvptx, 90}, 0).value().shares_loops;
}

constexpr std::string_view kAddOtherRow = R"(
    %theirs = getelementptr inbounds i32, ptr %other, i32 %j
    %added = load i32, ptr %theirs
    %tripled = mul i32 %added, 3
    %out = add i32 %old, %tripled)";

void expect_same_memory(const std::string& text) {
  EXPECT_TRUE(shares_on_gpu(text));
  const auto plain = HostCode::load(compile(text_lowering(text), {}, 0).value().bytes);
  const auto shared = load_shared(text);
  for (const int length : {0, 1, kLanes - 1, kLanes, kLanes + 1, kRowLength}) {
    for (const int shift :
         {-kRowLength + 3, -1, 0, 1, kRowLength - 1, kRowLength, 4 * kRowLength}) {
      EXPECT_EQ(run(*shared, kLanes, length, shift), run(*plain, 1, length, shift))
          << length << " elements, shifted by " << shift;
    }
  }
}

TEST(Sharing, GivesTheSameMemoryForAnyLengthAndOverlap) {
  expect_same_memory(kernel_with(kAddOtherRow, R"(
      %late = getelementptr i32, ptr %row, i64 2
      %seen = load i32, ptr %late
      store i32 %seen, ptr %row)"));
}

TEST(Sharing, LoadsFromAnywhereSeeEarlierIterations) {
  expect_same_memory(kernel_with(R"(
      %is_same = icmp slt i32 %shift, 1
      %gap = select i1 %is_same, i64 0, i64 1000
      %elements = add i64 %control, %gap
      %array = inttoptr i64 %elements to ptr
      %place = urem i32 %old, 100
      %anywhere = getelementptr i32, ptr %array, i32 %place
      %found = load i32, ptr %anywhere
      %out = add i32 %found, 1)"));
}

TEST(Sharing, AFailedCheckKeepsLaterIterationsFromStoring) {
  expect_same_memory(kernel_with(std::string(kAddOtherRow) + R"(
        %rest = urem i32 %out, 23
        %passes = icmp ne i32 %rest, 0
        br i1 %passes, label %passed, label %failed, !prof !0
      failed:
        store i32 %j, ptr %row
        ret void
      passed:)"));
}

TEST(Sharing, ASearchWithoutACountStopsAtItsFirstHit) {
  expect_same_memory(kernel_with(kAddOtherRow, R"(
        br label %search
      search:
        %divisor = phi i32 [2, %end], [%larger, %missed]
        %rest = urem i32 %bumped, %divisor
        %larger = add i32 %divisor, 1
        %hit = icmp eq i32 %rest, 7
        br i1 %hit, label %found, label %missed
      missed:
        %square = mul i32 %larger, %larger
        %goes_on = icmp ule i32 %square, %bumped
        br i1 %goes_on, label %search, label %found
      found:
        store i32 %divisor, ptr %row)"));
}

TEST(Sharing, LeavesLoopsWhoseOrderMatters) {
  EXPECT_FALSE(shares_on_gpu(kernel_with("%out = add i32 %sum, 1")));
  EXPECT_FALSE(shares_on_gpu(kernel_with(kAddOtherRow, "store i32 %sum, ptr %other")));
  EXPECT_FALSE(shares_on_gpu(kernel_with("%out = atomicrmw add ptr %other, i32 1 monotonic")));
  EXPECT_FALSE(shares_on_gpu(kernel_with(R"(
      store i32 %old, ptr %other
      %out = add i32 %j, 1)")));
}

}  // namespace
}  // namespace sunda::codegen
