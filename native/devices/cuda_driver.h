// The little of NVIDIA's driver API that Sunda uses, so that it builds and runs without a toolkit.
// Device addresses are declared as pointers, which are passed like the driver's 64-bit integers.
#pragma once
#include <cstddef>

namespace sunda::cuda {

using Result = int;
inline constexpr Result kSuccess = 0, kOutOfMemory = 2, kNotReady = 600;

using Context = struct ContextState*;
using Module = struct ModuleState*;
using Function = struct FunctionState*;
using Stream = struct StreamState*;
using Event = struct EventState*;

inline constexpr int kMultiprocessorCount = 16, kThreadsPerMultiprocessor = 39;
inline constexpr int kComputeCapabilityMajor = 75, kComputeCapabilityMinor = 76;
inline constexpr int kFunctionLocalBytes = 3;
inline constexpr int kJitErrorLog = 5, kJitErrorLogBytes = 6;
inline constexpr int kLimitStackBytes = 0;
inline constexpr unsigned kStreamNonBlocking = 1, kEventDisableTiming = 2;

/// Throws Refusal, with the driver's words for `result`, unless it is success.
void check(Result result, const char* call);
/// Throws Refusal if the driver or the symbol is missing.
void* find_symbol(const char* name);

template <class... Parameters>
class Call {
 public:
  explicit Call(const char* name)
      : name_(name), function_(reinterpret_cast<Result (*)(Parameters...)>(find_symbol(name))) {}

  void operator()(Parameters... arguments) const { check(function_(arguments...), name_); }
  Result attempt(Parameters... arguments) const { return function_(arguments...); }
  /// False if the result is `expected`, a failure that is no error.
  bool unless(Result expected, Parameters... arguments) const {
    const Result result = function_(arguments...);
    if (result != expected) check(result, name_);
    return result != expected;
  }

 private:
  const char* name_;
  Result (*function_)(Parameters...);
};

struct Driver {
  Call<unsigned> init{"cuInit"};
  Call<int*> device_count{"cuDeviceGetCount"};
  Call<int*, int> device{"cuDeviceGet"};
  Call<char*, int, int> device_name{"cuDeviceGetName"};
  Call<size_t*, int> device_memory{"cuDeviceTotalMem_v2"};
  Call<int*, int, int> device_attribute{"cuDeviceGetAttribute"};

  Call<Context*, int> retain_primary_context{"cuDevicePrimaryCtxRetain"};
  Call<Context> push_context{"cuCtxPushCurrent_v2"};
  Call<Context*> pop_context{"cuCtxPopCurrent_v2"};
  Call<size_t*, int> get_limit{"cuCtxGetLimit"};
  Call<int, size_t> set_limit{"cuCtxSetLimit"};

  Call<size_t*, size_t*> memory_info{"cuMemGetInfo_v2"};
  Call<std::byte**, size_t> allocate{"cuMemAlloc_v2"};
  Call<std::byte*> free{"cuMemFree_v2"};
  Call<std::byte**, size_t, unsigned> allocate_pinned{"cuMemHostAlloc"};
  Call<std::byte*> free_pinned{"cuMemFreeHost"};
  Call<std::byte*, const std::byte*, size_t, Stream> upload{"cuMemcpyHtoDAsync_v2"};
  Call<std::byte*, const std::byte*, size_t, Stream> download{"cuMemcpyDtoHAsync_v2"};
  Call<std::byte*, unsigned char, size_t, Stream> fill{"cuMemsetD8Async"};

  Call<Module*, const void*, unsigned, int*, void**> load_module{"cuModuleLoadDataEx"};
  Call<Module> unload_module{"cuModuleUnload"};
  Call<Function*, Module, const char*> find_function{"cuModuleGetFunction"};
  Call<int*, int, Function> function_attribute{"cuFuncGetAttribute"};
  Call<int*, Function, int, size_t> resident_blocks{"cuOccupancyMaxActiveBlocksPerMultiprocessor"};
  Call<Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Stream,
       void**, void**>
      launch{"cuLaunchKernel"};

  Call<Stream*, unsigned> create_stream{"cuStreamCreate"};
  Call<Stream> destroy_stream{"cuStreamDestroy_v2"};
  Call<Stream> query_stream{"cuStreamQuery"};
  Call<Stream, Event, unsigned> wait_for_event{"cuStreamWaitEvent"};
  Call<Event*, unsigned> create_event{"cuEventCreate"};
  Call<Event> destroy_event{"cuEventDestroy_v2"};
  Call<Event, Stream> record_event{"cuEventRecord"};
  Call<Event> query_event{"cuEventQuery"};
  Call<float*, Event, Event> milliseconds_between{"cuEventElapsedTime"};
};

/// Loads and starts the driver on first use. Throws Refusal if it cannot.
const Driver& driver();

/// Makes a context this thread's for a while. The application may be using CUDA too, so the one
/// that it had comes back. A failure shows in the calls that follow.
class ContextScope {
 public:
  explicit ContextScope(Context context)
      : pushed_(driver().push_context.attempt(context) == kSuccess) {}
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() {
    Context popped = nullptr;
    if (pushed_) driver().pop_context.attempt(&popped);
  }

 private:
  bool pushed_;
};

}  // namespace sunda::cuda
