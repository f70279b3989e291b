#include "devices/cuda_driver.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "support/refusal.h"

namespace sunda::cuda {

void* find_symbol(const char* name) {
  static void* const library = [] {
    void* handle = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr) throw Refusal(fmt::format("there is no NVIDIA driver: {}", dlerror()));
    return handle;
  }();
  void* symbol = dlsym(library, name);
  if (symbol == nullptr)
    throw Refusal(fmt::format("the NVIDIA driver is too old to have {}", name));
  return symbol;
}

void check(Result result, const char* call) {
  if (result == kSuccess) return;
  const char* text = nullptr;
  Call<Result, const char**>("cuGetErrorString").attempt(result, &text);
  throw Refusal(fmt::format("{} failed: {} ({})", call, text ? text : "unknown error", result));
}

const Driver& driver() {
  static const Driver instance = [] {
    const Driver loaded;
    loaded.init(0);
    return loaded;
  }();
  return instance;
}

}  // namespace sunda::cuda
