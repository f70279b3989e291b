// Compiles and runs the items of items/items.cpp, or others written in LLVM's assembly language.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

namespace sunda::widen_test {

struct Item {
  std::string name;
  std::string assembly = {};  ///< Defines the item, unless it is in items.cpp.
};

struct Compiled {
  int lanes = 1;
  std::string declined;
  std::string assembly;  ///< After widening and cleaning up.
  std::string object;
};

/// `lanes` is as for `widen`. `processor` is LLVM's name of one, or empty for this one.
Compiled compile(const Item& item, int lanes, const std::string& processor = "");

/// All that the kernel wrote, over runs in which either end of its arrays borders on a guard page.
std::vector<int64_t> run(const Compiled& kernel);

}  // namespace sunda::widen_test
