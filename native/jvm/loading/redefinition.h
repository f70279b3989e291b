#pragma once

namespace sunda {

/// From now on `code_epoch` notices redefinitions. Call before reading any code. Throws Refusal.
void watch_redefinitions();

}  // namespace sunda
