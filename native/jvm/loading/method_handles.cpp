#include "jvm/loading/method_handles.h"

#include "classfile/dynamic/expansion.h"
#include "jvm/classes.h"
#include "jvm/loading/jvm_class.h"

namespace sunda {
namespace {

constexpr const char* kHandle = "java/lang/invoke/MethodHandle";
constexpr const char* kMethodType = "java/lang/invoke/MethodType";
constexpr const char* kMemberName = "java/lang/invoke/MemberName";

const BootClass kObject{"java/lang/Object"};
const BootClass kCallSite{"java/lang/invoke/CallSite"};
const BootMethod kParseType{
    kMethodType, "fromMethodDescriptorString",
    "(Ljava/lang/String;Ljava/lang/ClassLoader;)Ljava/lang/invoke/MethodType;"};
const BootMethod kReturnType{kMethodType, "returnType", "()Ljava/lang/Class;"};
const BootMethod kLinkHandle{
    "java/lang/invoke/MethodHandleNatives", "linkMethodHandleConstant",
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)"
    "Ljava/lang/invoke/MethodHandle;"};
const BootMethod kInvokeBootstrap{
    "java/lang/invoke/BootstrapMethodInvoker", "invoke",
    "(Ljava/lang/Class;Ljava/lang/invoke/MethodHandle;Ljava/lang/String;Ljava/lang/Object;"
    "Ljava/lang/Object;Ljava/lang/Class;)Ljava/lang/Object;"};
const BootMethod kDynamicInvoker{"java/lang/invoke/CallSite", "dynamicInvoker",
                                 "()Ljava/lang/invoke/MethodHandle;"};
const BootMethod kAsFixedArity{kHandle, "asFixedArity", "()Ljava/lang/invoke/MethodHandle;"};
const BootMethod kInvokeWithArguments{kHandle, "invokeWithArguments",
                                      "([Ljava/lang/Object;)Ljava/lang/Object;"};
const BootMethod kNewMemberName{kMemberName, "<init>", "(Ljava/lang/reflect/Method;)V"};
const BootMethod kIsCallerSensitive{kMemberName, "isCallerSensitive", "()Z"};

/// What a method's host slot holds when JNI can call it.
char no_handle = 0;

/// An Object[] of `element(0)`, `element(1)` and so on.
template <class Element>
jobjectArray object_array(JNIEnv* env, size_t length, Element element) {
  jobjectArray array =
      checked(env, env->NewObjectArray(static_cast<jsize>(length), kObject.get(env), nullptr));
  for (size_t i = 0; i < length; ++i) {
    const LocalFrame frame(env);
    env->SetObjectArrayElement(array, static_cast<jsize>(i), element(i));
    check_java(env);
  }
  return array;
}

/// Fills the constant's host slot with what `make` returns, unless another thread is first.
template <class Make>
jobject cached(JNIEnv* env, const ClassPool& pool, int index, Make make) {
  std::atomic<Object>& slot = pool.host_slot(index);
  if (slot == nullptr) {
    const LocalFrame frame(env);
    jobject made = make();
    Object none = nullptr;
    slot.compare_exchange_strong(
        none, made == nullptr ? Object{&no_handle} : as_jvm(pool.owner()).keep_alive(env, made));
  }
  return slot == &no_handle ? nullptr : static_cast<jobject>(slot.load());
}

/// A MethodType, or a Class for a field descriptor.
jobject type_of(JNIEnv* env, const ClassPool& pool, std::string_view descriptor) {
  if (!descriptor.starts_with('(')) {
    return kReturnType.call(env, type_of(env, pool, "()" + std::string(descriptor)));
  }
  return kParseType.call_static(env, to_java_string(env, descriptor),
                                as_jvm(pool.owner()).loader());
}

jobject link_handle(JNIEnv* env, const ClassPool& pool, HandleRef handle) {
  const MemberRef member = pool.file().pool.member(handle.member_index);
  return kLinkHandle.call_static(env, jni_class(pool.owner()), jint{handle.reference_kind},
                                 jni_class(pool.link_class(member.class_index)),
                                 to_java_string(env, member.name),
                                 type_of(env, pool, member.descriptor));
}

/// Returns a CallSite, or the value of a dynamic constant.
jobject run_bootstrap(JNIEnv* env, const ClassPool& pool, int index) {
  const DynamicSite site(pool, index);
  const int handle = pool.file().bootstrap(site.constants().dynamic(index)).handle;
  jobject bootstrap = resolve_constant(env, pool, handle);
  jobject type = type_of(env, pool, site.descriptor);
  jobject arguments = object_array(env, site.arguments.size(), [&](size_t i) {
    return resolve_constant(env, pool, site.arguments[i]);
  });
  const bool is_call_site = site.constants().tag(index) == ConstantTag::kInvokeDynamic;
  return kInvokeBootstrap.call_static(env, is_call_site ? kCallSite.get(env) : type, bootstrap,
                                      to_java_string(env, site.name), type, arguments,
                                      jni_class(pool.owner()));
}

jobject load_constant(JNIEnv* env, const ClassPool& pool, int index) {
  const ConstantPool& constants = pool.file().pool;
  const auto number = [&](Kind kind) { return box(env, kind, {constants.number(index)}); };
  switch (constants.tag(index)) {
    case ConstantTag::kInteger: return number(Kind::kInt);
    case ConstantTag::kLong: return number(Kind::kLong);
    case ConstantTag::kFloat: return number(Kind::kFloat);
    case ConstantTag::kDouble: return number(Kind::kDouble);
    case ConstantTag::kClass: return jni_class(pool.link_class(index));
    case ConstantTag::kString: return static_cast<jobject>(pool.link_string(index));
    case ConstantTag::kMethodType: return type_of(env, pool, constants.method_type(index));
    case ConstantTag::kMethodHandle:
      return cached(env, pool, index,
                    [&] { return link_handle(env, pool, constants.handle(index)); });
    default: return cached(env, pool, index, [&] { return run_bootstrap(env, pool, index); });
  }
}

bool is_caller_sensitive(JNIEnv* env, const Method& method) {
  jobject reflected =
      checked(env, env->ToReflectedMethod(jni_class(*method.owner), jni_method(method),
                                          method.flags.is_static()));
  return kIsCallerSensitive.call<bool>(env, kNewMemberName.construct(env, reflected));
}

}  // namespace

jobject resolve_constant(JNIEnv* env, const ClassPool& pool, int index) {
  LocalFrame frame(env);
  return frame.close(load_constant(env, pool, index));
}

jobject link_call_site(JNIEnv* env, const ClassPool& pool, int index) {
  return cached(env, pool, index,
                [&] { return kDynamicInvoker.call(env, run_bootstrap(env, pool, index)); });
}

jobject handle_for_call(JNIEnv* env, const ClassPool& pool, int index, const Method& method) {
  if (!method.owner->is_jdk) return nullptr;
  if (pool.owner().is_jdk && !method.is_polymorphic) return nullptr;  // Our caller is as trusted.
  return cached(env, pool, index, [&]() -> jobject {
    if (!method.is_polymorphic && !is_caller_sensitive(env, method)) return nullptr;
    const int kind =
        method.flags.is_static() ? HandleRef::kInvokeStatic : HandleRef::kInvokeVirtual;
    return kAsFixedArity.call(env, link_handle(env, pool, {kind, index}));
  });
}

JavaValue invoke_handle(JNIEnv* env, jobject handle, std::string_view descriptor,
                        std::span<const JavaValue> arguments) {
  Signature signature = parse_signature(descriptor);
  if (arguments.size() > signature.parameters.size()) {
    signature.parameters.insert(signature.parameters.begin(), descriptor_of(Kind::kRef));
  }
  LocalFrame frame(env);
  jobject boxes = object_array(env, arguments.size(), [&](size_t i) {
    return box(env, kind_of(signature.parameters[i]), arguments[i]);
  });
  JavaValue result =
      unbox(env, kind_of(signature.result), kInvokeWithArguments.call(env, handle, boxes));
  result.object = frame.close(result.object);
  return result;
}

}  // namespace sunda
