// The plumbing of JVMTI. Failures throw Refusal.
#pragma once
#include "support/jvmti_environment.h"

namespace sunda {

/// The environment that lasts as long as the process.
jvmtiEnv* jvmti();

/// An environment that can read code and retransform classes.
OwnedJvmti new_jvmti();

/// Sends `hook` each class file that the JVM loads, redefines or retransforms.
void set_class_file_hook(jvmtiEnv* env, jvmtiEventClassFileLoadHook hook);

void check_jvmti(jvmtiError error, const char* function);

/// Receives and owns an array that JVMTI allocates.
template <class T>
struct JvmtiArray {
  JvmtiArray() = default;
  JvmtiArray(const JvmtiArray&) = delete;
  JvmtiArray& operator=(const JvmtiArray&) = delete;
  ~JvmtiArray() { env->Deallocate(reinterpret_cast<unsigned char*>(data)); }

  T* begin() const { return data; }
  T* end() const { return data + count; }

  jvmtiEnv* env = jvmti();
  jint count = 0;  ///< Not set for a string.
  T* data = nullptr;
};

}  // namespace sunda
