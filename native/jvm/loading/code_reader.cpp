#include "jvm/loading/code_reader.h"

#include <algorithm>
#include <utility>

#include "jvm/classes.h"
#include "jvm/loading/jvmti_support.h"
#include "support/refusal.h"

namespace sunda {
namespace {

struct Request {
  jvmtiEnv* reader = nullptr;
  jclass klass = nullptr;
  std::vector<uint8_t> bytes;
};

thread_local Request* current_request = nullptr;

/// Copies the class file, and hands back one that is too short to parse. The retransformation then
/// fails before it reaches a safepoint, so no compiled code is thrown away.
void JNICALL copy_and_abort(jvmtiEnv* reader, JNIEnv* env, jclass redefined, jobject /*loader*/,
                            const char* /*name*/, jobject /*domain*/, jint size,
                            const unsigned char* data, jint* new_size, unsigned char** new_data) {
  if (!is_reading_code_of(env, redefined) || current_request->reader != reader) return;
  if (reader->Allocate(1, new_data) == JVMTI_ERROR_NONE) {
    **new_data = 0;
    *new_size = 1;
  }
  try {
    current_request->bytes.assign(data, data + size);
  } catch (const std::bad_alloc&) {
    current_request->bytes.clear();
  }
}

void read_by_retransforming(const LoadedClass& klass, ClassCode& code) {
  // Hooks run in the order that their environments were made, so only a new one is surely last.
  const OwnedJvmti reader = new_jvmti();
  set_class_file_hook(reader.get(), copy_and_abort);
  Request request{reader.get(), jni_class(klass), {}};
  Request* const outer = std::exchange(current_request, &request);
  reader->RetransformClasses(1, &request.klass);
  current_request = outer;
  code.file = parse_class_file(code.storage.emplace_back(std::move(request.bytes)));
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

bool is_reading_code_of(JNIEnv* env, jclass klass) {
  return klass != nullptr && current_request != nullptr &&
         env->IsSameObject(klass, current_request->klass);
}

}  // namespace sunda
