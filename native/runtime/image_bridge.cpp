// The native methods of the heap image.
#include <sys/mman.h>

#include <functional>
#include <string_view>

#include "jvm/solitude.h"
#include "runtime/bridge.h"

namespace sunda {
namespace {

const BootMethod kRunStep{"java/util/stream/SundaImageAtomics$Step", "run", "()Z"};

}  // namespace

/// Small pages cost more to fault in than to fill, and make each random access miss the TLB.
SUNDA_NATIVE(void, SundaImageSlabs, preferHugePages)(JNIEnv*, jclass, jlong address, jlong bytes) {
  constexpr jlong kHugePage = 2 << 20;
  const jlong begin = (address + kHugePage - 1) & -kHugePage, end = (address + bytes) & -kHugePage;
  if (begin < end) madvise(from_jlong<void>(begin), end - begin, MADV_HUGEPAGE);
}

SUNDA_NATIVE(jlong, SundaImage, digest)(JNIEnv*, jclass, jlong address, jlong bytes) {
  const std::string_view arena(from_jlong<char>(address), bytes);
  return static_cast<jlong>(std::hash<std::string_view>()(arena));
}

SUNDA_NATIVE(void, SundaImageAtomics, runAlone)(JNIEnv* env, jclass, jobject step, jlong then) {
  jni_boundary(env, [&] {
    run_alone(env, [&] {
      if (kRunStep.call<bool>(env, step) && then != 0)
        (*from_jlong<const std::function<void()>>(then))();
    });
  });
}

}  // namespace sunda
