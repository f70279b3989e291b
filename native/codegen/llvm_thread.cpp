#include "codegen/llvm_thread.h"

#include <llvm/Support/ErrorHandling.h>
#include <pthread.h>

#include <future>
#include <mutex>
#include <new>
#include <string>

#include "support/refusal.h"

namespace sunda::codegen {
namespace {

constexpr size_t kStackBytes = size_t{64} << 20;

using Task = std::packaged_task<void()>;

void install_error_handlers() {
  llvm::install_fatal_error_handler(
      [](void*, const char* reason, bool) { throw FatalError(reason); });
  llvm::install_bad_alloc_error_handler(
      [](void*, const char*, bool) { throw FatalError("out of memory"); });
}

void* run_task(void* task) {
  (*static_cast<Task*>(task))();
  return nullptr;
}

}  // namespace

void run_on_llvm_thread(const std::function<void()>& work) {
  static std::once_flag installed;
  std::call_once(installed, install_error_handlers);

  Task task(work);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, run_task, &task);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw Refusal("the system has no thread to spare for the compiler");
  pthread_join(thread, nullptr);

  try {
    task.get_future().get();
  } catch (const FatalError& failure) {
    throw Refusal(std::string("LLVM failed: ") + failure.what());
  }
}

}  // namespace sunda::codegen
