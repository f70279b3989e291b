// What both native libraries need to open a JVMTI environment.
#pragma once
#include <jvmti.h>

#include <memory>

namespace sunda {

struct DisposeJvmti {
  void operator()(jvmtiEnv* env) const { env->DisposeEnvironment(); }
};
using OwnedJvmti = std::unique_ptr<jvmtiEnv, DisposeJvmti>;

/// Null if the JVM has no JVMTI. Requires: this thread is attached.
inline OwnedJvmti open_jvmti(JavaVM* vm) {
  void* env = nullptr;
  return OwnedJvmti(vm->GetEnv(&env, JVMTI_VERSION_1_2) == JNI_OK ? static_cast<jvmtiEnv*>(env)
                                                                  : nullptr);
}

/// Braces would leave the reserved bits unset.
inline jvmtiCapabilities no_capabilities() { return jvmtiCapabilities(); }

}  // namespace sunda
