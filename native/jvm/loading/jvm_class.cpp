#include "jvm/loading/jvm_class.h"

#include <fmt/format.h>

#include <algorithm>
#include <shared_mutex>
#include <unordered_map>

#include "classfile/descriptor.h"
#include "classfile/dynamic/expansion.h"
#include "classfile/linkage.h"
#include "jvm/classes.h"
#include "jvm/loading/code_reader.h"
#include "jvm/loading/jvmti_support.h"
#include "jvm/loading/method_handles.h"
#include "jvm/loading/redefinition.h"
#include "support/refusal.h"

namespace sunda {
namespace {

constexpr const char* kClass = "java/lang/Class";
constexpr const char* kUnsafe = "jdk/internal/misc/Unsafe";
constexpr const char* kLoaderValue = "jdk/internal/loader/ClassLoaderValue";
constexpr uint16_t kFinalFlag = 0x0010, kAbstractFlag = 0x0400;

const BootMethod kForName{kClass, "forName",
                          "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;"};
const BootMethod kComponentType{kClass, "getComponentType", "()Ljava/lang/Class;"};
const BootMethod kNestHost{kClass, "getNestHost", "()Ljava/lang/Class;"};
const BootMethod kSimpleName{kClass, "getSimpleName", "()Ljava/lang/String;"};
const BootMethod kDeclaredFields{kClass, "getDeclaredFields0", "(Z)[Ljava/lang/reflect/Field;"};
const BootMethod kPlatformLoader{"jdk/internal/loader/ClassLoaders", "platformClassLoader",
                                 "()Ljava/lang/ClassLoader;"};
const BootMethod kIntern{"java/lang/String", "intern", "()Ljava/lang/String;"};
const BootMethod kGetUnsafe{kUnsafe, "getUnsafe", "()Ljdk/internal/misc/Unsafe;"};
const BootMethod kOffsetByName{kUnsafe, "objectFieldOffset",
                               "(Ljava/lang/Class;Ljava/lang/String;)J"};
const BootMethod kInstanceOffset{kUnsafe, "objectFieldOffset", "(Ljava/lang/reflect/Field;)J"};
const BootMethod kStaticOffset{kUnsafe, "staticFieldOffset", "(Ljava/lang/reflect/Field;)J"};
const BootMethod kNewLoaderValue{kLoaderValue, "<init>", "()V"};
const BootMethod kPutLoaderValue{kLoaderValue, "putIfAbsent",
                                 "(Ljava/lang/ClassLoader;Ljava/lang/Object;)Ljava/lang/Object;"};
const BootMethod kInterfaces{kClass, "getInterfaces0", "()[Ljava/lang/Class;"};
const BootMethod kModule{kClass, "getModule", "()Ljava/lang/Module;"};
const BootMethod kVerifyModuleAccess{"jdk/internal/reflect/Reflection", "verifyModuleAccess",
                                     "(Ljava/lang/Module;Ljava/lang/Class;)Z"};
const BootMethod kNewNoClassDef{"java/lang/NoClassDefFoundError", "<init>",
                                "(Ljava/lang/String;)V"};
const BootMethod kInitCause{"java/lang/Throwable", "initCause",
                            "(Ljava/lang/Throwable;)Ljava/lang/Throwable;"};
const BootClass kClassNotFound{"java/lang/ClassNotFoundException"};

/// Every `JvmClass`, by the identity hash of its mirror.
struct Registry {
  const JvmClass* find(JNIEnv* env, jclass klass, jint hash) const {
    for (auto [entry, end] = classes.equal_range(hash); entry != end; ++entry) {
      if (env->IsSameObject(jni_class(*entry->second), klass)) return entry->second.get();
    }
    return nullptr;
  }

  std::shared_mutex mutex;
  std::unordered_multimap<jint, std::unique_ptr<JvmClass>> classes;
};

Registry& registry() {
  static auto* const instance = new Registry;  // The JVM's threads may outlive static destructors.
  return *instance;
}

jint identity_hash(jclass klass) {
  jint hash = 0;
  check_jvmti(jvmti()->GetObjectHashCode(klass, &hash), "GetObjectHashCode");
  return hash;
}

bool has_status(jclass klass, jint wanted) {
  jint status = 0;
  return jvmti()->GetClassStatus(klass, &status) == JVMTI_ERROR_NONE && (status & wanted) != 0;
}

/// JVMTI describes only linked classes, and reflection links one without initialising it.
void link(JNIEnv* env, jclass klass) {
  if (has_status(klass, JVMTI_CLASS_STATUS_PREPARED)) return;
  try {
    kDeclaredFields.call(env, klass, /*publicOnly=*/JNI_TRUE);
  } catch (const JavaException&) {
    if (!has_status(klass, JVMTI_CLASS_STATUS_PREPARED)) throw;
    env->ExceptionClear();  // Only a field's type is missing.
  }
}

std::vector<MethodInfo> list_methods(jclass klass) {
  JvmtiArray<jmethodID> ids;
  check_jvmti(jvmti()->GetClassMethods(klass, &ids.count, &ids.data), "GetClassMethods");
  std::vector<MethodInfo> methods;
  methods.reserve(ids.count);
  for (jmethodID id : ids) {
    JvmtiArray<char> name, descriptor;
    jint flags = 0;
    check_jvmti(jvmti()->GetMethodName(id, &name.data, &descriptor.data, nullptr), "GetMethodName");
    check_jvmti(jvmti()->GetMethodModifiers(id, &flags), "GetMethodModifiers");
    methods.push_back({name.data, descriptor.data, {static_cast<uint16_t>(flags)}, id});
  }
  return methods;
}

}  // namespace

jclass load_class(JNIEnv* env, jobject loader, std::string_view name) {
  return kForName.call_static<jclass>(env, to_java_string(env, java_name_of(name)),
                                      /*initialize=*/JNI_FALSE, loader);
}

JvmLinkageError JvmLinkageError::take(JNIEnv* env) {
  jthrowable thrown = env->ExceptionOccurred();
  const std::string message = take_linkage_failure(env);
  return {message, std::make_shared<const GlobalRef>(env, thrown)};
}

const JvmClass* JvmClass::find(JNIEnv* env, jclass klass) {
  const jint hash = identity_hash(klass);
  const std::shared_lock lock(registry().mutex);
  return registry().find(env, klass, hash);
}

const JvmClass& JvmClass::of(JNIEnv* env, jclass klass) {
  if (const JvmClass* known = find(env, klass)) {
    known->catch_up();
    return *known;
  }
  auto made = std::make_unique<JvmClass>(env, klass);
  const jint hash = identity_hash(klass);
  const std::scoped_lock lock(registry().mutex);
  if (const JvmClass* winner = registry().find(env, klass, hash)) return *winner;
  return *registry().classes.emplace(hash, std::move(made))->second;
}

JvmClass::JvmClass(JNIEnv* env, jclass klass) {
  const LocalFrame frame(env);
  JvmtiArray<char> signature;
  check_jvmti(jvmti()->GetClassSignature(klass, &signature.data, nullptr), "GetClassSignature");
  if (kind_of(signature.data) != Kind::kRef) throw Refusal("a primitive type is not a class");
  name = class_name_of(signature.data);
  jint modifiers = 0;
  check_jvmti(jvmti()->GetClassModifiers(klass, &modifiers), "GetClassModifiers");
  flags.bits = static_cast<uint16_t>(modifiers);
  jobject defining_loader = nullptr;
  check_jvmti(jvmti()->GetClassLoader(klass, &defining_loader), "GetClassLoader");
  is_jdk = defining_loader == nullptr ||
           env->IsSameObject(defining_loader, kPlatformLoader.call_static(env));
  if (jclass superclass = env->GetSuperclass(klass)) super = &of(env, superclass);
  if (name.starts_with('[')) {
    describe_array(env, klass);
  } else {
    describe_class(env, klass);
  }
  mirror_ = static_cast<jclass>(checked(env, env->NewWeakGlobalRef(klass)));
  loader_ = checked(env, env->NewWeakGlobalRef(defining_loader));
}

JvmClass::~JvmClass() {
  void* env = nullptr;
  if (java_vm()->GetEnv(&env, JNI_VERSION_10) != JNI_OK) return;
  static_cast<JNIEnv*>(env)->DeleteWeakGlobalRef(mirror_);
  if (loader_ != nullptr) static_cast<JNIEnv*>(env)->DeleteWeakGlobalRef(loader_);
}

void JvmClass::describe_array(JNIEnv* env, jclass klass) {
  element = kind_of(std::string_view(name).substr(1));
  if (element == Kind::kRef) component = &of(env, kComponentType.call<jclass>(env, klass));
  interfaces = {&boot_class("java/lang/Cloneable"), &boot_class("java/io/Serializable")};
  // The JVM calls every array class abstract and final, though an Object[] may be a String[].
  flags.bits &= ~kAbstractFlag;
  if (component != nullptr && !component->flags.is_final()) flags.bits &= ~kFinalFlag;
  is_initialized_ = true;
}

void JvmClass::describe_class(JNIEnv* env, jclass klass) {
  is_hidden = name.find('.') != std::string::npos;
  JvmtiArray<char> file;
  if (jvmti()->GetSourceFileName(klass, &file.data) == JVMTI_ERROR_NONE) source_file = file.data;
  auto* direct = kInterfaces.call<jobjectArray>(env, klass);
  for (jsize i = 0; i < env->GetArrayLength(direct); ++i) {
    const LocalFrame frame(env);
    interfaces.push_back(&of(env, static_cast<jclass>(env->GetObjectArrayElement(direct, i))));
  }
  try {
    link(env, klass);
  } catch (const JavaException&) {
    take_linkage_failure(env);
    is_linked_ = false;  // Java still lets code name the class, and test for it.
    return;
  }
  read_fields(klass);
  has_finalizer = needs_finalizing(klass);
}

/// The JVM tries again to link a class, and succeeds once what was missing is there.
void JvmClass::catch_up() const {
  if (is_linked_ || !has_status(mirror_, JVMTI_CLASS_STATUS_PREPARED)) return;
  if (super != nullptr) as_jvm(*super).catch_up();
  for (const Class* interface : interfaces) as_jvm(*interface).catch_up();
  std::call_once(linked_late_, [self = const_cast<JvmClass*>(this)] {
    self->read_fields(self->mirror_);
    self->has_finalizer = self->needs_finalizing(self->mirror_);
    self->is_linked_ = true;
    self->forget_code();
  });
}

void JvmClass::read_fields(jclass klass) {
  JvmtiArray<jfieldID> ids;
  check_jvmti(jvmti()->GetClassFields(klass, &ids.count, &ids.data), "GetClassFields");
  for (jfieldID id : ids) {
    JvmtiArray<char> field_name, descriptor;
    jint modifiers = 0;
    check_jvmti(jvmti()->GetFieldName(klass, id, &field_name.data, &descriptor.data, nullptr),
                "GetFieldName");
    check_jvmti(jvmti()->GetFieldModifiers(klass, id, &modifiers), "GetFieldModifiers");
    fields.push_back({this,
                      field_name.data,
                      descriptor.data,
                      kind_of(descriptor.data),
                      {static_cast<uint16_t>(modifiers)},
                      id});
  }
}

bool JvmClass::needs_finalizing(jclass klass) const {
  if (super == nullptr) return false;
  if (super->has_finalizer) return true;
  // These packages have only empty finalizers, and most of the classes that kernels see.
  if (name.starts_with("java/lang/") || name.starts_with("java/util/")) return false;
  return std::ranges::any_of(list_methods(klass), [](const MethodInfo& method) {
    return method.name == "finalize" && method.descriptor == "()V";
  });
}

/// Runs `body` while the class cannot be unloaded, and turns its failures into LinkageErrors.
template <class Body>
decltype(auto) JvmClass::linking(Body body) const {
  JNIEnv* env = jni_env();
  const LocalFrame frame(env);
  if (env->NewLocalRef(mirror_) == nullptr)
    throw LinkageError(kGeneralError, name + " was unloaded");
  try {
    return body(env);
  } catch (const JavaException&) {
    throw JvmLinkageError::take(env);
  } catch (const Refusal& refusal) {
    throw LinkageError(kGeneralError, refusal.what());
  }
}

bool JvmClass::is_initialized() const {
  if (is_initialized_) return true;
  jni_env();  // JVMTI needs an attached thread.
  if (!has_status(mirror_, JVMTI_CLASS_STATUS_INITIALIZED)) return false;
  catch_up();
  return is_initialized_ = true;
}

void JvmClass::try_initialize() const {
  null_if_unlinkable([&] {
    linking([&](JNIEnv* env) { initialize_class(env, *this); });
    return this;
  });
}

int64_t JvmClass::offset_of(const Field& field) const {
  try {
    return linking([&](JNIEnv* env) {
      jobject unsafe = kGetUnsafe.call_static(env);
      const bool is_static = field.flags.is_static();
      if (!is_static && std::ranges::count(fields, field.name, &Field::name) == 1) {
        // Unlike reflection, this works when the field's type is missing.
        return kOffsetByName.call<jlong>(env, unsafe, mirror_, to_java_string(env, field.name));
      }
      jobject reflected = checked(env, env->ToReflectedField(mirror_, jni_field(field), is_static));
      return (is_static ? kStaticOffset : kInstanceOffset).call<jlong>(env, unsafe, reflected);
    });
  } catch (const LinkageError& error) {
    throw Refusal(
        fmt::format("cannot locate {}.{}: {}", java_name_of(name), field.name, error.what()));
  }
}

const Class& JvmClass::load(std::string_view class_name) const {
  return linking([&](JNIEnv* env) -> const Class& {
    try {
      return of(env, load_class(env, loader_, class_name));
    } catch (const JavaException&) {
      jthrowable failure = env->ExceptionOccurred();
      env->ExceptionClear();
      if (env->IsInstanceOf(failure, kClassNotFound.get(env))) {
        jobject error = kNewNoClassDef.construct(env, to_java_string(env, class_name));
        failure = kInitCause.call<jthrowable>(env, error, failure);
      }
      env->Throw(failure);
      throw;
    }
  });
}

bool JvmClass::has_same_loader(const Class& other) const {
  return jni_env()->IsSameObject(loader_, as_jvm(other).loader_);
}

bool JvmClass::is_exported_to(const Class& user) const {
  return linking([&](JNIEnv* env) {
    return kVerifyModuleAccess.call_static<bool>(env, kModule.call(env, jni_class(user)), mirror_);
  });
}

void JvmClass::require_linked() const {
  if (is_linked_) return;
  linking([&](JNIEnv* env) {
    link(env, mirror_);
    catch_up();
  });
}

const Class& JvmClass::nest_host() const {
  if (nest_host_ == nullptr) {
    nest_host_ =
        linking([&](JNIEnv* env) { return &of(env, kNestHost.call<jclass>(env, mirror_)); });
  }
  return *nest_host_;
}

std::string JvmClass::simple_name() const {
  return linking(
      [&](JNIEnv* env) { return from_java_string(env, kSimpleName.call(env, mirror_)); });
}

Object JvmClass::intern(std::string_view text) const {
  return linking(
      [&](JNIEnv* env) { return keep_alive(env, kIntern.call(env, to_java_string(env, text))); });
}

jobject JvmClass::keep_alive(JNIEnv* env, jobject object) const {
  const LocalFrame frame(env);
  kPutLoaderValue.call(env, kNewLoaderValue.construct(env), loader_, object);
  return checked(env, env->NewWeakGlobalRef(object));
}

LoadedClass::Lambda JvmClass::link_lambda(const ClassPool& pool, int index) const {
  return linking([&](JNIEnv* env) {
    // The call site does not reveal its class, so make one instance, with zeros for captures.
    const DynamicSite site(pool, index);
    const std::vector<JavaValue> zeros(parse_signature(site.descriptor).parameters.size());
    jobject instance =
        invoke_handle(env, link_call_site(env, pool, index), site.descriptor, zeros).object;
    return Lambda{&class_of_object(env, instance),
                  zeros.empty() ? keep_alive(env, instance) : nullptr};
  });
}

std::vector<MethodInfo> JvmClass::read_methods() const {
  JNIEnv* env = jni_env();
  const LocalFrame frame(env);
  if (is_array() || !is_linked_ || env->NewLocalRef(mirror_) == nullptr) return {};
  watch_redefinitions();
  return list_methods(mirror_);
}

std::unique_ptr<ClassCode> JvmClass::read_code() const { return read_class_code(jni_env(), *this); }

}  // namespace sunda
