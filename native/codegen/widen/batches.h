// Uses the freedom that `sunda_batch` gives, on code that is still scalar.
#pragma once

namespace llvm {
class Function;
}

namespace sunda::codegen::widening {

/// Full batches get a copy of a small item that needs no mask: some processors do not prefetch for
/// masked loads.
///
/// If items find their data by `i / n` or `i % n`, makes each batch end with its row. The quotient
/// is then uniform and the remainders are adjacent. Short rows get a second copy of the item.
///
/// Requires: `function` can be scheduled.
/// Leaves:   anything but `if (sunda_lane() < sunda_batch(most)) item` as it is.
void specialise_batches(llvm::Function& function);

}  // namespace sunda::codegen::widening
