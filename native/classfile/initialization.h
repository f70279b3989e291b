// Which classes may be initialised earlier than Java would.
#pragma once
#include "classfile/model.h"

namespace sunda {

/// Whether each initialiser that initialising `klass` would run is the JDK's, with no visible
/// effect.
bool initializes_invisibly(const Class& klass);

/// The same for a new class that implements `interface`, and has no initialiser of its own.
bool implements_invisibly(const Class& interface);

}  // namespace sunda
