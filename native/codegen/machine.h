#pragma once
#include <memory>
#include <string>

#include "codegen/kernel.h"

namespace llvm {
class TargetMachine;
}

namespace sunda::codegen {

/// A processor, in LLVM's terms.
struct Processor {
  std::string triple, name, features;
};

/// For the host, this CPU, less the vector units that are wider than `sunda.test.lanes`.
/// Throws Refusal for a GPU that is too old.
Processor processor_for(const Target& target);

/// Its arithmetic is IEEE 754's: nothing is fused, flushed or approximated.
std::unique_ptr<llvm::TargetMachine> create_machine(const Processor& processor);

}  // namespace sunda::codegen
