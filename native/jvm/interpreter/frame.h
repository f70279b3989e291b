#pragma once
#include <jni.h>

#include <memory>
#include <vector>

#include "classfile/linking_pool.h"
#include "jvm/java_value.h"

namespace sunda {

/// A local variable or operand. A local reference is deleted with the last slot that holds it, so
/// loops use a bounded number of them, and keep alive only what Java's own frame would.
class Slot {
 public:
  Slot() = default;
  /// Does not own the reference.
  explicit Slot(JavaValue value) : value_(value) {}
  /// Owns the local reference, if there is one.
  Slot(JNIEnv* env, JavaValue value) : value_(value) {
    if (value.object != nullptr) owner_ = std::make_shared<Owner>(env, value.object);
  }

  JavaValue value() const { return value_; }
  int64_t bits() const { return value_.bits; }
  int32_t as_int() const { return static_cast<int32_t>(value_.bits); }
  jobject object() const { return value_.object; }

 private:
  struct Owner {
    Owner(JNIEnv* jni, jobject local) : env(jni), object(local) {}
    Owner(const Owner&) = delete;
    Owner& operator=(const Owner&) = delete;
    ~Owner() { env->DeleteLocalRef(object); }

    JNIEnv* env;
    jobject object;
  };

  JavaValue value_;
  std::shared_ptr<Owner> owner_;
};

/// One activation. `pc` stays on an instruction until that completes, a call included.
struct Frame {
  /// The method has code, and its pool is a `LinkingPool`.
  explicit Frame(const Method& running)
      : method(&running),
        code(running.code()),
        pool(static_cast<const LinkingPool*>(&running.pool())),
        locals(code->max_locals) {}

  const Instruction& instruction() const { return code->instructions[pc]; }

  void push(Kind kind, Slot slot) {
    if (kind != Kind::kVoid) stack.push_back(std::move(slot));
    if (slots_of(kind) == 2) stack.emplace_back();
  }
  void push_bits(Kind kind, int64_t bits) { push(kind, Slot({bits})); }

  Slot pop(Kind kind) {
    if (kind == Kind::kVoid) return {};
    if (slots_of(kind) == 2) stack.pop_back();
    Slot top = std::move(stack.back());
    stack.pop_back();
    return top;
  }

  const Method* method;
  const Code* code;
  const LinkingPool* pool;
  int pc = 0;
  std::vector<Slot> locals, stack;
};

}  // namespace sunda
