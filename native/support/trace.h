#pragma once
#include <fmt/format.h>

#include <cstdio>
#include <string>
#include <utility>

#include "support/settings.h"

namespace sunda {

/// Writes one line to stderr under `sunda.trace`. Lines from different threads do not mix.
template <typename... Arguments>
void trace(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  if (!settings().trace) return;
  const std::string line =
      "[sunda] " + fmt::format(format, std::forward<Arguments>(arguments)...) + "\n";
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace sunda
