// What pinning an array does to this JVM's garbage collector.
#pragma once
#include <jni.h>

#include <cstdint>

namespace sunda {

struct Collector {
  /// Critical access gives a copy, as under -Xcheck:jni, so it would write back every element.
  bool copies = true;
  /// No collection can start while an array is pinned.
  bool stalls = true;
  /// An allocation that finds the collector stalled a few times in a row throws OutOfMemoryError.
  bool gives_up = true;
};

/// What cannot be found out is assumed to be the worst.
const Collector& collector(JNIEnv* env);

/// Changes with each collection, if the collector `gives_up`. It may be called while pinning.
uint64_t collection_count();

/// Over half of the most that the heap can hold is in use.
bool is_heap_tight(JNIEnv* env);

}  // namespace sunda
