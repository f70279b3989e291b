// What kernels and the runtime agree on. Compiled for both, so it has no dependencies.
// Addresses are the device's; `cpu` and `sim` use host addresses.
#pragma once
#include <cstdint>

namespace sunda::abi {

/// A reference: the object's offset in the arena, in units of `kHandleBytes`. Always below 2^31.
using Handle = uint32_t;
inline constexpr int kHandleBytes = 8;

/// The arena is one block: zeroes (so that reading through null is harmless), the static fields,
/// the image's objects and the table of type tests, and last the allocation pool.
inline constexpr int kNullBytes = 1024;
inline constexpr Handle kStatics = kNullBytes / kHandleBytes;

struct ObjectHeader {
  uint16_t class_id;  ///< 0 is null's.
  uint8_t observed;   ///< Set when a kernel uses the value of an atomic or volatile location here.
  uint8_t unused;
};

struct ArrayHeader {
  ObjectHeader object;
  int32_t length;
  /// Address of element 0 minus the arena's. The elements follow this header, or lie outside the
  /// arena, where only the part that the launch can touch need exist.
  int64_t data;
  /// Likewise for a map with one byte per element, which stores set to 1. 0 for none.
  int64_t dirty;
};

/// A record is `Program::record_words` 64-bit words: this, the lane's carried values, then the
/// values that its exit point saves. Each value is in the form of `Instruction::bits`, and a
/// handle is sign-extended.
struct RecordHeader {
  int64_t item;
  uint16_t exit;      ///< Index into `Program::exits`: where to go on.
  uint16_t cause;     ///< Another: why. They differ when a call without effects gave up.
  uint32_t class_id;  ///< Of the unexpected receiver, for `ExitReason::kUnexpectedClass`.
};
inline constexpr int kRecordHeaderWords = 2;

/// The counters of one launch. The runtime zeroes them, but for `pool_top`.
struct Control {
  uint64_t claimed;   ///< Items [begin, min(end, begin + claimed)) ran; the others never started.
  uint64_t pool_top;  ///< The next free handle; may overshoot `pool_end`.
  uint64_t allocated_bytes;
  uint32_t refills;
  uint32_t records;
  uint32_t partials;
  uint32_t stop;   ///< The host sets it to end the claiming of chunks.
  uint32_t pause;  ///< While it is set, in-place kernels call `Launch::safepoint` soon.
  uint32_t unused;
};

/// A kernel's one argument, followed directly by one 64-bit word for each of `Program::inputs`.
///
/// A kernel runs as any number of groups (a warp, a vector, or one thread) of `Kernel::lanes`
/// lanes. Each group claims the next `chunk` items and runs them all, again and again, until none
/// are left, `stop` is set, there are `record_limit` records, or `pool_top` is past `pool_low`.
///
/// So `records` needs room for record_limit - 1 records and those of the items in flight. A partial
/// is a key and the carried values. Each lane writes one at its end, or, for an ordered fold, one
/// per chunk; there it runs adjacent items, and the key is the last of them. An exit takes the
/// lane's carried values with it, and the lane goes on from zeroes.
struct Launch {
  int64_t begin, end;
  int64_t chunk;  ///< At most 2^30. Fastest as a multiple of the lanes.
  uint64_t control;
  uint64_t arena;
  uint64_t records;
  uint64_t partials;
  uint64_t seed;  ///< Of the items' random numbers; fresh for each stream.
  /// void(uint64_t safepoint_argument), on the group's thread. When it returns, the kernel reads
  /// `Input::Part::kData` words and array headers anew.
  uint64_t safepoint;
  uint64_t safepoint_argument;
  uint32_t record_limit;
  Handle type_tests;  ///< One uint64_t for each class id: `Shape::type_tests`.
  Handle pool_begin, pool_low, pool_end;
  uint32_t buffer_size;  ///< Of a lane's first allocation buffer, in handles. Later ones grow.
  uint32_t stack_bytes;  ///< What a group's calls may use before they exit.
  /// On the host, a claim is 1 / 2^`taper` of the items that are left, in from 1 to `most_chunks`
  /// whole chunks. Long runs suit the caches, and short ones let the groups finish together.
  uint16_t most_chunks, taper;
  /// If not 0, the items are rows of this length, and all of them run. Chunks are then numbered
  /// down the columns of each band of `kWarpsPerBlock` rows, so that the warps of a block read the
  /// same data through one cache. There are `count_tiled_chunks`, and on a GPU they are dealt.
  uint32_t row_items;
  /// On a GPU: each group runs just the chunk with its number, so all items run and none is
  /// claimed.
  uint32_t is_dealt;
};

/// The GPU takes the launch and its inputs by value, in at most 4 KB.
inline constexpr int kMaxInputs = 480;

inline constexpr int kMaxCarried = 16;
/// Nested real calls that each write a record if the innermost exits.
inline constexpr int kMaxCallsWithEffects = 40;

/// On a GPU. A launch with few warps has one in each block.
inline constexpr int kWarpLanes = 32, kWarpsPerBlock = 4;
inline constexpr const char* kKernelName = "sunda_kernel";

constexpr int64_t count_tiled_chunks(int64_t items, int64_t row_items, int64_t chunk) {
  const int64_t bands = (items - 1) / (kWarpsPerBlock * row_items) + 1;
  return bands * kWarpsPerBlock * ((row_items - 1) / chunk + 1);
}

}  // namespace sunda::abi
