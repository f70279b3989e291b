#pragma once
#include <string>

#include "ir/ir.h"

namespace sunda::ir {

/// "%7 = add int %3, 1"
std::string to_string(const Value& value);
std::string to_string(const Module& module);

/// "java/util/ArrayList.size:I"
std::string to_string(const Field& field);
const char* name_of(Kind kind);

}  // namespace sunda::ir
