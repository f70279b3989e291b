#pragma once
#include <functional>
#include <stdexcept>

namespace sunda::codegen {

/// What LLVM would have ended the process for. It unwinds LLVM's frames without running their
/// destructors, so the objects that they were working on must be leaked.
class FatalError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs `work` to its end on a thread with a stack deep enough for LLVM, which a Java thread may
/// not have. Exceptions pass to the caller, a `FatalError` as a `Refusal`.
void run_on_llvm_thread(const std::function<void()>& work);

}  // namespace sunda::codegen
