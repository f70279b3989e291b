// Host threads for native work. They are the caller's ForkJoinPool's, so the user's parallelism
// holds and Sunda needs no pool of its own.
#pragma once
#include "support/workers.h"

namespace sunda {

/// The pool that a parallel stream would use on whichever Java thread makes each call.
///
/// Bodies run on Java threads inside a native method, so they may use JNI. Local references that
/// they make on other threads are deleted for them. They must leave no Java exception pending.
/// Requires: the bridge classes SundaTeam and SundaWorkers are defined.
Workers& pool_workers();

}  // namespace sunda
