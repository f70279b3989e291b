// The native methods of SundaEngineRound, which owns an `Attempt`.
#include <algorithm>
#include <vector>

#include "jvm/collector.h"
#include "jvm/pinning.h"
#include "runtime/attempt.h"
#include "runtime/bridge.h"
#include "runtime/frames.h"
#include "runtime/statistics.h"

namespace sunda {
namespace {

constexpr const char* kRound = "java/util/stream/SundaEngineRound";
const BootField kEnd{kRound, "end", "J"};
const BootField kObstacle{kRound, "obstacle", "Ljava/lang/String;"};
const BootField kExits{kRound, "exits", "[J"};
const BootField kOutOfRecords{kRound, "outOfRecords", "Z"};
const BootField kFootprintBytes{kRound, "footprintBytes", "J"};
const BootField kIsProvisional{kRound, "isProvisional", "Z"};
const BootMethod kValidate{kRound, "validate", "(JJ)Z"};
const BootMethod kCommit{kRound, "commit", "(Ljava/util/stream/SundaJob;JJIZ)V"};

constexpr const char* kRejection =
    "depends on the values of atomics, and either another thread changed one, or its commit "
    "had to suspend other threads, which virtual threads and debuggers prevent";

/// What SundaEngineExits does with an item.
enum class Action : uint8_t { kResume, kRestart, kRelaunch };

std::vector<int64_t> to_words(JNIEnv* env, jlongArray array) {
  std::vector<int64_t> words(env->GetArrayLength(array));
  env->GetLongArrayRegion(array, 0, static_cast<jsize>(words.size()), words.data());
  return words;
}

std::vector<OutsideArray> read_outside_arrays(JNIEnv* env, jintArray descriptions, jint count) {
  constexpr int kWords = 5;
  const std::vector<jint> words = to_vector(env, descriptions, count * kWords);
  std::vector<OutsideArray> arrays;
  arrays.reserve(count);
  for (size_t at = 0; at < words.size(); at += kWords) {
    arrays.push_back({.kind = static_cast<Kind>(words[at]),
                      .length = words[at + 1],
                      .use = words[at + 2],
                      .header = static_cast<abi::Handle>(words[at + 3]),
                      .kept = words[at + 4]});
  }
  return arrays;
}

Pinning pinning_for(JNIEnv* env, jint arrays) {
  if (!may_pin(env, arrays)) return Pinning::kHarmful;
  return arrays != 0 && collector(env).stalls ? Pinning::kStallsCollector : Pinning::kFree;
}

/// Validation writes last of all, so one that throws has written nothing, and merely fails.
bool validate(JNIEnv* env, jobject round, std::span<const std::byte> arena,
              const std::function<void()>& write_arrays) {
  try {
    return kValidate.call<bool>(env, round, to_jlong(arena.data()), to_jlong(&write_arrays));
  } catch (const JavaException&) {
    env->ExceptionClear();
    return false;
  }
}

Action action_for(const Program& program, std::span<const Record> records) {
  if (!program.exits[header_of(records.back()).exit].frames.empty()) return Action::kResume;
  const ExitReason reason = program.exits[header_of(records.front()).cause].reason;
  return is_curable(reason) ? Action::kRelaunch : Action::kRestart;
}

jlongArray describe_exits(JNIEnv* env, const Attempt& attempt) {
  std::vector<jlong> words;
  for (size_t i = 0; i < attempt.exited().size(); ++i) {
    const std::span<const Record> records = attempt.exited()[i];
    words.push_back(header_of(records.back()).item);
    words.push_back(to_jlong(records.back().data() + abi::kRecordHeaderWords));
    words.push_back(static_cast<jlong>(action_for(attempt.program(), records)));
  }
  const auto length = static_cast<jsize>(words.size());
  jlongArray exits = checked(env, env->NewLongArray(length));
  env->SetLongArrayRegion(exits, 0, length, words.data());
  return exits;
}

void commit(JNIEnv* env, jobject round, jobject job, const Attempt& attempt) {
  const RoundResult& result = attempt.result();
  const Program& program = attempt.program();
  const auto partials = static_cast<jint>(result.partials.size() / (1 + program.carried.size()));
  if (result.arena.empty() && partials == 0 && result.records.empty()) return;
  const jlong arena = result.arena.empty() ? 0 : to_jlong(result.arena.data());
  kCommit.call<void>(env, round, job, arena, to_jlong(result.partials.data()), partials,
                     static_cast<jboolean>(program.ordered));
}

void report_outcome(JNIEnv* env, jobject round, const Attempt& attempt) {
  const RoundResult& result = attempt.result();
  env->SetLongField(round, kEnd.id(env), result.end);
  if (attempt.is_provisional()) env->SetBooleanField(round, kIsProvisional.id(env), JNI_TRUE);
  if (result.rejected || !result.failure.empty()) {
    env->SetObjectField(round, kObstacle.id(env),
                        to_java_string(env, result.rejected ? kRejection : result.failure));
  }
  if (attempt.exited().size() != 0) {
    env->SetObjectField(round, kExits.id(env), describe_exits(env, attempt));
    env->SetBooleanField(round, kOutOfRecords.id(env),
                         static_cast<jboolean>(attempt.ran_out_of_records()));
  }
}

}  // namespace

SUNDA_NATIVE(jlong, SundaEngineRound, create)(JNIEnv* env, jclass, jobject program, jlong device,
                                              jlongArray root_values, jlong begin, jlong end) {
  return bridge_call(env, [&] {
    return to_jlong(new Attempt(from_handle<Variant>(env, program), *from_jlong<Device>(device),
                                to_words(env, root_values), {begin, end}));
  });
}

SUNDA_NATIVE(jdouble, SundaEngineRound, work)(JNIEnv*, jclass, jlong address) {
  return from_jlong<Attempt>(address)->work();
}

SUNDA_NATIVE(jintArray, SundaEngineRound, touchedRanges)(JNIEnv* env, jclass, jlong address) {
  return bridge_call(env, [&] {
    const Attempt& attempt = *from_jlong<Attempt>(address);
    std::vector<jint> bounds;
    for (size_t use = 0; use < attempt.program().arrays.size(); ++use) {
      const Range touched = attempt.touched(use);
      bounds.push_back(static_cast<jint>(touched.begin));
      bounds.push_back(static_cast<jint>(touched.end));
    }
    const auto length = static_cast<jsize>(bounds.size());
    jintArray array = checked(env, env->NewIntArray(length));
    env->SetIntArrayRegion(array, 0, length, bounds.data());
    return array;
  });
}

SUNDA_NATIVE(jboolean, SundaEngineRound, chooseKernel)(JNIEnv* env, jclass, jlong address,
                                                       jint outside_arrays, jlong call_begin,
                                                       jlong call_end, jboolean wait) {
  return bridge_call(env, [&]() -> jboolean {
    Attempt& attempt = *from_jlong<Attempt>(address);
    const bool is_ready = attempt.choose_kernel(pinning_for(env, outside_arrays),
                                                {call_begin, call_end}, wait != JNI_FALSE);
    return static_cast<jboolean>(is_ready);
  });
}

SUNDA_NATIVE(void, SundaEngineRound,
             launch)(JNIEnv* env, jobject round, jlong address, jlongArray java_inputs,
                     jobjectArray java_arrays_table, jintArray descriptions, jint array_count,
                     jlong residence, jlong arena, jlong arena_bytes, jboolean arena_is_writable,
                     jint type_tests, jint record_limit, jboolean timed, jboolean waits,
                     jobject job, jobject statistics) {
  jni_boundary(env, [&] {
    Attempt& attempt = *from_jlong<Attempt>(address);
    const std::vector<int64_t> inputs = to_words(env, java_inputs);
    const std::vector<OutsideArray> arrays = read_outside_arrays(env, descriptions, array_count);
    const std::unique_ptr<ArrayTable> table = java_arrays(env, java_arrays_table);
    const HeapImage image{.inputs = inputs,
                          .arrays = arrays,
                          .residence = from_jlong<Residence>(residence),
                          .table = *table,
                          .arena = {from_jlong<std::byte>(arena), static_cast<size_t>(arena_bytes)},
                          .arena_is_writable = arena_is_writable != JNI_FALSE,
                          .type_tests = static_cast<abi::Handle>(type_tests)};
    attempt.run(image, {.record_limit = static_cast<uint32_t>(record_limit),
                        .timed = timed != JNI_FALSE,
                        .waits = waits != JNI_FALSE,
                        .validate = std::bind_front(validate, env, round)});
    commit(env, round, job, attempt);
    report_outcome(env, round, attempt);
    env->SetLongField(round, kFootprintBytes.id(env), attempt.footprint_bytes(image));
    Statistics(env, statistics)
        .add_round(attempt.result().costs, attempt.never_ran_items(), attempt.pool_overflowed());
  });
}

SUNDA_NATIVE(jstring, SundaEngineRound, reportExits)(JNIEnv* env, jclass, jlong address,
                                                     jobject statistics) {
  return jni_boundary(env, [&] {
    const Attempt& attempt = *from_jlong<Attempt>(address);
    const std::vector<ExitPoint>& exits = attempt.program().exits;
    for (const auto& [cause, count] : attempt.causes()) {
      Statistics(env, statistics).add_exits(exits[cause], count);
    }
    const auto commonest = std::ranges::max_element(attempt.causes(), {},
                                                    [](const auto& cause) { return cause.second; });
    return to_java_string(env, exits[commonest->first].description);
  });
}

SUNDA_NATIVE(void, SundaEngineRound, resume)(JNIEnv* env, jclass, jlong address, jint exited,
                                             jobject lane, jobjectArray roots, jobject handles) {
  jni_boundary(env, [&] {
    const Attempt& attempt = *from_jlong<Attempt>(address);
    resume_item(
        env, attempt.program(), attempt.exited()[exited],
        {.lane = lane, .roots = roots, .root_values = attempt.root_values(), .handles = handles});
  });
}

SUNDA_NATIVE(void, SundaEngineRound, destroy)(JNIEnv*, jclass, jlong address) {
  delete from_jlong<Attempt>(address);
}

}  // namespace sunda
