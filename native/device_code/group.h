// Device code is written for one lane of a group. Each target gives these their meaning: a warp on
// the GPU, a vector after widening, or else a group of one.
#pragma once
#include <cstdint>

extern "C" {

[[gnu::const]] int32_t sunda_lane();
[[gnu::const]] int32_t sunda_lanes();

/// How many lanes, from 1 to `most`, should now take adjacent items: widening may end a batch with
/// a row. `most` is the same in all lanes, and at most `sunda_lanes()`.
[[gnu::const]] int32_t sunda_batch(int32_t most);

/// Of the group in its launch. GPUs only.
[[gnu::const]] uint32_t sunda_group();
/// Lane 0's value. Every lane of the group must reach the call.
[[clang::convergent]] uint64_t sunda_broadcast(uint64_t value);

/// Whether the argument is true in any lane. Every lane must reach the call.
[[clang::convergent]] bool sunda_any_lane(bool value);
/// Waits for all the lanes, and orders their accesses to memory.
[[clang::convergent]] void sunda_synchronise();
/// Does nothing, but no access moves past it: here a lane may wait while others change memory.
void sunda_may_wait();

/// Calls `function(argument)` once for all the lanes that get here. Host targets only.
void sunda_call_host(uint64_t function, uint64_t argument);

/// The current depth of the stack, up to a constant: it falls as calls nest.
uint64_t sunda_stack_pointer();

}  // extern "C"
