#pragma once
#include <functional>

#include "frontend/path.h"

namespace sunda::frontend {

/// Runs an invoke instruction: checks, dispatch, and the call.
void invoke(Path& path, Bytecode bytecode, const Method& method);

/// Calls exactly this method on the top of the stack: as an intrinsic, inlined, or really.
void call(Path& path, const Method& method);

/// Likewise, but always inlined. For `before_call`, see `Frame`.
void inline_call(Path& path, const Method& method, std::shared_ptr<const State> before_call = {});

/// Calls a static method of a bridge class in place of the one that the bytecode names. It takes
/// the same operands.
void call_stand_in(Path& path, std::string_view name, std::string_view descriptor,
                   std::string_view owner = "SundaLibrary");

/// Runs `step` once for each group of likely classes of the object `depth` values down the stack,
/// and joins the results. Classes are in one group if `key` gives the same for them; null for a
/// class to leave out. Objects of other classes exit.
void dispatch(Path& path, int depth, const Class& type,
              const std::function<const void*(const Class&)>& key,
              const std::function<void(Path&, const Class&)>& step);

}  // namespace sunda::frontend
