#pragma once
#include "classfile/model.h"

namespace sunda::frontend {

/// Whether a JDK method is better called on the JVM than compiled: it leads to input and output,
/// reflection, locales or locks, or is a large and rare path. This affects speed only.
bool belongs_on_host(const Method& method);

/// Whether a JDK method jumps only to its rare case, which would spoil escape analysis if it merged
/// with the usual one. The compiler guesses that it does not jump.
bool seldom_jumps(const Method& method);

/// Whether this is a JDK method that lets no other code see the object that it locks.
bool keeps_receiver_to_itself(const Method& method);

}  // namespace sunda::frontend
