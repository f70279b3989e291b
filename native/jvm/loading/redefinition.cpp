// JVMTI announces a redefinition before it happens, and never says whether it did. So the hook only
// notes the class, and `code_epoch` looks at the count that HotSpot keeps of its redefinitions.
#include "jvm/loading/redefinition.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>

#include "jvm/classes.h"
#include "jvm/loading/class_file_capture.h"
#include "jvm/loading/jvm_class.h"
#include "jvm/loading/jvmti_support.h"

namespace sunda {
namespace {

const BootField kRedefinedCount{"java/lang/Class", "classRedefinedCount", "I"};

class Announcements {
 public:
  explicit Announcements(jfieldID count) : count_(count) {}

  void add(JNIEnv* env, jclass klass) {
    const jint count = env->GetIntField(klass, count_);
    const std::scoped_lock lock(mutex_);
    const bool is_known = std::ranges::any_of(pending_, [&](const Announcement& earlier) {
      return earlier.count == count && env->IsSameObject(earlier.klass, klass);
    });
    if (!is_known) pending_.push_back({env->NewWeakGlobalRef(klass), count});
    any_pending_ = true;
  }

  uint64_t epoch(JNIEnv* env) {
    if (any_pending_) {
      const std::scoped_lock lock(mutex_);
      pending_.remove_if(
          [&](const Announcement& announcement) { return settle(env, announcement); });
      any_pending_ = !pending_.empty();
    }
    return epoch_;
  }

 private:
  struct Announcement {
    jweak klass;
    jint count;
  };

  /// False while the redefinition has not happened.
  bool settle(JNIEnv* env, const Announcement& announcement) {
    const LocalFrame frame(env);
    if (auto* klass = static_cast<jclass>(env->NewLocalRef(announcement.klass))) {
      if (env->GetIntField(klass, count_) == announcement.count) return false;
      const JvmClass* known = JvmClass::find(env, klass);
      if (known != nullptr && known->forget_code()) ++epoch_;
    }
    env->DeleteWeakGlobalRef(announcement.klass);
    return true;
  }

  jfieldID count_;
  std::mutex mutex_;
  std::list<Announcement> pending_;
  std::atomic<bool> any_pending_ = false;
  std::atomic<uint64_t> epoch_ = 0;
};

/// Never destroyed: the JVM's threads may outlive static destructors.
std::atomic<Announcements*> announcements = nullptr;

void JNICALL announce(jvmtiEnv* /*watcher*/, JNIEnv* env, jclass redefined, jobject /*loader*/,
                      const char* /*name*/, jobject /*domain*/, jint /*size*/,
                      const unsigned char* /*data*/, jint* /*new_size*/,
                      unsigned char** /*new_data*/) {
  if (redefined == nullptr || ClassFileCapture::is_reading(env, redefined)) return;
  jni_boundary(env, [&] { announcements.load()->add(env, redefined); });
}

}  // namespace

void watch_redefinitions() {
  jfieldID count = kRedefinedCount.id(jni_env());
  [[maybe_unused]] static const bool watching = [&] {
    announcements = new Announcements(count);
    set_class_file_hook(jvmti(), announce);
    return true;
  }();
}

uint64_t code_epoch(JNIEnv* env) {
  Announcements* const watched = announcements;
  return watched == nullptr ? 0 : watched->epoch(env);
}

}  // namespace sunda
