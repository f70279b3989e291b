#include "jvm/solitude.h"

#include <algorithm>
#include <mutex>
#include <string_view>
#include <vector>

#include "jvm/jni_support.h"
#include "jvm/loading/jvmti_support.h"
#include "support/scope_exit.h"

namespace sunda {
namespace {

/// Suspending a carrier does not stop the virtual thread on it.
bool is_carrier(JNIEnv* env, jthread thread) {
  JvmtiArray<char> signature;
  jvmti()->GetClassSignature(env->GetObjectClass(thread), &signature.data, nullptr);
  return signature.data == nullptr ||
         std::string_view(signature.data) == "Ljdk/internal/misc/CarrierThread;";
}

/// Two threads that suspended each other would never wake.
constinit std::mutex one_at_a_time;
bool is_ending = false;
thread_local bool runs_alone = false;

/// Once the JVM has announced its end, no thread can be resumed, and the one that exits would hang.
bool watch_for_the_end() {
  jvmtiEnv* watcher = open_jvmti(java_vm()).release();
  jvmtiEventCallbacks callbacks{};
  callbacks.VMDeath = [](jvmtiEnv*, JNIEnv*) {
    const std::lock_guard lock(one_at_a_time);
    is_ending = true;
  };
  return watcher != nullptr &&
         watcher->SetEventCallbacks(&callbacks, sizeof callbacks) == JVMTI_ERROR_NONE &&
         watcher->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, nullptr) ==
             JVMTI_ERROR_NONE;
}

class Suspension {
 public:
  explicit Suspension(JNIEnv* env) : env_(env) {
    capability_.can_suspend = 1;
    jvmti()->GetCurrentThread(&self_);
  }
  Suspension(const Suspension&) = delete;
  Suspension& operator=(const Suspension&) = delete;
  ~Suspension() {
    for (jthread thread : suspended_) jvmti()->ResumeThread(thread);
    jvmti()->RelinquishCapabilities(&capability_);  // HotSpot gives it to one agent at a time.
  }

  /// Goes over the threads until it finds none running, as one may start another meanwhile.
  bool take_all() {
    if (jvmti()->AddCapabilities(&capability_) != JVMTI_ERROR_NONE) return false;
    for (size_t before = SIZE_MAX; before != suspended_.size();) {
      before = suspended_.size();
      JvmtiArray<jthread> threads;
      if (jvmti()->GetAllThreads(&threads.count, &threads.data) != JVMTI_ERROR_NONE) return false;
      suspended_.reserve(before + threads.count);
      env_->EnsureLocalCapacity(2 * threads.count);
      if (!std::ranges::all_of(threads, [&](jthread thread) { return take(thread); })) return false;
    }
    return true;
  }

 private:
  bool take(jthread thread) {
    if (env_->IsSameObject(thread, self_) != JNI_FALSE) return true;
    if (is_carrier(env_, thread)) return false;
    const jvmtiError error = jvmti()->SuspendThread(thread);
    if (error == JVMTI_ERROR_NONE) suspended_.push_back(thread);
    return error == JVMTI_ERROR_NONE || error == JVMTI_ERROR_THREAD_SUSPENDED ||
           error == JVMTI_ERROR_THREAD_NOT_ALIVE;
  }

  JNIEnv* const env_;
  jvmtiCapabilities capability_ = no_capabilities();
  jthread self_ = nullptr;
  std::vector<jthread> suspended_;
};

}  // namespace

bool is_alone() { return runs_alone; }

void run_alone(JNIEnv* env, const std::function<void()>& action) {
  static const bool is_watching = watch_for_the_end();
  const std::lock_guard lock(one_at_a_time);
  if (!is_watching || is_ending) return;
  const LocalFrame frame(env);
  Suspension suspension(env);
  if (!suspension.take_all()) return;
  runs_alone = true;
  const ScopeExit end([] { runs_alone = false; });
  action();
}

}  // namespace sunda
