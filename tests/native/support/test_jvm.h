// A JVM inside the test process, and Java source compiled into it.
//
//     const JavaProgram program("class A { static int twice(int x) { return 2 * x; } }");
//     const Method& twice = program.method("A", "twice");
//
// Link with sunda_jvm. JAVA_HOME chooses the JDK, and SUNDA_TEST_JVM_OPTION adds one option.
#pragma once
#include <dlfcn.h>
#include <jni.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "classfile/descriptor.h"
#include "classfile/loaded_class.h"
#include "jvm/classes.h"
#include "jvm/java_value.h"

namespace sunda::test {

inline JavaVM* start_jvm() {
  const char* home = std::getenv("JAVA_HOME");
  const std::string library = std::string(home ? home : SUNDA_BUILD_JDK) + "/lib/server/libjvm.so";
  void* jvm = dlopen(library.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (jvm == nullptr) throw std::runtime_error(dlerror());
  std::vector<std::string> words = {"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx256m"};
  if (const char* extra = std::getenv("SUNDA_TEST_JVM_OPTION")) words.emplace_back(extra);
  std::vector<JavaVMOption> options;
  options.reserve(words.size());
  for (std::string& word : words) options.push_back({word.data(), nullptr});
  JavaVMInitArgs arguments{JNI_VERSION_10, static_cast<jint>(options.size()), options.data(),
                           JNI_FALSE};
  const auto create = reinterpret_cast<decltype(&JNI_CreateJavaVM)>(dlsym(jvm, "JNI_CreateJavaVM"));
  JavaVM* vm = nullptr;
  void* env = nullptr;
  if (create(&vm, &env, &arguments) != JNI_OK) throw std::runtime_error("cannot start " + library);
  return vm;
}

/// This thread's, in a JVM that starts on the first call.
inline JNIEnv* test_env() {
  static JavaVM* const vm = start_jvm();
  set_java_vm(vm);
  return jni_env();
}

/// Runs `body`, and turns a Java exception into a C++ one that shows it.
template <class Body>
decltype(auto) explaining_java_exceptions(Body body) {
  try {
    return body();
  } catch (const JavaException&) {
    throw std::runtime_error(take_java_exception(test_env()));
  }
}

/// Source files compiled into a temporary folder, and a class loader of their own.
class JavaProgram {
 public:
  struct Source {
    std::string file, text;
  };

  /// One file, Test.java. No class is loaded yet. Throws if javac fails.
  explicit JavaProgram(const std::string& text,
                       const std::vector<std::string>& javac_options = {}) {
    std::string pattern = std::filesystem::temp_directory_path() / "sunda-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
    folder_ = pattern;
    compile({{"Test.java", text}}, javac_options);
    loader_ = explaining_java_exceptions([&] { return new_loader(); });
  }
  JavaProgram(const JavaProgram&) = delete;
  JavaProgram& operator=(const JavaProgram&) = delete;
  ~JavaProgram() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  const std::filesystem::path& folder() const { return folder_; }

  /// Adds class files, or replaces them, as separate compilation does.
  void compile(const std::vector<Source>& sources, std::vector<std::string> options = {}) const {
    options.insert(options.end(), {"-proc:none", "-nowarn", "-d", folder_, "-cp", folder_});
    for (const Source& source : sources) {
      std::ofstream(folder_ / source.file) << source.text;
      options.push_back(folder_ / source.file);
    }
    if (explaining_java_exceptions([&] { return run_javac(options); }) != 0) {
      throw std::runtime_error("javac failed");
    }
  }

  /// Loads, and does not initialise, "p/A" or "[LA;".
  const Class& klass(std::string_view name) const {
    static const BootMethod for_name{
        "java/lang/Class", "forName",
        "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;"};
    JNIEnv* env = test_env();
    const LocalFrame frame(env);
    return class_from_jni(env, explaining_java_exceptions([&] {
                            return for_name.call_static<jclass>(
                                env, to_java_string(env, java_name_of(name)), JNI_FALSE,
                                loader_.get());
                          }));
  }

  /// The first declared method with that name.
  const Method& method(std::string_view class_name, std::string_view name) const {
    for (const Method* method : as_loaded(klass(class_name)).methods()) {
      if (method->name == name) return *method;
    }
    throw std::runtime_error("no method " + std::string(name));
  }

  /// Initialises the class and runs a static method on the JVM. A reference result is local.
  JavaValue call(std::string_view class_name, std::string_view name,
                 const std::vector<jvalue>& arguments = {}) const {
    const Method& target = method(class_name, name);
    return explaining_java_exceptions([&] {
      initialize_class(test_env(), *target.owner);
      return call_method(test_env(), target, Dispatch::kStatic, arguments.data());
    });
  }

 private:
  static jint run_javac(const std::vector<std::string>& words) {
    static const BootMethod compile{"com/sun/tools/javac/Main", "compile",
                                    "([Ljava/lang/String;)I"};
    JNIEnv* env = test_env();
    const LocalFrame frame(env);
    jarray array =
        new_array(env, boot_class("[Ljava/lang/String;"), static_cast<int>(words.size()));
    int32_t index = 0;
    for (const std::string& word : words) {
      set_element(env, Kind::kRef, array, index++, {.object = to_java_string(env, word)});
    }
    return compile.call_static<jint>(env, array);
  }

  GlobalRef new_loader() const {
    static const BootMethod new_url{"java/net/URL", "<init>", "(Ljava/lang/String;)V"};
    static const BootMethod new_loader{"java/net/URLClassLoader", "<init>", "([Ljava/net/URL;)V"};
    JNIEnv* env = test_env();
    const LocalFrame frame(env);
    jarray urls = new_array(env, boot_class("[Ljava/net/URL;"), 1);
    jobject url = new_url.construct(env, to_java_string(env, "file:" + folder_.string() + "/"));
    set_element(env, Kind::kRef, urls, 0, {.object = url});
    return {env, new_loader.construct(env, urls)};
  }

  std::filesystem::path folder_;
  GlobalRef loader_;
};

}  // namespace sunda::test
