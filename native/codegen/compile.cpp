#include "codegen/compile.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Target/TargetMachine.h>

#include "codegen/bind_group.h"
#include "codegen/disk_cache.h"
#include "codegen/gpu/nvptx.h"
#include "codegen/link.h"
#include "codegen/llvm_thread.h"
#include "codegen/machine.h"
#include "codegen/optimise.h"
#include "codegen/private_sums.h"
#include "codegen/sharing/sharing.h"
#include "codegen/widen/widen.h"
#include "device_code/abi.h"
#include "support/refusal.h"
#include "support/trace.h"

namespace sunda::codegen {
namespace {

using namespace llvm;

/// By default LLVM prints warnings, and exits on errors.
void handle_diagnostic(const DiagnosticInfo* diagnostic, void* /*context*/) {
  if (diagnostic->getSeverity() != DS_Error) return;
  std::string message;
  raw_string_ostream stream(message);
  DiagnosticPrinterRawOStream printer(stream);
  diagnostic->print(printer);
  throw FatalError(message);
}

std::string encode(const std::optional<MachineCode>& code) {
  if (!code) return {};
  return std::string{static_cast<char>(code->lanes), static_cast<char>(code->shares_loops),
                     static_cast<char>(code->is_close_call)} +
         code->bytes;
}

std::optional<MachineCode> decode(const std::string& entry) {
  if (entry.empty()) return std::nullopt;
  return MachineCode{.bytes = entry.substr(3),
                     .lanes = entry[0],
                     .shares_loops = entry[1] != 0,
                     .is_close_call = entry[2] != 0};
}

class Compilation {
 public:
  Compilation(const Target& target, size_t inputs, const Dump& dump)
      : target_(target),
        argument_bytes_(sizeof(abi::Launch) + inputs * sizeof(uint64_t)),
        dump_(dump),
        machine_(create_machine(processor_for(target))),
        module_("kernel", context_) {
    context_.setDiagnosticHandlerCallBack(handle_diagnostic);
    module_.setTargetTriple(machine_->getTargetTriple().str());
    module_.setDataLayout(machine_->createDataLayout());
  }

  std::optional<MachineCode> run(const Lowering& lowering) {
    lowering(module_);
    check("lowered");
    if (settings().cache_folder.empty() || dump_.enabled()) return compile_module();

    const DiskCache cache(std::filesystem::path(settings().cache_folder) / "kernels");
    const std::string key = cache_key();
    if (const std::optional<std::string> entry = cache.find(key)) {
      trace("found the kernel in the cache");
      return decode(*entry);
    }
    std::optional<MachineCode> code = compile_module();
    cache.store(key, encode(code));
    return code;
  }

 private:
  /// Lowering is quick, and its result has all that matters of the program and its proofs.
  std::string cache_key() const {
    std::string key = fmt::format("{} {} {} {} {} {} {}\n", machine_->getTargetCPU().str(),
                                  machine_->getTargetFeatureString().str(), target_.widen,
                                  static_cast<int>(target_.form), target_.polls,
                                  settings().test.lanes, argument_bytes_);
    raw_string_ostream stream(key);
    WriteBitcodeToFile(module_, stream);
    return key;
  }

  std::optional<MachineCode> compile_module() {
    context_.setDiscardValueNames(!dump_.enabled());
    link_device_code(module_);
    describe_argument();
    return target_.machine == Target::Machine::kNvptx ? compile_for_gpu() : compile_for_host();
  }

  MachineCode compile_for_gpu() {
    describe_group(module_);
    mark_items(module_);
    simplify(module_, *machine_);
    write_module("scalar");
    const bool shares_loops = add_shared_form(kernel(), abi::kWarpLanes);
    bind_group_to_warp(module_);
    make_gpu_entry(kernel(), argument_bytes_);
    finish_for_gpu(module_, *machine_);
    legalise_for_gpu(module_);
    check("gpu");
    const std::string ptx = hide_integer_negations(emit(CodeGenFileType::AssemblyFile));
    dump_.write("ptx", ptx);
    return {ptx, abi::kWarpLanes, shares_loops};
  }

  std::optional<MachineCode> compile_for_host() {
    const bool try_widening = target_.widen && settings().test.lanes != 1;
    if (try_widening) {
      describe_group(module_);
    } else {
      bind_group_to_thread(module_);
    }
    set_host_attributes();
    const bool shares_loops = target_.form == Form::kByIteration;
    if (shares_loops) mark_items(module_);
    simplify(module_, *machine_);
    if (shares_loops) {
      if (!try_widening || !change_to_shared_form(kernel())) return std::nullopt;
      tidy_up(module_, *machine_);
    }
    const Widening widening = try_widening ? widen_kernel() : Widening{};
    const int lanes = widening.lanes;
    if (shares_loops && lanes == 1) return std::nullopt;
    // `sim` tests what is done to a GPU's loops.
    const auto finish = lanes > 1 ? finish_widened : target_.widen ? finish_scalar : finish_for_gpu;
    finish(module_, *machine_);
    zero_idle_lanes(module_);
    if (lanes > 1) promote_masks(module_, *machine_);
    keep_sums_private(kernel());
    check("host");
    const std::string object = emit(CodeGenFileType::ObjectFile);
    dump_.write("o", object);
    return MachineCode{object, shares_loops ? 1 : lanes, false, widening.is_close_call};
  }

  Widening widen_kernel() {
    write_module("scalar");
    Widening widening = widen(module_, *machine_, settings().test.lanes, target_.form);
    if (widening.lanes == 1) trace("the kernel stays scalar: {}", widening.declined);
    bind_group_to_thread(module_);
    set_host_attributes();
    check("widened");
    return widening;
  }

  Function& kernel() { return *module_.getFunction(abi::kKernelName); }

  void describe_argument() {
    AttrBuilder attributes(context_);
    attributes.addDereferenceableAttr(argument_bytes_).addAlignmentAttr(alignof(abi::Launch));
    // A safepoint rewrites the addresses of the arrays.
    if (!target_.polls) {
      attributes.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
    }
    kernel().addParamAttrs(0, attributes);
  }

  void set_host_attributes() {
    for (Function& function : module_) {
      if (function.isDeclaration()) continue;
      function.setDoesNotThrow();
      function.addFnAttr("prefer-vector-width", "512");
      // A large frame must not step over the guard page of a Java thread.
      function.addFnAttr("probe-stack", "inline-asm");
    }
  }

  void write_module(std::string_view stage) {
    if (!dump_.enabled()) return;
    std::string text;
    raw_string_ostream(text) << module_;
    dump_.write(fmt::format("{}.ll", stage), text);
  }

  /// Passes assume valid input, and crash on any other.
  void check(std::string_view stage) {
    write_module(stage);
    std::string problems;
    raw_string_ostream stream(problems);
    if (verifyModule(module_, &stream)) {
      throw FatalError(fmt::format("the {} code is invalid: {}", stage, problems));
    }
  }

  std::string emit(CodeGenFileType type) {
    for (const Function& function : module_) {
      if (function.isDeclaration() && !function.isIntrinsic() && !function.use_empty()) {
        throw FatalError("nothing defines " + function.getName().str());
      }
    }
    SmallString<0> bytes;
    raw_svector_ostream stream(bytes);
    legacy::PassManager passes;
    if (machine_->addPassesToEmitFile(passes, stream, nullptr, type)) {
      throw FatalError("the target has no back end");
    }
    passes.run(module_);
    return std::string(bytes);
  }

  const Target& target_;
  size_t argument_bytes_;
  const Dump& dump_;
  std::unique_ptr<TargetMachine> machine_;
  LLVMContext context_;
  Module module_;
};

}  // namespace

std::optional<MachineCode> compile(const Lowering& lowering, const Target& target, size_t inputs,
                                   const Dump& dump) {
  std::optional<MachineCode> code;
  run_on_llvm_thread([&] {
    auto compilation = std::make_unique<Compilation>(target, inputs, dump);
    try {
      code = compilation->run(lowering);
    } catch (const FatalError&) {
      [[maybe_unused]] const Compilation* leaked = compilation.release();
      throw;
    }
  });
  return code;
}

}  // namespace sunda::codegen
