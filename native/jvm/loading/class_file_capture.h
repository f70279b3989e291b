// Gets the class file of a loaded class, which JVMTI shows only to a hook during a
// retransformation. It is a header alone, so that the hook's library needs no more of this layer.
#pragma once
#include <jvmti.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sunda {

class ClassFileCapture {
 public:
  /// Empty if the JVM refuses. `reader` must be able to retransform, and must be new: hooks run in
  /// the order that their environments were made, and only the last sees other agents' changes.
  /// `klass` must not be a local reference, as the hook runs in another frame.
  static std::vector<uint8_t> read(jvmtiEnv* reader, jclass klass) {
    ClassFileCapture capture(reader, klass);
    jvmtiEventCallbacks callbacks{};
    callbacks.ClassFileLoadHook = copy_and_abort;
    ClassFileCapture* const outer = std::exchange(current_, &capture);
    if (reader->SetEventCallbacks(&callbacks, sizeof callbacks) == JVMTI_ERROR_NONE &&
        reader->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, nullptr) ==
            JVMTI_ERROR_NONE) {
      reader->RetransformClasses(1, &klass);
    }
    current_ = outer;
    return std::move(capture.bytes_);
  }

  /// Whether this thread's retransformation of the class is only a capture.
  static bool is_reading(JNIEnv* env, jclass klass) {
    return klass != nullptr && current_ != nullptr && env->IsSameObject(klass, current_->klass_);
  }

 private:
  ClassFileCapture(jvmtiEnv* reader, jclass klass) : reader_(reader), klass_(klass) {
    char* signature = nullptr;
    if (reader->GetClassSignature(klass, &signature, nullptr) != JVMTI_ERROR_NONE) return;
    const std::string_view text = signature;
    name_ = text.substr(1, text.size() - 2);
    reader->Deallocate(reinterpret_cast<unsigned char*>(signature));
  }

  /// Hands back a class file that is too short to parse. The retransformation then fails before it
  /// reaches a safepoint, so no compiled code is thrown away.
  static void JNICALL copy_and_abort(jvmtiEnv* reader, JNIEnv* env, jclass redefined,
                                     jobject /*loader*/, const char* name, jobject /*domain*/,
                                     jint size, const unsigned char* data, jint* new_size,
                                     unsigned char** new_data) {
    if (!is_reading(env, redefined) || current_->reader_ != reader) return;
    // HotSpot loads other classes on the way here, and passes them off as the redefined one.
    if (name == nullptr || current_->name_ != name) return;
    if (reader->Allocate(1, new_data) == JVMTI_ERROR_NONE) {
      **new_data = 0;
      *new_size = 1;
    }
    try {
      current_->bytes_.assign(data, data + size);
    } catch (const std::bad_alloc&) {
      current_->bytes_.clear();
    }
  }

  static inline thread_local ClassFileCapture* current_ = nullptr;

  jvmtiEnv* reader_;
  jclass klass_;
  std::string name_;
  std::vector<uint8_t> bytes_;
};

}  // namespace sunda
