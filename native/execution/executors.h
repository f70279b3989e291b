// The two ways to run a round. If they throw, `result` is still true of the items that it covers.
#pragma once
#include "execution/round.h"

namespace sunda {

/// Uploads, kernels, downloads and commits, overlapped slice by slice.
void run_on_copies(const Round& round, RoundResult& result);

/// On pinned arrays, with a kernel that was generated for that.
void run_in_place(const Round& round, RoundResult& result);

}  // namespace sunda
