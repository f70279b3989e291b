#include "jvm/pinning.h"

#include <array>
#include <cstring>
#include <mutex>
#include <vector>

#include "jvm/collector.h"
#include "jvm/jni_support.h"
#include "jvm/solitude.h"
#include "support/waiting.h"

namespace sunda {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

/// Pinning more would by itself hold up the collector for over 5 ms.
constexpr size_t kMaxStallingPins = 100'000;

/// Keeps pins from starving an allocation, where the collector `gives_up`.
///
/// A collection that had to wait for a pin is a young one. If that is not enough, the allocating
/// thread asks for a full one, and fails if it meets a pin three more times. So after each
/// collection that we delayed, all of Sunda's pinning rests, and lets that thread go first.
class Courtesy {
 public:
  void note_delayed_collection(JNIEnv* env) {
    // Any three rests in a row include a long one.
    static constexpr std::array kRests{microseconds(500), microseconds(2000), microseconds(12000)};
    const bool tight = is_heap_tight(env);
    const std::lock_guard lock(mutex_);
    const Clock::time_point now = Clock::now();
    if (now < rest_until_.load()) return;  // Another thread delayed the same one.
    streak_ = now - rest_until_.load() < milliseconds(30) ? streak_ + 1 : 0;
    rest_until_ = now + (tight ? milliseconds(30) : kRests[streak_ % kRests.size()]);
    if (tight) copy_until_ = now + std::chrono::seconds(10);
  }

  void rest() const { std::this_thread::sleep_until(rest_until_.load()); }
  bool prefers_copies() const { return Clock::now() < copy_until_.load(); }

 private:
  std::mutex mutex_;
  size_t streak_ = 0;
  std::atomic<Clock::time_point> rest_until_{}, copy_until_{};
};

constinit Courtesy courtesy;

class JavaPins final : public Pins {
 public:
  JavaPins(JNIEnv* env, jobjectArray table, int32_t first, int32_t count)
      : env_(env),
        collector_(collector(env)),
        frame_(env, std::min(count, 1 << 15) + 1),  // The JVM refuses to promise more, but grows.
        arrays_(count) {
    addresses_.reserve(count);
    for (int32_t k = 0; k < count; ++k) {
      arrays_[k] = static_cast<jarray>(env->GetObjectArrayElement(table, first + k));
    }
  }

  ~JavaPins() override { release(); }

  std::span<void* const> pin() override {
    if (arrays_.empty()) return {};
    while (!pin_first()) unpin();
    while (addresses_.size() < arrays_.size()) pin_next();
    return addresses_;
  }

  void unpin() override {
    if (addresses_.empty()) return;
    release();
    if (collection_count() != collections_) courtesy.note_delayed_collection(env_);
  }

  bool harmful() const override { return courtesy.prefers_copies(); }

 private:
  /// False if it waited for a collection, which another thread's pins had delayed.
  bool pin_first() {
    if (collector_.gives_up) courtesy.rest();
    collections_ = collection_count();
    pin_next();
    return collection_count() == collections_;
  }

  void pin_next() {
    // Only a JVM that copies could fail here.
    addresses_.push_back(env_->GetPrimitiveArrayCritical(arrays_[addresses_.size()], nullptr));
  }

  void release() {
    for (; !addresses_.empty(); addresses_.pop_back()) {
      env_->ReleasePrimitiveArrayCritical(arrays_[addresses_.size() - 1], addresses_.back(), 0);
    }
  }

  JNIEnv* const env_;
  const Collector collector_;
  const LocalFrame frame_;
  std::vector<jarray> arrays_;
  std::vector<void*> addresses_;
  uint64_t collections_ = 0;
};

/// Calls `visit(get, set)` with JNI's accessors for regions of an array of that kind.
template <class Visit>
void with_region_accessors(Kind kind, const Visit& visit) {
  using E = JNIEnv;
  switch (kind) {
    case Kind::kBoolean: return visit(&E::GetBooleanArrayRegion, &E::SetBooleanArrayRegion);
    case Kind::kByte: return visit(&E::GetByteArrayRegion, &E::SetByteArrayRegion);
    case Kind::kChar: return visit(&E::GetCharArrayRegion, &E::SetCharArrayRegion);
    case Kind::kShort: return visit(&E::GetShortArrayRegion, &E::SetShortArrayRegion);
    case Kind::kInt: return visit(&E::GetIntArrayRegion, &E::SetIntArrayRegion);
    case Kind::kLong: return visit(&E::GetLongArrayRegion, &E::SetLongArrayRegion);
    case Kind::kFloat: return visit(&E::GetFloatArrayRegion, &E::SetFloatArrayRegion);
    default: return visit(&E::GetDoubleArrayRegion, &E::SetDoubleArrayRegion);
  }
}

template <class Array, class Element, class Bytes>
void copy_region(JNIEnv* env, void (JNIEnv::*accessor)(Array, jsize, jsize, Element*), jarray array,
                 ArrayTable::Run run, Bytes* buffer) {
  (env->*accessor)(static_cast<Array>(array), run.begin, run.count,
                   reinterpret_cast<Element*>(buffer));
}

/// Large copies go around the cache, which saves reading the memory that they overwrite.
void copy_bytes(std::byte* to, const std::byte* from, size_t bytes) {
  using Line = char __attribute__((vector_size(64)));
  constexpr size_t kStreamingBytes = 64 << 10;
  size_t done = 0;
  if (bytes >= kStreamingBytes) {
    done = -reinterpret_cast<uintptr_t>(to) % sizeof(Line);
    std::memcpy(to, from, done);
    for (; done + sizeof(Line) <= bytes; done += sizeof(Line)) {
      Line line;
      std::memcpy(&line, from + done, sizeof line);
      __builtin_nontemporal_store(line, reinterpret_cast<Line*>(to + done));
    }
    std::atomic_thread_fence(std::memory_order_seq_cst);
  }
  std::memcpy(to + done, from + done, bytes - done);
}

class JavaArrays final : public ArrayTable {
 public:
  JavaArrays(JNIEnv* env, jobjectArray table)
      : table_(env, table), pins_briefly_(!collector(env).copies && !collector(env).gives_up) {}

  void read(int32_t index, Kind kind, Run run, std::byte* to) override {
    const Row row(*this, index, is_long(kind, run));
    const size_t size = size_of(kind);
    if (row.elements) {
      // Through the cache, where the device's copy engine or a kernel is about to look.
      std::memcpy(to, row.elements + run.begin * size, run.count * size);
      return;
    }
    with_region_accessors(kind,
                          [&](auto get, auto) { copy_region(row.env, get, row.array, run, to); });
  }

  void write(int32_t index, Kind kind, std::span<const Run> runs, const std::byte* from,
             int32_t first) override {
    if (runs.empty()) return;
    const Row row(*this, index, (runs.size() > 2 || is_long(kind, runs.front())) && !is_alone());
    const size_t size = size_of(kind);
    for (const Run run : runs) {
      const std::byte* source = from + (run.begin - first) * size;
      if (row.elements) {
        copy_bytes(row.elements + run.begin * size, source, run.count * size);
      } else {
        with_region_accessors(
            kind, [&](auto, auto set) { copy_region(row.env, set, row.array, run, source); });
      }
    }
  }

  std::unique_ptr<Pins> pins(Run arrays) override {
    return std::make_unique<JavaPins>(jni_env(), table_.get<jobjectArray>(), arrays.begin,
                                      arrays.count);
  }

 private:
  /// One of the arrays, pinned if that is both wanted and harmless.
  struct Row {
    Row(const JavaArrays& arrays, int32_t index, bool pin)
        : array(static_cast<jarray>(
              env->GetObjectArrayElement(arrays.table_.get<jobjectArray>(), index))) {
      if (pin && arrays.pins_briefly_) {
        elements = static_cast<std::byte*>(env->GetPrimitiveArrayCritical(array, nullptr));
      }
    }
    Row(const Row&) = delete;
    Row& operator=(const Row&) = delete;
    ~Row() {
      if (elements) env->ReleasePrimitiveArrayCritical(array, elements, 0);
      env->DeleteLocalRef(array);
    }

    JNIEnv* const env = jni_env();
    const jarray array;
    std::byte* elements = nullptr;
  };

  static bool is_long(Kind kind, Run run) { return run.count >= 2048 / size_of(kind); }

  const GlobalRef table_;
  const bool pins_briefly_;
};

}  // namespace

std::unique_ptr<ArrayTable> java_arrays(JNIEnv* env, jobjectArray table) {
  return std::make_unique<JavaArrays>(env, table);
}

bool may_pin(JNIEnv* env, size_t arrays) {
  const Collector& gc = collector(env);
  if (arrays == 0) return true;
  return !gc.copies && (!gc.stalls || (arrays <= kMaxStallingPins && !courtesy.prefers_copies()));
}

}  // namespace sunda
