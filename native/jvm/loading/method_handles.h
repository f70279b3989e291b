// The parts of linking that only java.lang.invoke can do. Each function acts with the rights of
// the pool's class, may run its code, and throws JavaException or LinkageError. The references that
// they return are valid as long as the class, unless they are said to be local.
#pragma once
#include <jni.h>

#include <span>
#include <string_view>

#include "classfile/class_pool.h"
#include "jvm/java_value.h"

namespace sunda {

/// A new local reference to any loadable constant; a number is boxed.
jobject resolve_constant(JNIEnv* env, const ClassPool& pool, int index);

/// A handle that does what an invokedynamic does. It has its own CallSite, not the JVM's.
jobject link_call_site(JNIEnv* env, const ClassPool& pool, int index);

/// A handle for the static or virtual call of `method` at `index`, if JNI cannot make that call,
/// and otherwise null. It cannot if the method is signature-polymorphic, or asks who its caller is.
jobject handle_for_call(JNIEnv* env, const ClassPool& pool, int index, const Method& method);

/// `arguments` match the parameters of `descriptor`, after a receiver if there is one more of them.
/// A reference that is returned is local.
JavaValue invoke_handle(JNIEnv* env, jobject handle, std::string_view descriptor,
                        std::span<const JavaValue> arguments);

}  // namespace sunda
