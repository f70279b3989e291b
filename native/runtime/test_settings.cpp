#include "runtime/test_settings.h"

#include <fmt/format.h>

#include <charconv>

#include "support/refusal.h"

namespace sunda {
namespace {

bool parse_flag(std::string_view name, std::string_view value) {
  if (value != "true" && value != "false") {
    throw Refusal(fmt::format("{}={} is not valid. Use true or false", name, value));
  }
  return value == "true";
}

template <class Number>
void parse_positive(std::string_view name, std::string_view value, Number& number) {
  const char* end = value.end();
  const auto [stop, error] = std::from_chars(value.begin(), end, number);
  if (error != std::errc() || stop != end || number <= 0) {
    throw Refusal(fmt::format("{}={} is not valid. Use a positive number", name, value));
  }
}

}  // namespace

void apply_test_setting(Settings::Test& test, std::string_view name, std::string_view value) {
  if (name == "sunda.test.forceExits") {
    test.force_exits = parse_flag(name, value);
  } else if (name == "sunda.test.gcBeforeResume") {
    parse_flag(name, value);  // The bridge obeys it.
  } else if (name == "sunda.test.records") {
    parse_positive(name, value, test.records);
  } else if (name == "sunda.test.poolBytes") {
    parse_positive(name, value, test.pool_bytes);
  } else if (name == "sunda.test.lanes") {
    parse_positive(name, value, test.lanes);
  } else if (name == "sunda.test.byIteration") {
    test.by_iteration = parse_flag(name, value);
  } else if (name == "sunda.test.noAvx512") {
    test.no_avx512 = parse_flag(name, value);
  } else if (name == "sunda.test.noGuards") {
    test.no_guards = parse_flag(name, value);
  } else if (name == "sunda.test.fault") {
    test.fault = value;
  } else if (name == "sunda.test.dump") {
    test.dump_folder = value;
  } else {
    throw Refusal(
        fmt::format("{} is not a setting. After sunda.test. comes forceExits, gcBeforeResume, "
                    "records, poolBytes, lanes, byIteration, noAvx512, noGuards, fault or dump",
                    name));
  }
}

}  // namespace sunda
