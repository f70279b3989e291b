#include "devices/faults.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "support/refusal.h"

namespace sunda {

Faults::Faults(std::string_view setting) {
  static constexpr std::array<std::string_view, 8> kCalls{
      "allocate", "load", "upload", "download", "clear", "launch", "wait", "any"};
  if (setting.empty()) return;
  std::string_view rest = setting;
  loses_device_ = rest.ends_with('+');
  if (loses_device_) rest.remove_suffix(1);
  call_ = rest.substr(0, rest.find(':'));
  int64_t count = 1;
  if (rest.size() > call_.size()) {
    const auto [end, error] = std::from_chars(rest.begin() + call_.size() + 1, rest.end(), count);
    if (error != std::errc() || end != rest.end()) count = 0;
  }
  if (count < 1 || std::ranges::find(kCalls, call_) == kCalls.end()) {
    throw Refusal(fmt::format("sunda.test.fault={} is not CALL[:N][+], where CALL is one of {}",
                              setting, fmt::join(kCalls, ", ")));
  }
  countdown_ = count;
}

void Faults::check(std::string_view call) {
  const bool lost = loses_device_ && countdown_ < 1;
  if (lost || ((call_ == call || call_ == "any") && countdown_-- == 1)) {
    throw Refusal(fmt::format("the device failed in {}, as sunda.test.fault asked", call));
  }
}

}  // namespace sunda
