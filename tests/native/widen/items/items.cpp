// Items for the tests to widen. They are compiled to bitcode, as device code is.
#include "device_code/group.h"
#include "widen/items/data.h"

using sunda::widen_test::Data;

#define ITEM(name) extern "C" void name(const Data* __restrict d, int32_t i)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

namespace {

/// A Java index, which its guard has shown not to be negative.
template <typename T>
T& at(T* array, int32_t index) {
  __builtin_assume(index >= 0);
  return array[index];
}

int32_t clamp(int32_t value, int32_t most) {
  return __builtin_elementwise_max(0, __builtin_elementwise_min(most, value));
}

uint64_t bits(double value) { return __builtin_bit_cast(uint64_t, value); }

struct Pair {
  int64_t count;
  double weight;
};

[[gnu::noinline]] Pair descend(const Data* d, int32_t value, int32_t depth) {
  if (value % 5 == 0 || depth == 6) return {depth, at(d->in, depth) * 0.5};
  const Pair left = descend(d, value / 2, depth + 1);
  if ((value & 2) != 0) return {left.count + 1, left.weight};
  const Pair right = descend(d, value / 3, depth + 1);
  return {left.count + right.count, left.weight - (right.weight * 3)};
}

[[gnu::noinline]] void bump(int32_t* counter, int32_t by) { *counter += by; }

}  // namespace

extern "C" void item(const Data* d, int32_t i);

extern "C" void sunda_kernel(const Data& __restrict data) {
  const Data* d = &data;
  for (int32_t base = 0; base < d->count;) {
    const int32_t batch = sunda_batch(__builtin_elementwise_min(d->count - base, sunda_lanes()));
    if (sunda_lane() < batch) item(d, base + sunda_lane());
    base += batch;
  }
}

ITEM(adjacent) { at(d->out, i) = at(d->in, i) * 3LL; }

ITEM(neighbours) {
  if (i > 0 && i + 1 < d->count) at(d->out, i) = at(d->in, i - 1) - int64_t{at(d->in, i + 1)};
}

ITEM(reversed) { at(d->out, d->count - 1 - i) = at(d->in, d->count - 1 - i) + int64_t{i}; }

ITEM(interleaved) {
  if (3 * i + 2 < d->count) at(d->out, 2 * i + 1) = at(d->in, 3 * i) ^ at(d->in, 3 * i + 2);
}

ITEM(narrow_elements) {
  const auto* bytes = reinterpret_cast<const int8_t*>(d->in + d->count) - d->count;
  auto* shorts = reinterpret_cast<int16_t*>(d->out + d->count) - d->count;
  if (at(bytes, i) > -100) at(shorts, i) = static_cast<int16_t>(at(bytes, i) * 5);
}

ITEM(rows) {
  const int32_t row = i / d->width;
  const int32_t column = i % d->width;
  int64_t sum = 0;
  for (int32_t k = 0; k < 3; ++k) {
    sum = (sum * 7) + at(d->in, row + k) - at(d->in, (k * d->width) + column);
  }
  at(d->out, i) = sum;
}

ITEM(rows_from_below_zero) {
  const int32_t shifted = i - 100;
  at(d->out, i) =
      at(d->in, (shifted % d->width) + 100) - int64_t{at(d->in, (shifted / d->width) + 100)};
}

ITEM(tiles) { at(d->out, i) = at(d->in, (i & 127) + 3) - int64_t{at(d->in, i >> 7)}; }

ITEM(clamped) {
  int64_t sum = 0;
  for (int32_t dx = -2; dx <= 2; ++dx) sum = (sum * 3) + at(d->in, clamp(i + dx, d->count - 1));
  at(d->out, i) = sum;
}

ITEM(periodic) {
  const int32_t before = i == 0 ? d->count - 1 : i - 1;
  at(d->out, i) = int64_t{at(d->in, before)} + at(d->in, (i + 5) % d->count) +
                  at(d->in, i & 63) * 3LL + at(d->in, i >> 6) * 5LL;
}

ITEM(wrapping_index) {
  const auto wraps = static_cast<int32_t>(static_cast<uint32_t>(i) + INT32_MAX - d->width);
  const int64_t index = int64_t{wraps} + (wraps < 0 ? INT32_MAX + 1LL : 0);
  at(d->out, i) = wraps < 0 ? d->in[int64_t{wraps} + INT32_MAX + 1] : index;
}

ITEM(wild_indices) {
  const int32_t index = at(d->in, i) >> (i % 32);
  if (index >= 0 && index < d->count) at(d->out, i) = at(d->in, index);
}

ITEM(scatter) {
  if ((at(d->in, i) & 7) != 0) at(d->out, static_cast<int32_t>(i * 211LL % d->count)) = i;
}

ITEM(divisions) {
  const int32_t x = at(d->in, i);
  const int32_t y = at(d->in, d->count - 1 - i) >> (i % 32);
  uint64_t hash = (x / d->width) + (x % ~d->width * 3LL) + (x / 7 * 5LL);
  hash = (hash * 31) + (static_cast<uint32_t>(x) / static_cast<uint32_t>(d->width));
  if (y != 0 && y != -1) hash = (hash * 31) + (x / y) + (x % y);
  at(d->out, i) = static_cast<int64_t>(hash);
}

ITEM(long_divisions) {
  const auto x = static_cast<int64_t>(at(d->in, i) * 0x9E3779B97F4A7C15ULL) >> (i % 64);
  uint64_t hash = x / 10000;
  for (int32_t k = 0; k < d->count; ++k) {
    const auto y = static_cast<int64_t>(at(d->in, k) * 0xBF58476D1CE4E5B9ULL) >> (k % 64);
    if (y == 0 || y == -1) continue;
    hash = (hash * 31) + (x / y) + (static_cast<uint64_t>(x) % static_cast<uint64_t>(y));
  }
  const int64_t own = at(d->in, i) >> 29;
  at(d->out, i) = static_cast<int64_t>(own > 0 ? hash + (x % own) : hash);
}

ITEM(escape_time) {
  const double re = -2 + (i % d->width * 0.07);
  const double im = -1 + (static_cast<int32_t>(i / d->width) * 0.11);
  double x = 0;
  double y = 0;
  int32_t n = 0;
  for (; n < d->count && (x * x) + (y * y) <= 4; ++n) {
    const double next = (x * x) - (y * y) + re;
    y = (2 * x * y) + im;
    x = next;
  }
  at(d->out, i) = static_cast<int64_t>(n ^ bits(x));
}

ITEM(failing_guards) {
  int64_t sum = 0;
  for (int32_t k = 0; k < d->width; ++k) {
    const int32_t index = i + (at(d->in, k) & 15) - 3;
    if (UNLIKELY(index < 0 || index >= d->count)) {
      __atomic_fetch_add(d->total, 1, __ATOMIC_RELAXED);
      at(d->out, i) = -sum - k;
      return;
    }
    sum += at(d->in, index);
  }
  at(d->out, i) = sum;
}

ITEM(atomics) {
  if (at(d->in, i) < 0) __atomic_fetch_add(d->total, at(d->in, i), __ATOMIC_RELAXED);
  __atomic_fetch_add(&at(d->out, at(d->in, i) & 15), i, __ATOMIC_RELAXED);
}

ITEM(one_address) {
  if (i == d->width) *d->total = at(d->in, i);
}

ITEM(recursion) {
  if (at(d->in, i) % 3 == 0) return;
  const Pair pair = descend(d, at(d->in, i), 0);
  at(d->out, i) = static_cast<int64_t>(pair.count + bits(pair.weight));
}

ITEM(own_memory) {
  int32_t counts[8] = {};
  for (int32_t k = 0; k < 10; ++k) bump(&counts[(at(d->in, i) >> k) & 7], k);
  __builtin_memset(counts, 1, at(d->in, i) & 15);
  at(d->out, i) = counts[0] + (counts[i & 7] * 1000LL);
}

ITEM(row_per_item) {
  if (i >= d->count / d->width) return;
  const int32_t width = d->width;
  const int32_t* in = d->in;
  int64_t* out = d->out;
  for (int32_t k = 0; k < width; ++k) at(out, (i * width) + k) = at(in, (i * width) + k) + 1LL;
}
