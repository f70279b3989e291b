// The native method of SundaImageSlabs.
#include <sys/mman.h>

#include "runtime/bridge.h"

namespace sunda {

/// Small pages cost more to fault in than to fill, and make each random access miss the TLB.
SUNDA_NATIVE(void, SundaImageSlabs, preferHugePages)(JNIEnv*, jclass, jlong address, jlong bytes) {
  constexpr jlong kHugePage = 2 << 20;
  const jlong begin = (address + kHugePage - 1) & -kHugePage, end = (address + bytes) & -kHugePage;
  if (begin < end) madvise(from_jlong<void>(begin), end - begin, MADV_HUGEPAGE);
}

}  // namespace sunda
