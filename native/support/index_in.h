#pragma once
#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace sunda {

/// Appends `element` unless one has the same key, and gives the index of that one.
template <class T, class Key = std::identity>
int64_t index_in(std::vector<T>& elements, const T& element, Key key = {}) {
  const int64_t index =
      std::ranges::find(elements, std::invoke(key, element), key) - elements.begin();
  if (index == std::ssize(elements)) elements.push_back(element);
  return index;
}

}  // namespace sunda
