// The plumbing that all JNI code shares.
#pragma once
#include <jni.h>

#include <atomic>
#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

namespace sunda {

/// Call once, from JNI_OnLoad, before anything else in this layer.
void set_java_vm(JavaVM* vm);
JavaVM* java_vm();

/// This thread's. A thread that the JVM does not know is attached as a daemon until it ends.
JNIEnv* jni_env();

/// A Java exception is pending on this thread. Whoever catches this clears it or returns to Java.
class JavaException : public std::exception {
 public:
  const char* what() const noexcept override { return "a Java exception is pending"; }
};

inline void check_java(JNIEnv* env) {
  if (env->ExceptionCheck()) throw JavaException();
}

/// Passes on the result of a JNI call that may have thrown.
template <class T>
T checked(JNIEnv* env, T result) {
  check_java(env);
  return result;
}

/// Throws a new instance of the boot class `class_name`, in Java and in C++.
[[noreturn]] void throw_java(JNIEnv* env, const char* class_name, const std::string& message);

/// Clears the pending exception, and returns its `toString()`.
std::string take_java_exception(JNIEnv* env);

/// As `take_java_exception`, for an exception that is taken to say something about a class. Running
/// out of stack or memory does not, so that stays pending, and this throws JavaException.
std::string take_linkage_failure(JNIEnv* env);

/// Leaves a Java exception pending for the C++ exception that is being handled.
void translate_current_exception(JNIEnv* env) noexcept;

/// Runs the body of a native method. If it throws, the result is zero and a Java exception is
/// pending: the one that already was, else an OutOfMemoryError or InternalError with `what()`.
template <class Body>
auto jni_boundary(JNIEnv* env, Body&& body) noexcept -> decltype(body()) {
  try {
    return body();
  } catch (...) {
    translate_current_exception(env);
    return decltype(body())();
  }
}

/// Frees the local references that are made during its life.
class LocalFrame {
 public:
  explicit LocalFrame(JNIEnv* env, jint capacity = 32);
  LocalFrame(const LocalFrame&) = delete;
  LocalFrame& operator=(const LocalFrame&) = delete;
  ~LocalFrame();

  /// Ends the frame now, and returns a reference to `survivor` in the enclosing one.
  template <class Ref>
  Ref close(Ref survivor) {
    is_open_ = false;
    return static_cast<Ref>(env_->PopLocalFrame(survivor));
  }

 private:
  JNIEnv* env_;
  bool is_open_ = true;
};

/// Owns a global reference, or null. May be destroyed on any thread, but do not make one static.
class GlobalRef {
 public:
  GlobalRef() = default;
  GlobalRef(JNIEnv* env, jobject object);

  template <class Ref = jobject>
  Ref get() const {
    return static_cast<Ref>(ref_.get());
  }
  explicit operator bool() const { return ref_ != nullptr; }

 private:
  struct Delete {
    void operator()(jobject ref) const noexcept;
  };
  std::unique_ptr<_jobject, Delete> ref_;
};

/// Both use modified UTF-8, as class files do. Null gives an empty string.
std::string from_java_string(JNIEnv* env, jobject string);
jstring to_java_string(JNIEnv* env, std::string_view text);

/// A class of the boot loader, found and initialised on first use, without a lock. Like the next
/// two types it is meant to be a constant: `const BootClass kString{"java/lang/String"};`
class BootClass {
 public:
  constexpr explicit BootClass(const char* name) : name_(name) {}

  jclass get(JNIEnv* env) const;

 private:
  const char* name_;
  mutable std::atomic<jclass> class_ = nullptr;
};

/// An instance field of a boot class, private or not.
class BootField {
 public:
  constexpr BootField(const char* owner, const char* name, const char* descriptor)
      : owner_(owner), name_(name), descriptor_(descriptor) {}

  jfieldID id(JNIEnv* env) const;

 private:
  BootClass owner_;
  const char *name_, *descriptor_;
  mutable std::atomic<jfieldID> id_ = nullptr;
};

/// A method or constructor of a boot class, private or not. Calls throw JavaException. `Result` is
/// void, bool, jint, jlong or a reference type; arguments must have the descriptor's JNI types.
class BootMethod {
 public:
  constexpr BootMethod(const char* owner, const char* name, const char* descriptor)
      : owner_(owner), name_(name), descriptor_(descriptor) {}

  template <class Result = jobject, class... Arguments>
  Result call(JNIEnv* env, jobject receiver, Arguments... arguments) const {
    return dispatch<Result>(env, &JNIEnv::CallVoidMethod, &JNIEnv::CallBooleanMethod,
                            &JNIEnv::CallIntMethod, &JNIEnv::CallLongMethod,
                            &JNIEnv::CallObjectMethod, receiver, id(env, false), arguments...);
  }

  template <class Result = jobject, class... Arguments>
  Result call_static(JNIEnv* env, Arguments... arguments) const {
    return dispatch<Result>(env, &JNIEnv::CallStaticVoidMethod, &JNIEnv::CallStaticBooleanMethod,
                            &JNIEnv::CallStaticIntMethod, &JNIEnv::CallStaticLongMethod,
                            &JNIEnv::CallStaticObjectMethod, owner_.get(env), id(env, true),
                            arguments...);
  }

  template <class... Arguments>
  jobject construct(JNIEnv* env, Arguments... arguments) const {
    return checked(env, env->NewObject(owner_.get(env), id(env, false), arguments...));
  }

 private:
  jmethodID id(JNIEnv* env, bool is_static) const;

  template <class Result>
  static Result dispatch(JNIEnv* env, auto call_void, auto call_boolean, auto call_int,
                         auto call_long, auto call_object, auto... arguments) {
    if constexpr (std::is_void_v<Result>) {
      (env->*call_void)(arguments...);
      check_java(env);
    } else if constexpr (std::is_same_v<Result, bool>) {
      return checked(env, (env->*call_boolean)(arguments...)) != JNI_FALSE;
    } else if constexpr (std::is_same_v<Result, jint>) {
      return checked(env, (env->*call_int)(arguments...));
    } else if constexpr (std::is_same_v<Result, jlong>) {
      return checked(env, (env->*call_long)(arguments...));
    } else {
      return static_cast<Result>(checked(env, (env->*call_object)(arguments...)));
    }
  }

  BootClass owner_;
  const char *name_, *descriptor_;
  mutable std::atomic<jmethodID> id_ = nullptr;
};

}  // namespace sunda
