// The library's life, its settings and its devices.
#include <fmt/format.h>

#include <string>
#include <vector>

#include "devices/device.h"
#include "runtime/bridge.h"
#include "runtime/test_settings.h"
#include "support/settings.h"
#include "support/trace.h"

/// The linker sends this library's static destructors here, so none is ever run: the JVM calls
/// `exit` while daemon threads are still compiling, or running kernels.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }

extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void*) {
  sunda::set_java_vm(vm);
  return JNI_VERSION_10;
}

namespace sunda {
namespace {

const BootClass kString{"java/lang/String"};
const BootField kHandleAddress{"java/util/stream/SundaEngineHandle", "address", "J"};

std::string string_at(JNIEnv* env, jobjectArray strings, jsize index) {
  const LocalFrame frame(env);
  return from_java_string(env, env->GetObjectArrayElement(strings, index));
}

}  // namespace

const std::shared_ptr<void>& handle_target(JNIEnv* env, jobject handle) {
  return *from_jlong<std::shared_ptr<void>>(env->GetLongField(handle, kHandleAddress.id(env)));
}

SUNDA_NATIVE(void, SundaEngineHandle, release)(JNIEnv*, jclass, jlong address) {
  delete from_jlong<std::shared_ptr<void>>(address);
}

SUNDA_NATIVE(void, SundaEngineDevice,
             configure)(JNIEnv* env, jclass, jboolean traces, jlong device_memory,
                        jlong host_memory, jlong compile_millis, jbyteArray cache,
                        jobjectArray test_names, jobjectArray test_values) {
  bridge_call(env, [&] {
    Settings& settings = mutable_settings();
    settings.trace = traces != JNI_FALSE;
    settings.device_memory = device_memory;
    settings.host_memory = host_memory;
    settings.compile_timeout = std::chrono::milliseconds(compile_millis);
    const jsize length = env->GetArrayLength(cache);
    settings.cache_folder.resize(length);
    env->GetByteArrayRegion(cache, 0, length,
                            reinterpret_cast<jbyte*>(settings.cache_folder.data()));
    for (jsize i = 0; i < env->GetArrayLength(test_names); ++i) {
      apply_test_setting(settings.test, string_at(env, test_names, i),
                         string_at(env, test_values, i));
    }
  });
}

SUNDA_NATIVE(jlong, SundaEngineDevice, open)(JNIEnv* env, jclass, jstring java_name) {
  return bridge_call(env, [&] {
    const std::string name = from_java_string(env, java_name);
    std::unique_ptr<Device> device = open_device(name);
    trace("opened {}: {}", name, device->traits().description);
    return to_jlong(device.release());
  });
}

SUNDA_NATIVE(jobjectArray, SundaEngineDevice, describeAll)(JNIEnv* env, jclass) {
  return bridge_call(env, [&] {
    const std::vector<DeviceListing> devices = list_devices();
    const auto count = static_cast<jsize>(devices.size());
    jobjectArray lines = checked(env, env->NewObjectArray(count, kString.get(env), nullptr));
    for (jsize i = 0; i < count; ++i) {
      const LocalFrame frame(env);
      const auto& [name, available, description] = devices[i];
      const std::string line =
          fmt::format("{}: {}{}", name, available ? "" : "not available: ", description);
      env->SetObjectArrayElement(lines, i, to_java_string(env, line));
    }
    return lines;
  });
}

}  // namespace sunda
