#include "jvm/interpreter/class_origin.h"

#include "jvm/classes.h"
#include "jvm/loading/jvm_class.h"

namespace sunda {
namespace {

constexpr const char* kString = "Ljava/lang/String;";

const BootField kModule{"java/lang/Class", "module", "Ljava/lang/Module;"};
const BootField kModuleName{"java/lang/Module", "name", kString};
const BootField kLoaderName{"java/lang/ClassLoader", "name", kString};
const BootField kLoaderNameAndId{"java/lang/ClassLoader", "nameAndId", kString};
const BootMethod kDescriptor{"java/lang/Module", "getDescriptor",
                             "()Ljava/lang/module/ModuleDescriptor;"};
const BootMethod kRawVersion{"java/lang/module/ModuleDescriptor", "rawVersion",
                             "()Ljava/util/Optional;"};
const BootMethod kOrElse{"java/util/Optional", "orElse", "(Ljava/lang/Object;)Ljava/lang/Object;"};

}  // namespace

ClassOrigin origin_of(JNIEnv* env, const Class& klass) {
  ClassOrigin origin;
  if (jobject loader = as_jvm(klass).loader()) {
    origin.loader_name = env->GetObjectField(loader, kLoaderName.id(env));
  }
  jobject module = env->GetObjectField(jni_class(klass), kModule.id(env));
  origin.module_name = env->GetObjectField(module, kModuleName.id(env));
  if (origin.module_name != nullptr) {
    jobject version = kRawVersion.call(env, kDescriptor.call(env, module));
    origin.module_version = kOrElse.call(env, version, jobject{});
  }
  return origin;
}

std::string describe_origin(JNIEnv* env, const Class& klass) {
  const LocalFrame frame(env);
  const ClassOrigin origin = origin_of(env, klass);
  std::string text = "unnamed module";
  if (origin.module_name != nullptr) text = "module " + from_java_string(env, origin.module_name);
  if (origin.module_version != nullptr && !klass.is_jdk) {
    text += "@" + from_java_string(env, origin.module_version);
  }
  jobject loader = as_jvm(klass).loader();
  if (loader == nullptr) return text + " of loader 'bootstrap'";
  return text + " of loader " +
         from_java_string(env, env->GetObjectField(loader, kLoaderNameAndId.id(env)));
}

}  // namespace sunda
