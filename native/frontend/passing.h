// How values cross a real call. An immutable object goes as its identity and its fields, so that it
// need not be allocated. Both sides then hold a copy, which only the caller may allocate.
#pragma once
#include <functional>
#include <vector>

#include "frontend/path.h"

namespace sunda::frontend {

/// Objects inside more than so many others go by reference.
inline constexpr int kMaxPassingDepth = 3;

/// Changes `passing` to suit the value `depth` down the stack, which outdates the attempt, or
/// allocates what cannot go by value. False if there was nothing to do.
bool fit_passing(Path& path, Passing& passing, int depth);

/// Appends the words that stand for a value that fits.
void take_apart(Path& path, const Passing& passing, Value* value, std::vector<Value*>& words);

/// The other side's value, from the words that `next_word` makes. `stamp` is for a reference.
Value* put_together(Path& path, const Passing& passing, Type type, const Stamp& stamp,
                    const std::function<Value*(Type)>& next_word);

/// If this function may have been given the object by value, it must be given the real one instead.
void note_allocation(Path& path, const VirtualObject& object);

}  // namespace sunda::frontend
