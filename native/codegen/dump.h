#pragma once
#include <string>
#include <string_view>

namespace sunda::codegen {

/// One kernel's files under `sunda.test.dump`.
class Dump {
 public:
  Dump();

  bool enabled() const { return !stem_.empty(); }
  /// Does nothing unless enabled. `suffix` ends the file's name.
  void write(std::string_view suffix, std::string_view contents) const;

 private:
  std::string stem_;
};

}  // namespace sunda::codegen
