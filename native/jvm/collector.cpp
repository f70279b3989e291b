#include "jvm/collector.h"

#include <dlfcn.h>

#include <atomic>
#include <cstring>
#include <string_view>

#include "jvm/jni_support.h"
#include "support/jvmti_environment.h"

namespace sunda {
namespace {

/// Reads HotSpot's -XX flags through the tables that it exports for debuggers. The management API
/// would take tens of milliseconds to start, and its module may be absent.
class VmFlags {
 public:
  VmFlags() {
    Dl_info jvm;
    if (dladdr(java_vm()->functions, &jvm) != 0) {
      library_.reset(dlopen(jvm.dli_fname, RTLD_LAZY | RTLD_NOLOAD));
    }
  }

  bool is_set(std::string_view name) const {
    const char* type = entry("gHotSpotVMTypes", "gHotSpotVMTypeEntry", {});
    const char *flags = field("flags"), *count = field("numFlags");
    const char *name_field = field("_name"), *value_field = field("_addr");
    if (!type || !flags || !count || !name_field || !value_field) return false;
    const auto size = load<size_t>(type + constant("gHotSpotVMTypeEntrySizeOffset"));
    const char* flag = load<const char*>(address_of(flags));
    for (auto left = load<size_t>(address_of(count)); left > 0; --left, flag += size) {
      const char* flag_name = load<const char*>(flag + offset_of(name_field));
      if (flag_name && name == flag_name) return *load<const bool*>(flag + offset_of(value_field));
    }
    return false;
  }

 private:
  template <class T>
  static T load(const void* address) {
    T value{};
    if (address != nullptr) std::memcpy(static_cast<void*>(&value), address, sizeof value);
    return value;
  }

  template <class T = uint64_t>
  T constant(const std::string& symbol) const {
    return load<T>(library_ ? dlsym(library_.get(), symbol.c_str()) : nullptr);
  }

  /// The row of `table` that describes the type JVMFlag or, if one is named, a field of it.
  const char* entry(const char* table, const std::string& prefix, std::string_view field) const {
    const uint64_t stride = constant(prefix + "ArrayStride");
    const uint64_t type_at = constant(prefix + "TypeNameOffset");
    const uint64_t field_at = constant(prefix + "FieldNameOffset");
    for (const char* row = constant<const char*>(table); row && stride != 0; row += stride) {
      const char* type = load<const char*>(row + type_at);
      if (type == nullptr) break;
      if (std::string_view(type) != "JVMFlag") continue;
      if (field.empty() || field == load<const char*>(row + field_at)) return row;
    }
    return nullptr;
  }

  const char* field(std::string_view name) const {
    return entry("gHotSpotVMStructs", "gHotSpotVMStructEntry", name);
  }
  const void* address_of(const char* field) const {
    return load<const void*>(field + constant("gHotSpotVMStructEntryAddressOffset"));
  }
  uint64_t offset_of(const char* field) const {
    return load<uint64_t>(field + constant("gHotSpotVMStructEntryOffsetOffset"));
  }

  std::unique_ptr<void, int (*)(void*)> library_{nullptr, dlclose};
};

std::atomic<uint64_t> collections = 0;

bool count_collections(jvmtiEnv* jvmti) {
  jvmtiCapabilities capabilities = no_capabilities();
  capabilities.can_generate_garbage_collection_events = 1;
  jvmtiEventCallbacks callbacks{};
  callbacks.GarbageCollectionFinish = [](jvmtiEnv*) { ++collections; };
  return jvmti->AddCapabilities(&capabilities) == JVMTI_ERROR_NONE &&
         jvmti->SetEventCallbacks(&callbacks, sizeof callbacks) == JVMTI_ERROR_NONE &&
         jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH,
                                         nullptr) == JVMTI_ERROR_NONE;
}

/// Checked JNI does not own up to its copies, so compare two addresses of one array.
bool critical_access_copies(JNIEnv* env) {
  const LocalFrame frame(env);
  jarray array = checked(env, env->NewIntArray(1));
  void* first = env->GetPrimitiveArrayCritical(array, nullptr);
  void* second = env->GetPrimitiveArrayCritical(array, nullptr);
  for (void* address : {second, first}) {
    if (address != nullptr) env->ReleasePrimitiveArrayCritical(array, address, JNI_ABORT);
  }
  return first == nullptr || first != second;
}

Collector examine(JNIEnv* env) {
  jvmtiEnv* jvmti = open_jvmti(java_vm()).release();
  if (jvmti == nullptr) return {};
  jint version = 0;
  jvmti->GetVersionNumber(&version);
  const int release = (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;

  const VmFlags flags;
  Collector result;
  // These pin a region and collect the others.
  result.stalls = !flags.is_set("UseShenandoahGC") && !(flags.is_set("UseG1GC") && release >= 22);
  result.gives_up = result.stalls && !flags.is_set("UseZGC") && release < 25;
  result.copies = critical_access_copies(env) || (result.gives_up && !count_collections(jvmti));
  return result;
}

const BootMethod kGetRuntime{"java/lang/Runtime", "getRuntime", "()Ljava/lang/Runtime;"};
const BootMethod kTotalMemory{"java/lang/Runtime", "totalMemory", "()J"};
const BootMethod kFreeMemory{"java/lang/Runtime", "freeMemory", "()J"};
const BootMethod kMaxMemory{"java/lang/Runtime", "maxMemory", "()J"};

}  // namespace

const Collector& collector(JNIEnv* env) {
  static const Collector instance = examine(env);
  return instance;
}

uint64_t collection_count() { return collections; }

bool is_heap_tight(JNIEnv* env) {
  try {
    const LocalFrame frame(env);
    jobject runtime = kGetRuntime.call_static(env);
    const jlong used =
        kTotalMemory.call<jlong>(env, runtime) - kFreeMemory.call<jlong>(env, runtime);
    return used > kMaxMemory.call<jlong>(env, runtime) / 2;
  } catch (const JavaException&) {
    env->ExceptionClear();
    return true;
  }
}

}  // namespace sunda
