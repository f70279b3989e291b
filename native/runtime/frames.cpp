#include "runtime/frames.h"

#include <map>
#include <ranges>
#include <vector>

#include "jvm/classes.h"
#include "jvm/java_value.h"
#include "jvm/resume.h"

namespace sunda {
namespace {

const BootMethod kResolve{"java/util/stream/SundaWords$Handles", "resolve",
                          "(J)Ljava/lang/Object;"};

/// Gives the values that one record saved. It builds only the objects that its frames can reach,
/// since the words of the others mean nothing.
class RecordReader {
 public:
  RecordReader(JNIEnv* env, const ExitPoint& exit, Record record, const RecordContext& context)
      : env_(env), exit_(exit), record_(record), context_(context), built_(exit.objects.size()) {}

  ResumedFrame frame(const SavedFrame& saved) {
    return {saved.position.method, saved.position.pc, values(saved.locals), values(saved.stack)};
  }

 private:
  std::vector<JavaValue> values(const std::vector<SavedValue>& saved) {
    std::vector<JavaValue> all;
    all.reserve(saved.size());
    for (const SavedValue& one : saved) all.push_back(value(one));
    return all;
  }

  JavaValue value(const SavedValue& saved) {
    if (saved.source == SavedValue::Source::kDead) return {};
    return saved.kind == Kind::kRef ? JavaValue{.object = reference(saved)}
                                    : JavaValue{.bits = bits(saved)};
  }

  int64_t bits(const SavedValue& saved) const {
    switch (saved.source) {
      case SavedValue::Source::kRecord: return record_[saved.payload];
      case SavedValue::Source::kRoot: return context_.root_values[saved.payload];
      default: return saved.payload;
    }
  }

  jobject reference(const SavedValue& saved) {
    switch (saved.source) {
      case SavedValue::Source::kRecord:
        return kResolve.call(env_, context_.handles, jlong{record_[saved.payload]});
      case SavedValue::Source::kRoot:
        return env_->GetObjectArrayElement(context_.roots, static_cast<jsize>(saved.payload));
      case SavedValue::Source::kObject: return object(saved.payload);
      case SavedValue::Source::kLane: return context_.lane;
      default: return nullptr;
    }
  }

  jobject object(int64_t index) {
    const SavedObject& saved = exit_.objects[index];
    const SavedValue& identity = saved.identity;
    if (identity.source == SavedValue::Source::kDead) return build_once(saved, built_[index]);
    const bool is_number = identity.source == SavedValue::Source::kRecord ||
                           identity.source == SavedValue::Source::kConstant;
    if (is_number && bits(identity) < 0) return build_once(saved, numbered_[bits(identity)]);
    return reference(identity);
  }

  /// Sets `built` before the object's members, which may lead back to it.
  jobject build_once(const SavedObject& saved, jobject& built) {
    if (built != nullptr) return built;
    const Class& klass = *saved.klass;
    if (klass.is_array()) {
      const auto length = static_cast<int32_t>(saved.values.size());
      built = new_array(env_, klass, length);
      for (int32_t i = 0; i < length; ++i) {
        set_element(env_, klass.element, built, i, value(saved.values[i]));
      }
    } else {
      built = checked(env_, env_->AllocObject(jni_class(klass)));
      const std::vector<const Field*> fields = klass.instance_fields();
      for (size_t i = 0; i < fields.size(); ++i) {
        set_field(env_, built, *fields[i], value(saved.values[i]));
      }
    }
    return built;
  }

  JNIEnv* env_;
  const ExitPoint& exit_;
  Record record_;
  const RecordContext& context_;
  std::vector<jobject> built_;
  std::map<int64_t, jobject> numbered_;
};

/// At least as many as the local references that rebuilding an exit's frames makes.
size_t count_values(const ExitPoint& exit) {
  size_t count = 0;
  for (const SavedFrame& frame : exit.frames) count += frame.locals.size() + frame.stack.size();
  for (const SavedObject& object : exit.objects) count += object.values.size();
  return count;
}

}  // namespace

void resume_item(JNIEnv* env, const Program& program, std::span<const Record> records,
                 const RecordContext& context) {
  constexpr size_t kSpareReferences = 16;
  size_t references = kSpareReferences;
  for (const Record record : records) {
    references += count_values(program.exits[header_of(record).exit]);
  }
  // The JVM refuses a larger frame, though it lets any frame grow.
  constexpr size_t kLargestFrame = 1 << 16;
  const LocalFrame local_frame(env, static_cast<jint>(std::min(references, kLargestFrame)));

  std::vector<ResumedFrame> frames;
  for (const Record record : std::views::reverse(records)) {
    const ExitPoint& exit = program.exits[header_of(record).exit];
    RecordReader reader(env, exit, record, context);
    for (const SavedFrame& saved : exit.frames) frames.push_back(reader.frame(saved));
  }
  resume(env, frames);
}

}  // namespace sunda
