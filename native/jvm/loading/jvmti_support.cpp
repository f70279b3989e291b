#include "jvm/loading/jvmti_support.h"

#include <fmt/format.h>

#include "jvm/jni_support.h"
#include "support/refusal.h"

namespace sunda {

jvmtiEnv* jvmti() {
  static jvmtiEnv* const env = new_jvmti().release();
  return env;
}

OwnedJvmti new_jvmti() {
  jni_env();  // Only an attached thread can ask.
  OwnedJvmti env = open_jvmti(java_vm());
  if (env == nullptr) throw Refusal("this JVM has no JVMTI");
  jvmtiCapabilities wanted = no_capabilities();
  wanted.can_get_bytecodes = 1;
  wanted.can_get_constant_pool = 1;
  wanted.can_get_source_file_name = 1;
  wanted.can_retransform_classes = 1;
  check_jvmti(env->AddCapabilities(&wanted), "AddCapabilities");
  return env;
}

void set_class_file_hook(jvmtiEnv* env, jvmtiEventClassFileLoadHook hook) {
  jvmtiEventCallbacks callbacks{};
  callbacks.ClassFileLoadHook = hook;
  check_jvmti(env->SetEventCallbacks(&callbacks, sizeof callbacks), "SetEventCallbacks");
  check_jvmti(
      env->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, nullptr),
      "SetEventNotificationMode");
}

void check_jvmti(jvmtiError error, const char* function) {
  if (error == JVMTI_ERROR_NONE) return;
  throw Refusal(fmt::format("JVMTI's {} failed with error {}", function, static_cast<int>(error)));
}

}  // namespace sunda
