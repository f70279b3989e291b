// The forms in which a kernel's functions run, and the way to run each instruction in them.
#pragma once
#include <deque>
#include <map>
#include <memory>

#include "codegen/widen/shapes.h"

namespace sunda::codegen::widening {

enum class Method : uint8_t {
  kOmit,
  kGroupCall,
  kVariable,  ///< An alloca, with room for all lanes.
  kOnce,      ///< One scalar instruction serves all lanes.
  kArithmetic,
  kAccess,
  kCombinedUpdate,
  kWideCall,
  kInTurn,  ///< A loop over the active lanes.
};

/// For any instruction but a phi or a terminator.
Method choose_method(const Shapes& shapes, const llvm::Instruction& instruction);

/// A function, for one pattern of uniform arguments. It is analysed as a private copy.
struct Variant {
  Variant(llvm::Function& original, const std::vector<bool>& uniform_arguments);
  Variant(const Variant&) = delete;
  Variant& operator=(const Variant&) = delete;

  llvm::Function& original;
  const std::unique_ptr<llvm::Function, void (*)(llvm::Function*)> copy;
  const Shapes shapes;
  /// The variant that each `kWideCall` calls.
  llvm::DenseMap<const llvm::Instruction*, const Variant*> callees;
};

/// The kernel's variant, first, and all that it calls.
using Variants = std::deque<Variant>;

/// Says in `obstacle` why the variants cannot be widened, if so.
Variants find_variants(llvm::Function& kernel, std::string& obstacle);

}  // namespace sunda::codegen::widening
