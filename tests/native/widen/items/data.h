#pragma once
#include <cstdint>

namespace sunda::widen_test {

/// The argument of the tests' kernels. Both arrays have `count` elements.
struct Data {
  const int32_t* in;
  int64_t* out;
  int64_t* total;
  int32_t count;
  int32_t width;
};

}  // namespace sunda::widen_test
