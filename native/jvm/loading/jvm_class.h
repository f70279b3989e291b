#pragma once
#include <jni.h>

#include <atomic>
#include <memory>
#include <mutex>

#include "classfile/linkage.h"
#include "classfile/loaded_class.h"
#include "jvm/jni_support.h"

namespace sunda {

/// A failure to link that Java code threw. A resumed item must get the very throwable.
class JvmLinkageError : public LinkageError {
 public:
  /// Takes the pending exception. Throws JavaException if the JVM is only short of stack or memory.
  static JvmLinkageError take(JNIEnv* env);

  jthrowable throwable() const { return throwable_->get<jthrowable>(); }

 private:
  JvmLinkageError(const std::string& message, std::shared_ptr<const GlobalRef> throwable)
      : LinkageError(kGeneralError, message), throwable_(std::move(throwable)) {}

  std::shared_ptr<const GlobalRef> throwable_;
};

/// A class of the running JVM, which it holds weakly.
class JvmClass final : public LoadedClass {
 public:
  /// The one instance for `klass`. Throws Refusal or JavaException.
  static const JvmClass& of(JNIEnv* env, jclass klass);
  /// Null unless `of` has made it. Runs no Java code.
  static const JvmClass* find(JNIEnv* env, jclass klass);

  JvmClass(JNIEnv* env, jclass klass);
  JvmClass(const JvmClass&) = delete;
  JvmClass& operator=(const JvmClass&) = delete;
  ~JvmClass() override;

  bool is_initialized() const override;
  Object mirror() const override { return mirror_; }
  int64_t offset_of(const Field& field) const override;

  const Class& load(std::string_view class_name) const override;
  bool has_same_loader(const Class& other) const override;
  bool is_exported_to(const Class& user) const override;
  void require_linked() const override;
  const Class& nest_host() const override;
  std::string simple_name() const override;
  Object intern(std::string_view text) const override;
  Lambda link_lambda(const ClassPool& pool, int index) const override;

  /// A weak reference; null for the boot loader.
  jobject loader() const { return loader_; }
  /// Makes this class's loader keep `object` alive, and returns a weak reference to it.
  jobject keep_alive(JNIEnv* env, jobject object) const;

 private:
  void try_initialize() const override;
  std::vector<MethodInfo> read_methods() const override;
  std::unique_ptr<ClassCode> read_code() const override;

  void describe_array(JNIEnv* env, jclass klass);
  void describe_class(JNIEnv* env, jclass klass);
  void catch_up() const;
  void read_fields(jclass klass);
  bool needs_finalizing(jclass klass) const;

  template <class Body>
  decltype(auto) linking(Body body) const;

  jclass mirror_ = nullptr;
  jweak loader_ = nullptr;
  std::atomic<bool> is_linked_ = true;
  mutable std::once_flag linked_late_;
  mutable std::atomic<bool> is_initialized_ = false;
  mutable std::atomic<const Class*> nest_host_ = nullptr;
};

inline const JvmClass& as_jvm(const Class& klass) { return static_cast<const JvmClass&>(klass); }

/// `Class.forName`, for a name as class files spell it, without initialising. Throws JavaException.
jclass load_class(JNIEnv* env, jobject loader, std::string_view name);

}  // namespace sunda
