#include "classfile/descriptor.h"

#include <fmt/format.h>

#include <array>

#include "classfile/class_file.h"

namespace sunda {
namespace {

/// The first letter of each kind's descriptor.
constexpr std::string_view kLetters = "VZBCSIJFDL";
constexpr size_t kNone = std::string_view::npos;

[[noreturn]] void reject(std::string_view descriptor) {
  throw ClassFormatError(fmt::format("malformed descriptor \"{}\"", descriptor));
}

/// Removes the first type from `text`, and returns it.
std::string_view take_type(std::string_view& text) {
  size_t last = text.find_first_not_of('[');
  if (last == kNone || kLetters.find(text[last]) == kNone) reject(text);
  if (text[last] == 'V' && last > 0) reject(text);
  if (text[last] == 'L') last = text.find(';', last + 2);
  if (last == kNone) reject(text);
  const std::string_view type = text.substr(0, last + 1);
  text.remove_prefix(type.size());
  return type;
}

}  // namespace

Signature parse_signature(std::string_view descriptor) {
  if (!descriptor.starts_with('(')) reject(descriptor);
  Signature signature;
  std::string_view rest = descriptor.substr(1);
  while (!rest.starts_with(')')) {
    if (rest.starts_with('V')) reject(descriptor);
    signature.parameters.push_back(take_type(rest));
  }
  rest.remove_prefix(1);
  signature.result = take_type(rest);
  if (!rest.empty()) reject(descriptor);
  return signature;
}

void set_descriptor(Method& method, std::string_view descriptor) {
  const Signature signature = parse_signature(descriptor);
  method.descriptor = descriptor;
  method.parameters.assign(method.flags.is_static() ? 0 : 1, Kind::kRef);
  for (const std::string_view type : signature.parameters) {
    method.parameters.push_back(kind_of(type));
  }
  method.result = kind_of(signature.result);
}

Kind kind_of(std::string_view type) {
  std::string_view rest = type;
  if (take_type(rest) != type) reject(type);
  return type[0] == '[' ? Kind::kRef : static_cast<Kind>(kLetters.find(type[0]));
}

std::string_view descriptor_of(Kind kind) {
  return kind == Kind::kRef ? "Ljava/lang/Object;" : kLetters.substr(static_cast<size_t>(kind), 1);
}

const char* box_name_of(Kind primitive) {
  constexpr std::array kNames = {"java/lang/Void",      "java/lang/Boolean", "java/lang/Byte",
                                 "java/lang/Character", "java/lang/Short",   "java/lang/Integer",
                                 "java/lang/Long",      "java/lang/Float",   "java/lang/Double"};
  return kNames.at(static_cast<size_t>(primitive));
}

std::string_view class_name_of(std::string_view type) {
  if (kind_of(type) != Kind::kRef) reject(type);
  return type[0] == '[' ? type : type.substr(1, type.size() - 2);
}

std::string descriptor_of_class(std::string_view class_name) {
  return class_name.starts_with('[') ? std::string(class_name) : fmt::format("L{};", class_name);
}

std::string_view package_of(std::string_view class_name) {
  const size_t slash = class_name.rfind('/');
  return class_name.substr(0, slash == kNone ? 0 : slash);
}

std::string java_name_of(std::string_view class_name) {
  std::string name(class_name);
  for (char& letter : name) {
    // A hidden class has a dot before its suffix, which Java shows as a slash.
    if (letter == '/' || letter == '.') letter = letter == '/' ? '.' : '/';
  }
  return name;
}

}  // namespace sunda
