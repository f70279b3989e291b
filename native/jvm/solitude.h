#pragma once
#include <jni.h>

#include <functional>

namespace sunda {

/// Runs `action` while no other Java thread can run, so that what it does to the heap is one step.
/// False, without running it, if that cannot be had: under a debugger, or with virtual threads.
///
/// `action` must be brief, and must neither allocate nor lock: a suspended thread may hold
/// anything.
bool run_alone(JNIEnv* env, const std::function<void()>& action);

}  // namespace sunda
