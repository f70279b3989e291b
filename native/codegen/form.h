// How a kernel uses the host's vector lanes.
#pragma once
#include <cstdint>

namespace sunda {

enum class Form : uint8_t {
  kLikeliest,    ///< One of the others, which the compiler chooses.
  kByItem,       ///< An item in each lane, unless the estimates favour scalar code.
  kDefiant,      ///< The opposite of what those estimates advise.
  kByIteration,  ///< One item at a time, with an iteration of its loops in each lane.
};

}  // namespace sunda
