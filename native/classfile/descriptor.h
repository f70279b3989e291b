// Field and method descriptors (JVMS 4.3) and class names. Malformed text throws ClassFormatError.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "classfile/kind.h"
#include "classfile/model.h"

namespace sunda {

/// Views into the descriptor, one for each type.
struct Signature {
  std::vector<std::string_view> parameters;
  std::string_view result;
};

Signature parse_signature(std::string_view descriptor);

/// Sets the descriptor, parameters and result of a method that has its flags.
void set_descriptor(Method& method, std::string_view descriptor);

/// The kind of a field descriptor, or of "V".
Kind kind_of(std::string_view type);
/// "I" for kInt and so on; Object's descriptor for kRef.
std::string_view descriptor_of(Kind kind);
/// "java/lang/Integer" for kInt and so on.
const char* box_name_of(Kind primitive);

/// Between "Ljava/lang/String;" and "java/lang/String". An array's name is its descriptor.
std::string_view class_name_of(std::string_view type);
std::string descriptor_of_class(std::string_view class_name);

/// "java/lang" for "java/lang/String".
std::string_view package_of(std::string_view class_name);
/// What `Class.getName()` gives.
std::string java_name_of(std::string_view class_name);

}  // namespace sunda
