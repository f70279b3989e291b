#include "jvm/interpreter/stack_traces.h"

#include <vector>

#include "classfile/descriptor.h"
#include "jvm/classes.h"
#include "jvm/interpreter/class_origin.h"

namespace sunda {
namespace {

constexpr const char* kThrowable = "java/lang/Throwable";
constexpr const char* kElement = "java/lang/StackTraceElement";

const BootClass kElementClass{kElement};
const BootField kBacktrace{kThrowable, "backtrace", "Ljava/lang/Object;"};
const BootField kStackTrace{kThrowable, "stackTrace", "[Ljava/lang/StackTraceElement;"};
const BootField kCause{kThrowable, "cause", "Ljava/lang/Throwable;"};
const BootMethod kNewThrowable{kThrowable, "<init>", "()V"};
const BootMethod kGetTrace{kThrowable, "getOurStackTrace", "()[Ljava/lang/StackTraceElement;"};
const BootMethod kGetSuppressed{kThrowable, "getSuppressed", "()[Ljava/lang/Throwable;"};
const BootField kElementMirror{kElement, "declaringClassObject", "Ljava/lang/Class;"};
const BootField kElementMethod{kElement, "methodName", "Ljava/lang/String;"};
const BootField kElementFormat{kElement, "format", "B"};
const BootMethod kNewElement{
    kElement, "<init>",
    "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;"
    "Ljava/lang/String;I)V"};
const BootMethod kComputeFormat{kElement, "computeFormat", "()V"};
const BootMethod kElementEquals{kElement, "equals", "(Ljava/lang/Object;)Z"};
const BootMethod kArrayCopy{"java/lang/System", "arraycopy",
                            "(Ljava/lang/Object;ILjava/lang/Object;II)V"};

/// A bit of `StackTraceElement.format` that the JDK ignores. It shows that a trace is mended.
constexpr jbyte kSplicedMark = 0x40;
/// Causes may form a cycle.
constexpr int kMaxRelatedThrowables = 64;

jobject new_element(JNIEnv* env, const Frame& frame) {
  LocalFrame locals(env);
  const Class& owner = *frame.method->owner;
  const ClassOrigin origin = origin_of(env, owner);
  const jint line = frame.instruction().line;
  jobject element = kNewElement.construct(
      env, origin.loader_name, origin.module_name, origin.module_version,
      to_java_string(env, java_name_of(owner.name)), to_java_string(env, frame.method->name),
      owner.source_file.empty() ? nullptr : to_java_string(env, owner.source_file),
      line == 0 ? -1 : line);
  env->SetObjectField(element, kElementMirror.id(env), jni_class(owner));
  kComputeFormat.call<void>(env, element);
  const jbyte format = env->GetByteField(element, kElementFormat.id(env));
  env->SetByteField(element, kElementFormat.id(env), static_cast<jbyte>(format | kSplicedMark));
  return locals.close(element);
}

/// Innermost first. At the top of a trace, the JVM leaves out the frames that build the throwable.
std::vector<const Frame*> visible_frames(JNIEnv* env, jobject throwable,
                                         std::span<const Frame> frames, bool at_top) {
  std::vector<const Frame*> visible;
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    const Method& method = *frame->method;
    const bool builds_it = at_top && visible.empty() &&
                           (method.name == "<init>" || method.name == "fillInStackTrace") &&
                           env->IsInstanceOf(throwable, jni_class(*method.owner));
    if (!method.is_hidden && !builds_it) visible.push_back(&*frame);
  }
  return visible;
}

/// Whether this is the frame through which `invoke_handle` calls.
bool is_handle_call(JNIEnv* env, jobject element) {
  jobject name = env->GetObjectField(element, kElementMethod.id(env));
  return from_java_string(env, name) == "invokeWithArguments";
}

}  // namespace

void TraceSplicer::splice(jobject throwable, std::span<const Frame> frames) {
  try {
    int budget = kMaxRelatedThrowables;
    splice_related(throwable, frames, budget);
  } catch (const JavaException&) {
    env_->ExceptionClear();  // Out of memory or stack: the program's own exception matters more.
  }
}

void TraceSplicer::splice_related(jobject throwable, std::span<const Frame> frames, int& budget) {
  if (throwable == nullptr || --budget < 0) return;
  const LocalFrame locals(env_);
  splice_one(throwable, frames);
  jobject cause = env_->GetObjectField(throwable, kCause.id(env_));
  if (!env_->IsSameObject(cause, throwable)) splice_related(cause, frames, budget);
  auto* suppressed = kGetSuppressed.call<jobjectArray>(env_, throwable);
  for (jsize i = 0; i < env_->GetArrayLength(suppressed); ++i) {
    const Slot other(env_, get_element(env_, Kind::kRef, suppressed, i));
    splice_related(other.object(), frames, budget);
  }
}

jsize TraceSplicer::depth_above_interpreter(jobjectArray trace) {
  if (!base_) base_ = GlobalRef(env_, kGetTrace.call(env_, kNewThrowable.construct(env_)));
  const jsize base_depth = env_->GetArrayLength(base_.get<jarray>());
  const jsize above = env_->GetArrayLength(trace) - base_depth;
  if (above < 0) return -1;
  const auto at = [&](jobject array, jsize i) {
    return get_element(env_, Kind::kRef, array, i).object;
  };
  if (base_depth > 0 && !kElementEquals.call<bool>(env_, at(base_.get(), 0), at(trace, above)))
    return -1;
  const bool is_mended =
      above > 0 &&
      (env_->GetByteField(at(trace, above - 1), kElementFormat.id(env_)) & kSplicedMark) != 0;
  return is_mended ? -1 : above;
}

void TraceSplicer::splice_one(jobject throwable, std::span<const Frame> frames) {
  if (env_->GetObjectField(throwable, kBacktrace.id(env_)) == nullptr) return;
  auto* trace = kGetTrace.call<jobjectArray>(env_, throwable);
  const jsize base_start = depth_above_interpreter(trace);
  if (base_start < 0) return;
  const jsize base_depth = env_->GetArrayLength(trace) - base_start;
  jsize next = base_start;
  if (next > 0 && is_handle_call(env_, get_element(env_, Kind::kRef, trace, next - 1).object))
    --next;
  const std::vector<const Frame*> visible = visible_frames(env_, throwable, frames, next == 0);
  const jsize length = next + static_cast<jsize>(visible.size()) + base_depth;
  jobject mended = checked(env_, env_->NewObjectArray(length, kElementClass.get(env_), nullptr));
  kArrayCopy.call_static<void>(env_, trace, 0, mended, 0, next);
  for (const Frame* frame : visible) {
    const Slot element(env_, {.object = new_element(env_, *frame)});
    set_element(env_, Kind::kRef, mended, next++, element.value());
  }
  kArrayCopy.call_static<void>(env_, trace, base_start, mended, next, base_depth);
  env_->SetObjectField(throwable, kStackTrace.id(env_), mended);
}

}  // namespace sunda
