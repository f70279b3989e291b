#pragma once
#include <string_view>

namespace sunda::codegen {

/// The linker's hash of the library or program that holds this code; empty if it has none.
std::string_view build_id();

}  // namespace sunda::codegen
