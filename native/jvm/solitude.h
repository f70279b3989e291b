#pragma once
#include <jni.h>

#include <functional>

namespace sunda {

/// Runs `action` while no other Java thread can run, so that what it does to the heap is one step.
/// Does nothing if that cannot be had: under a debugger, with virtual threads, or as the JVM ends.
///
/// `action` must be brief, and must neither allocate nor lock: a suspended thread may hold
/// anything.
void run_alone(JNIEnv* env, const std::function<void()>& action);

/// Whether this thread is in such an action. A pin could then wait for ever.
bool is_alone();

}  // namespace sunda
