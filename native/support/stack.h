#pragma once
#include <pthread.h>

#include <cstddef>
#include <cstdint>

#include "support/refusal.h"

namespace sunda {

/// The bytes of this thread's stack that are not in use, guard pages included. 0 if unknown.
inline size_t free_stack() {
  thread_local const uintptr_t bottom = [] {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return UINTPTR_MAX;
    void* address = nullptr;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &address, &size);
    pthread_attr_destroy(&attributes);
    return reinterpret_cast<uintptr_t>(address);
  }();
  const auto top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return top > bottom ? top - bottom : 0;
}

/// For recursion over the user's code, which may run on a Java thread with little stack.
inline void require_stack() {
  constexpr size_t kReserve = 64 << 10;
  if (free_stack() < kReserve)
    throw Refusal("is nested too deeply to compile on this thread's stack");
}

}  // namespace sunda
