#pragma once
#include <llvm/AsmParser/Parser.h>
#include <llvm/Support/MemoryBufferRef.h>
#include <llvm/Support/SourceMgr.h>

#include <stdexcept>
#include <string>

#include "codegen/compile.h"

namespace sunda::codegen {

/// Stands in for the compiler: the module is this LLVM assembly.
inline Lowering text_lowering(const std::string& text) {
  return [text](llvm::Module& module) {
    llvm::SMDiagnostic error;
    if (llvm::parseAssemblyInto({text, "test"}, &module, nullptr, error)) {
      throw std::logic_error(error.getMessage().str());
    }
  };
}

}  // namespace sunda::codegen
