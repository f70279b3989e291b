// Runs Java methods both on the JVM and in the interpreter.
#pragma once
#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "jvm/resume.h"
#include "support/test_jvm.h"

namespace sunda::test {

inline std::string text_of(JavaValue string) { return from_java_string(test_env(), string.object); }

/// Interprets a static method without parameters, from its start.
inline JavaValue interpret(const Method& method) {
  return explaining_java_exceptions([&] {
    initialize_class(test_env(), *method.owner);
    const ResumedFrame frame{&method};
    return resume(test_env(), {&frame, 1});
  });
}

/// Expects the same text both ways from each of the class's `static String test...()` methods.
inline void expect_same_as_jvm(const JavaProgram& program, std::string_view class_name) {
  int compared = 0;
  for (const Method* method : as_loaded(program.klass(class_name)).methods()) {
    if (!method->name.starts_with("test")) continue;
    const LocalFrame frame(test_env());
    const std::string interpreted = text_of(interpret(*method));
    EXPECT_EQ(interpreted, text_of(program.call(class_name, method->name))) << method->name;
    EXPECT_FALSE(interpreted.empty()) << method->name;
    ++compared;
  }
  EXPECT_GT(compared, 0);
}

/// The position of the method's first instruction with that operation.
inline int pc_of(const Method& method, Bytecode op) {
  const std::vector<Instruction>& code = method.code()->instructions;
  return static_cast<int>(std::ranges::find(code, op, &Instruction::op) - code.begin());
}

inline int java_version() {
  static const BootMethod version{"java/lang/Runtime", "version", "()Ljava/lang/Runtime$Version;"};
  static const BootMethod feature{"java/lang/Runtime$Version", "feature", "()I"};
  return feature.call<jint>(test_env(), version.call_static(test_env()));
}

}  // namespace sunda::test
