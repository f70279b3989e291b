#pragma once
#include <string_view>

#include "support/settings.h"

namespace sunda {

/// Applies one `sunda.test.*` property. Throws Refusal if its name or value is not valid.
void apply_test_setting(Settings::Test& test, std::string_view name, std::string_view value);

}  // namespace sunda
