#include "hook/boot_classes.h"

#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "hook/stored_zip.h"
#include "jvm/loading/class_file_capture.h"
#include "support/jvmti_environment.h"

namespace sunda {
namespace {

using ClassFiles = std::map<std::string_view, Bytes>;

/// The superclass and the interfaces.
std::vector<std::string_view> supertypes(Bytes class_file) {
  ByteReader reader(class_file);
  reader.take(ClassFile::kPoolCountOffset);
  const int pool_count = reader.u2();
  const ConstantPool pool(reader, pool_count);
  reader.take(4);  // The flags and the class itself.
  std::vector<std::string_view> names = {pool.class_name(reader.u2())};
  for (int left = reader.u2(); left > 0; --left) names.push_back(pool.class_name(reader.u2()));
  return names;
}

void define_if_waiting(JNIEnv* env, std::string_view name, ClassFiles& waiting) {
  const auto entry = waiting.extract(name);
  if (entry.empty()) return;
  const Bytes bytes = entry.mapped();
  for (const std::string_view supertype : supertypes(bytes)) {
    define_if_waiting(env, supertype, waiting);
  }
  jclass klass = env->DefineClass(nullptr, nullptr, reinterpret_cast<const jbyte*>(bytes.data()),
                                  static_cast<jsize>(bytes.size()));
  if (klass == nullptr) throw std::runtime_error(std::string(name) + " cannot be defined");
  env->DeleteLocalRef(klass);
}

void check(jvmtiError error) {
  if (error != JVMTI_ERROR_NONE) {
    throw std::runtime_error("the JVM refuses to redefine a class: JVMTI error " +
                             std::to_string(error));
  }
}

OwnedJvmti jvmti_for_redefining(JNIEnv* env) {
  JavaVM* vm = nullptr;
  OwnedJvmti jvmti = env->GetJavaVM(&vm) == JNI_OK ? open_jvmti(vm) : nullptr;
  if (jvmti == nullptr) throw std::runtime_error("this JVM has no JVMTI");
  jvmtiCapabilities capabilities = no_capabilities();
  capabilities.can_redefine_classes = 1;
  capabilities.can_retransform_classes = 1;
  check(jvmti->AddCapabilities(&capabilities));
  return jvmti;
}

}  // namespace

void define_classes(JNIEnv* env, Bytes jar) {
  constexpr std::string_view kSuffix = ".class";
  ClassFiles waiting;
  for (const auto& [name, content] : read_stored_zip(jar)) {
    if (name.ends_with(kSuffix)) waiting[name.substr(0, name.size() - kSuffix.size())] = content;
  }
  while (!waiting.empty()) define_if_waiting(env, waiting.begin()->first, waiting);
}

// A retransformation would last only while a class-file hook stayed on, and with one on, the JVM
// loads every class more slowly.
void rewrite_class(JNIEnv* env, jclass klass, std::vector<uint8_t> (*rewrite)(Bytes)) {
  auto* global = static_cast<jclass>(env->NewGlobalRef(klass));
  const std::vector<uint8_t> original =
      ClassFileCapture::read(jvmti_for_redefining(env).get(), global);
  env->DeleteGlobalRef(global);
  if (original.empty()) throw std::runtime_error("the JVM does not show its class files");
  const std::vector<uint8_t> bytes = rewrite(original);
  const jvmtiClassDefinition definition{klass, static_cast<jint>(bytes.size()), bytes.data()};
  check(jvmti_for_redefining(env)->RedefineClasses(1, &definition));
}

}  // namespace sunda
