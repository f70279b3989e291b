#include "jvm/pool_workers.h"

#include <bit>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "jvm/jni_support.h"
#include "support/scope_exit.h"
#include "support/waiting.h"

namespace sunda {
namespace {

constexpr const char* kBridge = "java/util/stream/SundaWorkers";
const BootMethod kSize{kBridge, "size", "()I"};
const BootMethod kRecruit{kBridge, "recruit", "(JI)V"};

/// A helper that has finished stays this long for the caller's next job, as waking it takes about
/// as long, and jobs come in series.
constexpr std::chrono::microseconds kLinger{150};
/// After this it goes back to its pool between two jobs, as other tasks may be waiting there.
constexpr std::chrono::milliseconds kLongestStay{5};

/// One caller's job, and the helpers that serve it. Tasks may start long after the job that they
/// were forked for, and then help with whichever is open, so a crew is never freed.
class alignas(64) Crew {
 public:
  void run(int threads, const std::function<void(int)>& body) {
    body_ = &body;
    threads_ = threads;
    state_ += (threads - 1) * kSeat;
    recruit(threads - 1 - helpers_);
    work(0);
    state_ &= kSeat - 1;
    await_value(state_, [](uint32_t state) { return state == 0; });
    if (failed_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  void help(JNIEnv* env) {
    const auto has_seat = [&] { return state_ >= kSeat; };
    const Clock::time_point leaves = Clock::now() + kLongestStay;
    for (;;) {
      while (take_seat_and_work(env) && Clock::now() < leaves) spin_until(has_seat, kLinger);
      --helpers_;
      if (!has_seat()) return;
      ++helpers_;  // A job has just opened, and may have counted on this thread.
    }
  }

  void dismiss(int helpers) { helpers_ -= helpers; }
  bool idle() const { return helpers_ == 0; }

 private:
  /// `state_` counts the seats that are free in this unit, and below it the helpers at work.
  static constexpr uint32_t kSeat = 1 << 16;

  void recruit(int helpers) {
    if (helpers <= 0) return;
    helpers_ += helpers;
    JNIEnv* env = jni_env();
    try {
      kRecruit.call_static<void>(env, reinterpret_cast<jlong>(this), helpers);
    } catch (const JavaException&) {
      env->ExceptionClear();  // No stack or memory for the call: the caller can do the work alone.
      dismiss(helpers);
    }
  }

  bool take_seat_and_work(JNIEnv* env) {
    uint32_t state = state_;
    do {
      if (state < kSeat) return false;
    } while (!state_.compare_exchange_weak(state, state - kSeat + 1));
    work(threads_ - static_cast<int>(state / kSeat), env);
    if (--state_ == 0) state_.notify_one();
    return true;
  }

  void work(int worker, JNIEnv* own_frame = nullptr) noexcept {
    try {
      std::optional<LocalFrame> frame;
      if (own_frame != nullptr) frame.emplace(own_frame);
      (*body_)(worker);
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  std::atomic<uint32_t> state_ = 0;
  /// Those that are forked, working or lingering.
  std::atomic<int> helpers_ = 0;
  int threads_ = 0;
  const std::function<void(int)>* body_ = nullptr;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

/// A thread's crews, one for each level of nesting. A thread never changes its pool.
class Caller {
 public:
  ~Caller() {
    const std::lock_guard lock(spares().mutex);
    spares().crews.insert(spares().crews.end(), crews_.begin(), crews_.end());
  }

  int size() {
    if (size_ == 0) size_ = kSize.call_static<jint>(jni_env());
    return size_;
  }

  void run(int threads, const std::function<void(int)>& body) {
    if (depth_ == crews_.size()) crews_.push_back(idle_crew());
    const ScopeExit leave([this] { --depth_; });
    crews_[depth_++]->run(threads, body);
  }

  bool leads(const Crew* crew) const { return std::ranges::find(crews_, crew) != crews_.end(); }

 private:
  struct Spares {
    std::mutex mutex;
    std::vector<Crew*> crews;
  };

  static Spares& spares() {
    static auto* const instance = new Spares;
    return *instance;
  }

  /// One that still expects helpers would bring them from another pool.
  static Crew* idle_crew() {
    const std::lock_guard lock(spares().mutex);
    std::vector<Crew*>& crews = spares().crews;
    const auto found = std::ranges::find_if(crews, &Crew::idle);
    if (found == crews.end()) return new Crew;
    Crew* crew = *found;
    crews.erase(found);
    return crew;
  }

  std::vector<Crew*> crews_;
  size_t depth_ = 0;
  int size_ = 0;
};

thread_local Caller caller;

class PoolWorkers final : public Workers {
 public:
  int size() const override { return caller.size(); }

  void run(int threads, const std::function<void(int)>& body) override {
    threads = std::min(threads, size());
    if (threads <= 1) return body(0);
    caller.run(threads, body);
  }
};

Crew* crew_at(jlong address) { return std::bit_cast<Crew*>(address); }

}  // namespace

Workers& pool_workers() {
  static auto* const instance = new PoolWorkers;
  return *instance;
}

extern "C" {

JNIEXPORT void JNICALL Java_java_util_stream_SundaWorkers_serve(JNIEnv* env, jclass,
                                                                jlong address) {
  Crew* crew = crew_at(address);
  // A caller that joins Java tasks may come across its own helper, which must not wait for it.
  if (caller.leads(crew)) return crew->dismiss(1);
  crew->help(env);
}

JNIEXPORT void JNICALL Java_java_util_stream_SundaWorkers_cancel(JNIEnv*, jclass, jlong address,
                                                                 jint helpers) {
  crew_at(address)->dismiss(helpers);
}

}  // extern "C"

}  // namespace sunda
