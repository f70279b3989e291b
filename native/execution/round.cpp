#include "execution/round.h"

#include "execution/executors.h"
#include "support/refusal.h"
#include "support/waiting.h"

namespace sunda {

LoadedKernel::LoadedKernel(Device& device, const Program& program, Kernel kernel)
    : device(device), kernel(std::move(kernel)), code(device.load(program, this->kernel)) {}

Target target_for(const Device& device, const Program& program, Pinning pinning) {
  Target target = device.traits().target;
  target.in_place = device.traits().shares_memory && pinning != Pinning::kHarmful &&
                    !program.atomics.need_validation;
  target.polls = target.in_place && pinning == Pinning::kStallsCollector;
  return target;
}

RoundResult run_round(const Round& round) {
  const Clock::time_point start = Clock::now();
  RoundResult result;
  result.end = round.items.begin;
  try {
    if (!round.loaded.code->fits_this_thread())
      throw Refusal("needs more stack than its thread has left");
    (round.loaded.kernel.target.in_place ? run_in_place : run_on_copies)(round, result);
  } catch (const std::bad_alloc&) {
    result.failure = "out of memory";
  } catch (const std::exception& error) {
    result.failure = error.what();
  }
  result.costs.transfer = std::max(Clock::now() - start - result.costs.kernel, Clock::duration{});
  return result;
}

}  // namespace sunda
