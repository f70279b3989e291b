#pragma once
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "classfile/dynamic/assembler.h"

namespace sunda {

/// Collects the parts of a string, then emits the code that joins them from left to right.
class TextBuilder {
 public:
  void add_literal(std::string_view text);
  /// `push` emits the code that pushes a value whose field descriptor is `type`.
  void add_value(std::string_view type, std::function<void()> push);

  /// Leaves a new String on the stack.
  void emit(Assembler& code) const;

 private:
  struct Part {
    std::string literal;
    std::string_view type;
    std::function<void()> push;  ///< Empty for a literal.
  };

  int32_t likely_length() const;

  std::vector<Part> parts_;
};

}  // namespace sunda
