// The running JVM's classes, as `classfile/model.h` describes them.
//
// A `Class` holds its JVM class weakly, so loaders can be unloaded, and is itself never freed. Any
// function of the model may call into Java: use none in a critical region, with an exception
// pending, or under a lock that a class loader's thread could want. Each throws JavaException if
// the JVM is out of stack or memory. Each `Object` is a `jobject`.
#pragma once
#include <jni.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "classfile/model.h"
#include "jvm/jni_support.h"

namespace sunda {

/// Links the class if it can, but does not initialise it. Throws Refusal if it is a primitive
/// type's, or if this JVM lacks the JVMTI capabilities to read it.
const Class& class_from_jni(JNIEnv* env, jclass klass);
/// The class of `object`, which is not null.
const Class& class_of_object(JNIEnv* env, jobject object);
/// Loads a class of the boot loader by its name: "java/lang/String" or "[I". Throws Refusal.
const Class& boot_class(std::string_view name);

/// A weak global reference, to use as it is while something keeps the class alive.
inline jclass jni_class(const Class& klass) { return static_cast<jclass>(klass.mirror()); }
/// Neither initialises the class. A method of an expanded call site has no ID: null.
jfieldID jni_field(const Field& field);
jmethodID jni_method(const Method& method);

/// Whether the class has been collected, which makes its JNI IDs invalid.
bool is_unloaded(JNIEnv* env, const Class& klass);

/// Initialises the class as its first use in Java would. Throws JavaException.
void initialize_class(JNIEnv* env, const Class& klass);

/// Changes when a class whose code was read has been redefined; usually costs one atomic load.
/// Read it before compiling, and compile again when it differs. Look-ups then give new `Method`s
/// for that class, while the old ones keep their code, so frames in them can still be resumed.
uint64_t code_epoch(JNIEnv* env);

/// Its objects are global references. One thread at a time may use it, and any thread may.
class JvmHeap final : public Heap {
 public:
  /// Makes any kind of reference, or null, an object of this heap.
  Object hold(jobject object);

  const Class& class_of(Object object) override;
  const Class* mirrored_class(Object object) override;
  bool same(Object a, Object b) override;
  int32_t identity_hash(Object object) override;
  Object read_object(Object object, const Field& field) override;
  int64_t read_bits(Object object, const Field& field) override;
  int32_t length(Object array) override;
  /// Null if `index` is out of bounds.
  Object element(Object array, int32_t index) override;

 private:
  std::vector<GlobalRef> held_;
};

}  // namespace sunda
