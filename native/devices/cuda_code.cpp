#include "devices/cuda_code.h"

#include <fmt/format.h>

#include <array>
#include <bit>

#include "support/refusal.h"

namespace sunda {
namespace {

using cuda::driver;

constexpr size_t kLargestParcel = 16 << 10;
constexpr int kChancesBeforeCompiling = 1000;
constexpr unsigned kCourierThreads = 256;

/// One block copies whole words. Each thread's fence puts its words before the signal.
constexpr const char* kCourierPtx = R"(
.version 6.0
.target sm_50
.address_size 64
.visible .entry sunda_courier(.param .u64 to, .param .u64 from, .param .u64 bytes,
                              .param .u64 signal, .param .u32 value) {
  .reg .pred %test;
  .reg .u32 %thread, %threads, %word;
  .reg .u64 %to, %from, %bytes, %offset, %step, %address;
  ld.param.u64 %to, [to];
  ld.param.u64 %from, [from];
  ld.param.u64 %bytes, [bytes];
  mov.u32 %thread, %tid.x;
  mov.u32 %threads, %ntid.x;
  mul.wide.u32 %offset, %thread, 4;
  mul.wide.u32 %step, %threads, 4;
next:
  setp.ge.u64 %test, %offset, %bytes;
  @%test bra copied;
  add.u64 %address, %from, %offset;
  ld.global.u32 %word, [%address];
  add.u64 %address, %to, %offset;
  st.global.u32 [%address], %word;
  add.u64 %offset, %offset, %step;
  bra next;
copied:
  membar.sys;
  bar.sync 0;
  ld.param.u64 %address, [signal];
  ld.param.u32 %word, [value];
  setp.eq.u32 %test, %thread, 0;
  @%test st.volatile.global.u32 [%address], %word;
  ret;
})";

}  // namespace

CudaCode::CudaCode(cuda::Context context, const std::string& ptx, const char* entry)
    : context(context) {
  std::array<char, 1024> log{};
  std::array options{cuda::kJitErrorLog, cuda::kJitErrorLogBytes};
  std::array<void*, 2> values{log.data(), std::bit_cast<void*>(log.size() - 1)};
  cuda::Result result = driver().load_module.attempt(&module, ptx.c_str(), options.size(),
                                                     options.data(), values.data());
  if (result != cuda::kSuccess && log[0] != 0) {
    throw Refusal(fmt::format("the NVIDIA driver cannot compile the kernel: {}", log.data()));
  }
  cuda::check(result, "cuModuleLoadDataEx");
  result = driver().find_function.attempt(&function, module, entry);
  if (result != cuda::kSuccess) driver().unload_module.attempt(module);
  cuda::check(result, "cuModuleGetFunction");
}

CudaCode::~CudaCode() {
  const cuda::ContextScope scope(context);
  driver().unload_module.attempt(module);
}

bool Courier::send(cuda::Stream stream, std::byte* host, const std::byte* device, size_t bytes,
                   uint32_t* signal, uint32_t value) {
  const size_t low_bits = std::bit_cast<size_t>(host) | std::bit_cast<size_t>(device) | bytes;
  if (bytes > kLargestParcel || low_bits % sizeof(uint32_t) != 0) return false;
  if (chances_ < kChancesBeforeCompiling) {
    ++chances_;
    return false;
  }
  std::call_once(loaded_, [this] {
    code_ = std::make_unique<CudaCode>(context_, kCourierPtx, "sunda_courier");
  });
  std::array<void*, 5> parameters{static_cast<void*>(&host), static_cast<void*>(&device), &bytes,
                                  static_cast<void*>(&signal), &value};
  driver().launch(code_->function, 1, 1, 1, kCourierThreads, 1, 1, 0, stream, parameters.data(),
                  nullptr);
  return true;
}

}  // namespace sunda
