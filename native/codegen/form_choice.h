// Which forms of a kernel are worth compiling. The program's loops tell, before LLVM has seen them.
#pragma once
#include <optional>
#include <vector>

#include "codegen/kernel.h"

namespace sunda::codegen {

/// In the order to try them. Only the last is sure to be possible.
std::vector<Form> forms_to_try(const Program& program, const Proofs& proofs, const Target& target);

/// A form of which only timing can tell whether it is faster than that of `target`.
/// `is_close_call`: the estimates left doubt as to whether to widen.
std::optional<Form> rival_of(const Program& program, const Target& target, bool is_close_call);

}  // namespace sunda::codegen
