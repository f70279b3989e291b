// The native methods of the heap image.
#include <sys/mman.h>

#include "jvm/solitude.h"
#include "runtime/bridge.h"

namespace sunda {
namespace {

const BootMethod kReplaceAll{
    "java/util/stream/SundaImageAtomics", "replaceAll",
    "(Ljava/util/stream/SundaImageAtomics$Cursor;Ljava/util/stream/SundaImageAtomics$Cursor;)Z"};

}  // namespace

/// Small pages cost more to fault in than to fill, and make each random access miss the TLB.
SUNDA_NATIVE(void, SundaImageSlabs, preferHugePages)(JNIEnv*, jclass, jlong address, jlong bytes) {
  constexpr jlong kHugePage = 2 << 20;
  const jlong begin = (address + kHugePage - 1) & -kHugePage, end = (address + bytes) & -kHugePage;
  if (begin < end) madvise(from_jlong<void>(begin), end - begin, MADV_HUGEPAGE);
}

SUNDA_NATIVE(jboolean, SundaImageAtomics, runAlone)(JNIEnv* env, jobject atomics, jobject checking,
                                                    jobject storing) {
  return jni_boundary(env, [&] {
    bool replaced = false;
    run_alone(env, [&] { replaced = kReplaceAll.call<bool>(env, atomics, checking, storing); });
    return static_cast<jboolean>(replaced);
  });
}

}  // namespace sunda
