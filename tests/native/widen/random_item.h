#pragma once
#include "widen/harness.h"

namespace sunda::widen_test {

/// An item with nested loops, switches, guards, and jumps out of any depth, on conditions of which
/// some are uniform and some are not.
Item random_item(unsigned seed);

}  // namespace sunda::widen_test
