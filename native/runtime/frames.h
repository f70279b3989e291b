#pragma once
#include <jni.h>

#include <span>

#include "program/program.h"
#include "runtime/exited_items.h"

namespace sunda {

/// The Java objects that the references in a record stand for.
struct RecordContext {
  jobject lane = nullptr;
  /// As the round bound them.
  jobjectArray roots = nullptr;
  std::span<const int64_t> root_values;
  /// A SundaWords.Handles.
  jobject handles = nullptr;
};

/// Rebuilds the frames that one item's records describe, with the objects that escape analysis
/// removed, and runs them to their end. Throws JavaException if the item does.
void resume_item(JNIEnv* env, const Program& program, std::span<const Record> records,
                 const RecordContext& context);

}  // namespace sunda
