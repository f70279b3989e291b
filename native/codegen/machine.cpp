#include "codegen/machine.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include <mutex>
#include <set>

#include "support/refusal.h"
#include "support/settings.h"

namespace sunda::codegen {
namespace {

constexpr int kSseLanes = 4, kAvx2Lanes = 8;

Processor detect_host() {
  std::set<std::string> features;  // Sorted, because they are part of the cache's key.
  for (const auto& feature : llvm::sys::getHostCPUFeatures()) {
    features.insert((feature.getValue() ? "+" : "-") + feature.getKey().str());
  }
  return {.triple = "x86_64-unknown-linux-gnu",
          .name = llvm::sys::getHostCPUName().str(),
          .features = fmt::format("{}", fmt::join(features, ","))};
}

Processor host_processor() {
  // CPUID is slow under a hypervisor, so it is asked once.
  static const auto* const detected = new Processor(detect_host());
  Processor host = *detected;
  if (settings().test.lanes == kSseLanes) host.features += ",-avx";
  if (settings().test.lanes == kAvx2Lanes || settings().test.no_avx512)
    host.features += ",-avx512f";
  return host;
}

/// The driver compiles PTX for any GPU that is at least as new as the one that it names.
Processor gpu_processor(int compute_capability) {
  for (const int known : {90, 89, 86, 80, 75, 70}) {
    if (compute_capability < known) continue;
    return {"nvptx64-nvidia-cuda", fmt::format("sm_{}", known), "+ptx78"};
  }
  throw Refusal(fmt::format("the GPU has compute capability {}.{}, and Sunda needs 7.0",
                            compute_capability / 10, compute_capability % 10));
}

void register_targets() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
}

}  // namespace

Processor processor_for(const Target& target) {
  return target.machine == Target::Machine::kHost ? host_processor()
                                                  : gpu_processor(target.compute_capability);
}

std::unique_ptr<llvm::TargetMachine> create_machine(const Processor& processor) {
  static std::once_flag registered;
  std::call_once(registered, register_targets);

  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(processor.triple, error);
  if (target == nullptr) throw Refusal(error);
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      processor.triple, processor.name, processor.features, options, llvm::Reloc::PIC_,
      llvm::CodeModel::Small, llvm::CodeGenOptLevel::Default));
}

}  // namespace sunda::codegen
