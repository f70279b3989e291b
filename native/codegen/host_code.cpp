// Links a kernel's object file into this process.
#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/Support/Memory.h>

#include <cmath>
#include <cstring>
#include <initializer_list>
#include <utility>

#include "codegen/kernel.h"
#include "codegen/llvm_thread.h"
#include "device_code/abi.h"
#include "support/refusal.h"

namespace sunda {
namespace {

using llvm::sys::Memory;

template <typename Signature>
uint64_t address_of(Signature* function) {
  return reinterpret_cast<uint64_t>(function);
}

/// The functions that the back end calls where the CPU has no instruction; 0 for any other name.
uint64_t library_function(llvm::StringRef name) {
  using Unary = double(double);
  const std::initializer_list<std::pair<llvm::StringRef, uint64_t>> functions = {
      {"memcpy", address_of(memcpy)},
      {"memmove", address_of(memmove)},
      {"memset", address_of(memset)},
      {"fma", address_of<double(double, double, double)>(fma)},
      {"fmaf", address_of(fmaf)},
      {"floor", address_of<Unary>(floor)},
      {"floorf", address_of(floorf)},
      {"ceil", address_of<Unary>(ceil)},
      {"ceilf", address_of(ceilf)},
      {"trunc", address_of<Unary>(trunc)},
      {"truncf", address_of(truncf)},
      {"rint", address_of<Unary>(rint)},
      {"rintf", address_of(rintf)},
      {"roundeven", address_of(roundeven)},
      {"roundevenf", address_of(roundevenf)}};
  for (const auto& [known, address] : functions) {
    if (known == name) return address;
  }
  return 0;
}

class LibraryResolver final : public llvm::LegacyJITSymbolResolver {
 public:
  llvm::JITSymbol findSymbolInLogicalDylib(const std::string& /*name*/) override { return nullptr; }

  llvm::JITSymbol findSymbol(const std::string& name) override {
    const uint64_t address = library_function(name);
    if (address == 0) return nullptr;
    return {address, llvm::JITSymbolFlags::Exported};
  }
};

/// All sections share one mapping, so 32-bit offsets reach between them. Kernels have no variables,
/// so it is writable while it is linked and executable afterwards, never both.
class KernelMemory final : public llvm::RuntimeDyld::MemoryManager {
 public:
  bool needsToReserveAllocationSpace() override { return true; }

  void reserveAllocationSpace(uintptr_t code, llvm::Align code_align, uintptr_t constants,
                              llvm::Align constants_align, uintptr_t data,
                              llvm::Align data_align) override {
    const uint64_t padding = code_align.value() + constants_align.value() + data_align.value();
    std::error_code error;
    mapping_ = llvm::sys::OwningMemoryBlock(Memory::allocateMappedMemory(
        code + constants + data + padding, nullptr, Memory::MF_READ | Memory::MF_WRITE, error));
  }

  uint8_t* allocateCodeSection(uintptr_t size, unsigned alignment, unsigned /*id*/,
                               llvm::StringRef /*name*/) override {
    const uint64_t offset = llvm::alignTo(used_, std::max(alignment, 1U));
    used_ = offset + size;
    if (used_ > mapping_.allocatedSize()) throw codegen::FatalError("no memory for the kernel");
    return static_cast<uint8_t*>(mapping_.base()) + offset;
  }

  uint8_t* allocateDataSection(uintptr_t size, unsigned alignment, unsigned id,
                               llvm::StringRef name, bool /*read_only*/) override {
    return allocateCodeSection(size, alignment, id, name);
  }

  /// True on failure.
  bool finalizeMemory(std::string* /*message*/) override {
    return static_cast<bool>(
        Memory::protectMappedMemory(mapping_.getMemoryBlock(), Memory::MF_READ | Memory::MF_EXEC));
  }

  // Nothing unwinds through a kernel.
  void registerEHFrames(uint8_t* /*frames*/, uint64_t /*address*/, size_t /*size*/) override {}
  void deregisterEHFrames() override {}

 private:
  llvm::sys::OwningMemoryBlock mapping_;
  uint64_t used_ = 0;
};

class LinkedCode final : public HostCode {
 public:
  explicit LinkedCode(const std::string& object_file) {
    auto object = llvm::object::ObjectFile::createObjectFile({object_file, "kernel"});
    if (!object) refuse(llvm::toString(object.takeError()));
    LibraryResolver resolver;
    llvm::RuntimeDyld linker(memory_, resolver);
    linker.loadObject(**object);
    if (!linker.hasError()) linker.resolveRelocations();
    if (linker.hasError()) refuse(linker.getErrorString());
    entry_ = reinterpret_cast<Entry>(linker.getSymbolLocalAddress(abi::kKernelName));
    if (entry_ == nullptr) refuse("it has no entry");
    if (memory_.finalizeMemory(nullptr)) refuse("the system forbids executable memory");
  }

  Entry entry() const override { return entry_; }

 private:
  [[noreturn]] static void refuse(llvm::StringRef cause) {
    throw Refusal("the kernel cannot be loaded: " + cause.str());
  }

  KernelMemory memory_;
  Entry entry_ = nullptr;
};

}  // namespace

std::unique_ptr<HostCode> HostCode::load(const std::string& object_file) {
  std::unique_ptr<HostCode> code;
  codegen::run_on_llvm_thread([&] { code = std::make_unique<LinkedCode>(object_file); });
  return code;
}

}  // namespace sunda
