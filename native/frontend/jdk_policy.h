#pragma once
#include "classfile/model.h"

namespace sunda::frontend {

/// Whether a JDK method is better called on the JVM than compiled: it leads to input and output,
/// reflection, locales or locks, or is a large and rare path. This affects speed only.
bool belongs_on_host(const Method& method);

}  // namespace sunda::frontend
