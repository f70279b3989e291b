#include "widen/harness.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>
#include <sys/mman.h>

#include <fstream>
#include <random>
#include <span>
#include <sstream>

#include "codegen/bind_group.h"
#include "codegen/kernel.h"
#include "codegen/machine.h"
#include "codegen/optimise.h"
#include "codegen/widen/widen.h"
#include "device_code/abi.h"
#include "widen/items/data.h"

namespace sunda::widen_test {
namespace {

using namespace codegen;

constexpr int32_t kCount = 499;

template <typename T>
class GuardedArray {
 public:
  explicit GuardedArray(bool at_end)
      : pages_(static_cast<char*>(
            mmap(nullptr, 3 * kPage, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
        elements_(at_end ? reinterpret_cast<T*>(pages_ + (2 * kPage)) - kCount
                         : reinterpret_cast<T*>(pages_ + kPage),
                  kCount) {
    mprotect(pages_ + kPage, kPage, PROT_READ | PROT_WRITE);
  }
  GuardedArray(const GuardedArray&) = delete;
  GuardedArray& operator=(const GuardedArray&) = delete;
  ~GuardedArray() { munmap(pages_, 3 * kPage); }

  std::span<T> elements() const { return elements_; }

 private:
  static constexpr size_t kPage = 4096;
  char* pages_;
  std::span<T> elements_;
};

std::unique_ptr<llvm::Module> load(const Item& item, llvm::LLVMContext& context) {
  std::stringstream text;
  text << std::ifstream(SUNDA_ITEMS_FILE).rdbuf() << item.assembly;
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(text.str(), error, context);
  if (!module) throw std::runtime_error((error.getMessage() + error.getLineContents()).str());
  llvm::Function* chosen = module->getFunction(item.name);
  module->getFunction("item")->replaceAllUsesWith(chosen);
  chosen->addFnAttr(llvm::Attribute::AlwaysInline);
  for (llvm::Function& function : *module) {
    for (const char* name :
         {"target-cpu", "target-features", "tune-cpu", "min-legal-vector-width"}) {
      function.removeFnAttr(name);
    }
    function.addFnAttr("prefer-vector-width", "512");
    if (!function.isDeclaration() && function.getName() != abi::kKernelName) {
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  }
  return module;
}

void verify(const llvm::Module& module) {
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (llvm::verifyModule(module, &stream)) throw std::runtime_error(problems);
}

std::string emit(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile);
  passes.run(module);
  return std::string(bytes);
}

}  // namespace

Compiled compile(const Item& item, int lanes, const std::string& processor) {
  const Processor host = processor_for({});
  const auto machine =
      create_machine(processor.empty() ? host : Processor{host.triple, processor, ""});
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = load(item, context);
  simplify(*module, *machine);
  const Widening widening = widen(*module, *machine, lanes);
  verify(*module);
  bind_group_to_thread(*module);
  finish_widened(*module, *machine);

  Compiled compiled{.lanes = widening.lanes, .declined = widening.declined};
  llvm::raw_string_ostream(compiled.assembly) << *module;
  promote_masks(*module, *machine);
  verify(*module);
  compiled.object = emit(*module, *machine);
  return compiled;
}

std::vector<int64_t> run(const Compiled& kernel) {
  const std::unique_ptr<HostCode> code = HostCode::load(kernel.object);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): runs must be alike.
  std::vector<int64_t> written;
  for (const int32_t width : {1, 7, 37, 100}) {
    const GuardedArray<int32_t> in(width > 10);
    const GuardedArray<int64_t> out(width > 10);
    for (int32_t& value : in.elements()) value = static_cast<int32_t>(random());
    std::ranges::copy(std::array{0, -1, INT32_MIN, INT32_MAX, 100, -700}, &in.elements()[40]);
    std::ranges::fill(out.elements(), -1);
    int64_t total = 0;
    const Data data{in.elements().data(), out.elements().data(), &total, kCount, width};
    code->entry()(&data);
    written.insert(written.end(), out.elements().begin(), out.elements().end());
    written.push_back(total);
  }
  return written;
}

}  // namespace sunda::widen_test
