#pragma once
#include <string_view>

namespace sunda {

/// The rest of this folder as one LLVM bitcode module, for the host to link into kernels.
std::string_view device_bitcode();

}  // namespace sunda
