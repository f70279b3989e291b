#include "jvm/loading/code_reader.h"

#include <algorithm>
#include <utility>

#include "jvm/classes.h"
#include "jvm/loading/class_file_capture.h"
#include "jvm/loading/jvmti_support.h"
#include "support/refusal.h"

namespace sunda {
namespace {

void read_by_retransforming(const LoadedClass& klass, ClassCode& code) {
  code.storage.push_back(ClassFileCapture::read(new_jvmti().get(), jni_class(klass)));
  code.file = parse_class_file(code.storage.back());
}

ConstantPool read_pool(jclass klass, ClassCode& code) {
  JvmtiArray<unsigned char> bytes;
  jint count = 0;
  check_jvmti(jvmti()->GetConstantPool(klass, &count, &bytes.count, &bytes.data),
              "GetConstantPool");
  ByteReader reader(code.storage.emplace_back(bytes.begin(), bytes.end()));
  return {reader, count};
}

RawMember read_method(const Method& method, ClassCode& code) {
  RawCode raw;
  JvmtiArray<unsigned char> bytes;
  check_jvmti(jvmti()->GetBytecodes(jni_method(method), &bytes.count, &bytes.data), "GetBytecodes");
  check_jvmti(jvmti()->GetMaxLocals(jni_method(method), &raw.max_locals), "GetMaxLocals");
  raw.bytecode = code.storage.emplace_back(bytes.begin(), bytes.end());
  return {method.flags.bits, method.name, method.descriptor, std::move(raw)};
}

/// A hidden class cannot be retransformed, and JVMTI's other functions give neither exception
/// tables nor bootstrap methods. A lambda's class has none of the first, and seldom the second.
void read_lambda_class(const LoadedClass& klass, ClassCode& code) {
  if (klass.name.find("$$Lambda") == std::string::npos) return;
  ClassFile file;
  file.pool = read_pool(jni_class(klass), code);
  const std::string_view stem = std::string_view(klass.name).substr(0, klass.name.rfind('.'));
  for (int index = 1; index < file.pool.count(); ++index) {
    const ConstantTag tag = file.pool.tag(index);
    if (tag == ConstantTag::kDynamic || tag == ConstantTag::kInvokeDynamic) return;
    if (tag != ConstantTag::kClass) continue;
    const std::string_view name = file.pool.class_name(index);
    if (name.substr(0, name.rfind('+')) == stem) file.name = name;  // Spelt "stem+0x...".
  }
  for (const Method* method : klass.methods()) file.methods.push_back(read_method(*method, code));
  code.file = std::move(file);
}

}  // namespace

std::unique_ptr<ClassCode> read_class_code(JNIEnv* env, const LoadedClass& klass) {
  const LocalFrame frame(env);
  auto code = std::make_unique<ClassCode>();
  if (env->NewLocalRef(jni_class(klass)) == nullptr) return code;
  try {
    if (klass.is_hidden) {
      read_lambda_class(klass, *code);
    } else {
      read_by_retransforming(klass, *code);
    }
  } catch (const ClassFormatError&) {
    code->storage.clear();
  } catch (const Refusal&) {
    code->storage.clear();
  }
  return code;
}

}  // namespace sunda
