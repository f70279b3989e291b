#pragma once
#include <string_view>
#include <vector>

#include "classfile/class_file.h"

namespace sunda {

struct ZipEntry {
  std::string_view name;
  Bytes content;
};

/// Lists an archive that was written without compression. Java's own reader is still interpreted
/// at start-up, and takes 50 us for each entry. Throws ClassFormatError for any other input.
std::vector<ZipEntry> read_stored_zip(Bytes archive);

}  // namespace sunda
