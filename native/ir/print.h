#pragma once
#include <string>

#include "ir/ir.h"

namespace sunda::ir {

/// "%7 = add int %3, 1"
std::string to_string(const Value& value);
std::string to_string(const Module& module);

/// "java/util/ArrayList.size:I"
std::string to_string(const Field& field);
/// Without a lambda class's address and count, which differ between runs.
std::string_view stable_name(const Class& klass);

}  // namespace sunda::ir
