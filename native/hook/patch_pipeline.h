#pragma once
#include <cstdint>
#include <vector>

#include "classfile/class_file.h"

namespace sunda {

/// Returns the class file of java.util.stream.AbstractPipeline, with each call that starts parallel
/// work replaced by a call to the static method of SundaHook that has the same name.
///
/// Ensures: no instruction moves and the stack is as before, so the stack maps stay valid.
/// Throws ClassFormatError if a call is not where the known JDKs have it.
std::vector<uint8_t> patch_pipeline(Bytes original);

}  // namespace sunda
