// Most text is Latin-1, and the JDK's code for other text is much of a kernel. So kernels leave it
// out, until a sample or an exit shows that their site needs it.
#pragma once
#include "frontend/path.h"

namespace sunda::frontend {

/// For the value that was loaded from a field of the object on top of the stack: if it is the
/// coder of a string or a builder, and may be taken to be Latin-1's, gives that constant.
Value* assume_latin1_coder(Path& path, const Field& field, Value* value);

/// Whether it may be assumed, from here on, that the character is below 256.
bool assume_latin1_character(Path& path, Value* character);

}  // namespace sunda::frontend
