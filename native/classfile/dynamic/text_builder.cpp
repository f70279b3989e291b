#include "classfile/dynamic/text_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "classfile/descriptor.h"

namespace sunda {
namespace {

constexpr std::string_view kBuilder = "java/lang/StringBuilder";
constexpr std::string_view kString = "Ljava/lang/String;";

/// By kind: the longest text of a primitive, and a guess for an object.
constexpr std::array<int32_t, kKindCount> kTextLengths = {0, 5, 4, 1, 6, 11, 20, 15, 24, 16};

void append(Assembler& code, std::string_view type) {
  const Kind kind = kind_of(type);
  const bool widens = kind == Kind::kByte || kind == Kind::kShort;
  // Other overloads would not call toString: a char[] must be appended as an Object.
  const std::string_view overload =
      type == kString ? type : descriptor_of(widens ? Kind::kInt : kind);
  code.call(kBuilder, "append", fmt::format("({})L{};", overload, kBuilder));
}

}  // namespace

void TextBuilder::add_literal(std::string_view text) {
  if (text.empty()) return;
  if (parts_.empty() || parts_.back().push) parts_.emplace_back();
  parts_.back().literal += text;
}

void TextBuilder::add_value(std::string_view type, std::function<void()> push) {
  parts_.push_back({.type = type, .push = std::move(push)});
}

int32_t TextBuilder::likely_length() const {
  int32_t length = 0;
  for (const Part& part : parts_) {
    length += part.push ? kTextLengths.at(static_cast<size_t>(kind_of(part.type)))
                        : static_cast<int32_t>(part.literal.size());
  }
  return length;
}

void TextBuilder::emit(Assembler& code) const {
  // An empty builder gives the literal "", but the language promises a new string.
  const bool may_be_empty = std::ranges::all_of(
      parts_, [](const Part& part) { return part.push && kind_of(part.type) == Kind::kRef; });
  if (may_be_empty) code.allocate(code.owner().load(class_name_of(kString)));
  code.allocate(code.owner().load(kBuilder));
  code.push_int(likely_length());
  code.call(kBuilder, "<init>", "(I)V");
  for (const Part& part : parts_) {
    if (part.push) {
      part.push();
      append(code, part.type);
    } else if (part.literal.size() == 1) {  // One byte of UTF-8 is one ASCII character.
      code.push_int(part.literal[0]);
      append(code, "C");
    } else {
      code.push_string(part.literal);
      append(code, kString);
    }
  }
  code.call(kBuilder, "toString", fmt::format("(){}", kString));
  if (may_be_empty) code.call(class_name_of(kString), "<init>", fmt::format("({})V", kString));
}

}  // namespace sunda
