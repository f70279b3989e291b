// The native methods of SundaScope, which owns a `Residence`.
#include "execution/residence.h"
#include "jvm/pinning.h"
#include "jvm/pool_workers.h"
#include "runtime/bridge.h"
#include "support/trace.h"

namespace sunda {

SUNDA_NATIVE(jlong, SundaScope, create)(JNIEnv* env, jclass, jlong device,
                                        jintArray kinds_and_lengths) {
  return bridge_call(env, [&] {
    const std::vector<jint> words =
        to_vector(env, kinds_and_lengths, env->GetArrayLength(kinds_and_lengths));
    std::vector<Residence::Array> arrays;
    for (size_t at = 0; at < words.size(); at += 2)
      arrays.push_back({static_cast<Kind>(words[at]), words[at + 1]});
    return to_jlong(new Residence(*from_jlong<Device>(device), arrays));
  });
}

SUNDA_NATIVE(jlong, SundaScope, send)(JNIEnv* env, jclass, jlong address, jobjectArray arrays) {
  return bridge_call(env, [&] {
    const int64_t bytes =
        from_jlong<Residence>(address)->send(*java_arrays(env, arrays), pool_workers());
    if (bytes != 0) trace("keepOnDevice: {} bytes up", bytes);
    return bytes;
  });
}

SUNDA_NATIVE(void, SundaScope, fetch)(JNIEnv* env, jclass, jlong address, jobjectArray arrays) {
  bridge_call(env, [&] {
    const int64_t bytes =
        from_jlong<Residence>(address)->fetch(*java_arrays(env, arrays), pool_workers());
    if (bytes != 0) trace("keepOnDevice: {} bytes down", bytes);
  });
}

SUNDA_NATIVE(void, SundaScope, destroy)(JNIEnv*, jclass, jlong address) {
  delete from_jlong<Residence>(address);
}

}  // namespace sunda
