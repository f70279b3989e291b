#include "codegen/gpu/nvptx.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstVisitor.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include "device_code/abi.h"

namespace sunda::codegen {
namespace {

using namespace llvm;

constexpr size_t kRegistersPerMultiprocessor = 65536, kUsualRegisters = 96;
constexpr size_t kThreadsPerBlock = size_t{abi::kWarpsPerBlock} * abi::kWarpLanes;
constexpr const char* kRegistersAttribute = "sunda-registers";
/// Constant memory has 64 KB.
constexpr size_t kMaxPooledConstants = 1024;

void insert_fence(Instruction* before) {
  IRBuilder<>(before).CreateIntrinsic(Intrinsic::nvvm_membar_gl, {}, {});
}

/// The back end knows only relaxed atomics. A fence on the ordered side of one makes up the rest.
void fence_around(Instruction& access, AtomicOrdering ordering) {
  if (isReleaseOrStronger(ordering)) insert_fence(&access);
  if (isAcquireOrStronger(ordering)) insert_fence(access.getNextNode());
}

template <typename Access>
void relax(Access& access) {
  if (!access.isAtomic()) return;
  fence_around(access, access.getOrdering());
  access.setOrdering(AtomicOrdering::Monotonic);
}

struct Legaliser : InstVisitor<Legaliser> {
  static void visitLoadInst(LoadInst& load) { relax(load); }
  static void visitStoreInst(StoreInst& store) { relax(store); }
  static void visitAtomicRMWInst(AtomicRMWInst& update) { relax(update); }

  static void visitAtomicCmpXchgInst(AtomicCmpXchgInst& exchange) {
    fence_around(exchange, exchange.getMergedOrdering());
    exchange.setSuccessOrdering(AtomicOrdering::Monotonic);
    exchange.setFailureOrdering(AtomicOrdering::Monotonic);
  }

  /// Unsigned conversions of bytes become an instruction that runs at a quarter of the rate.
  static void visitUIToFPInst(UIToFPInst& conversion) {
    if (!conversion.hasNonNeg()) return;
    conversion.replaceAllUsesWith(
        IRBuilder<>(&conversion).CreateSIToFP(conversion.getOperand(0), conversion.getType()));
    conversion.eraseFromParent();
  }

  static void visitFenceInst(FenceInst& fence) {
    insert_fence(&fence);
    fence.eraseFromParent();
  }

  /// The back end spreads the address space from this cast to the accesses.
  static void visitIntToPtrInst(IntToPtrInst& address) {
    IRBuilder<> builder(&address);
    Value* global = builder.CreateIntToPtr(address.getOperand(0), builder.getPtrTy(kGlobalSpace));
    address.replaceAllUsesWith(builder.CreateAddrSpaceCast(global, address.getType()));
    address.eraseFromParent();
  }
};

bool needs_lower_half(const ConstantFP& constant) {
  return constant.getType()->isDoubleTy() &&
         constant.getValue().bitcastToAPInt().countr_zero() < 32;
}

/// It poses as a variable that the host could set, or else it would be folded into its uses again.
GlobalVariable* create_constant_slot(Module& module, Constant* value) {
  return new GlobalVariable(module, value->getType(), /*isConstant=*/true,
                            GlobalValue::ExternalLinkage, value,
                            "constant_" + Twine(module.global_size()), nullptr,
                            GlobalValue::NotThreadLocal, kConstantSpace,
                            /*isExternallyInitialized=*/true);
}

/// An instruction holds only the upper half of a double, and others cost two more instructions at
/// each use. One from constant memory costs at most one.
void pool_constants(Module& module) {
  DenseMap<Constant*, GlobalVariable*> pool;
  for (Function& function : module) {
    for (Instruction& user : instructions(function)) {
      if (!isa<BinaryOperator, IntrinsicInst, FCmpInst>(user)) continue;
      for (Use& operand : user.operands()) {
        auto* constant = dyn_cast<ConstantFP>(operand);
        if (constant == nullptr || !needs_lower_half(*constant)) continue;
        if (pool.size() == kMaxPooledConstants) return;
        GlobalVariable*& slot = pool[constant];
        if (slot == nullptr) slot = create_constant_slot(module, constant);
        operand = IRBuilder<>(&user).CreateLoad(constant->getType(), slot);
      }
    }
  }
}

void annotate(Function& kernel, StringRef key, Metadata* value) {
  LLVMContext& context = kernel.getContext();
  kernel.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(MDNode::get(
          context, {ValueAsMetadata::get(&kernel), MDString::get(context, key), value}));
}

/// Left to itself, the assembler saves registers even where that keeps loads from overlapping, or
/// takes so many that few warps fit.
void bound_registers(Function& kernel) {
  const size_t wanted = kernel.getFnAttributeAsParsedInteger(kRegistersAttribute);
  const size_t blocks =
      kRegistersPerMultiprocessor / kThreadsPerBlock / std::max(wanted, kUsualRegisters);
  const auto number = [&](size_t value) {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(kernel.getContext()), value));
  };
  annotate(kernel, "maxntidx", number(kThreadsPerBlock));
  annotate(kernel, "minctasm", number(std::max<size_t>(blocks, 2)));
}

}  // namespace

void make_gpu_entry(Function& kernel, size_t bytes) {
  LLVMContext& context = kernel.getContext();
  kernel.addParamAttr(
      0, Attribute::getWithByValType(context, ArrayType::get(Type::getInt8Ty(context), bytes)));
  kernel.setConvergent();
  Metadata* one = ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), 1));
  annotate(kernel, "kernel", one);
  // Otherwise each thread would copy the argument before passing its address to a function.
  annotate(kernel, "grid_constant", MDNode::get(context, {one}));
}

std::string hide_integer_negations(const std::string& ptx) {
  const Regex operation("(neg|abs)\\.s(16|32|64)[[:space:]]+([^,]+), ([^;]+);");
  std::string result;
  for (const StringRef line : split(ptx, '\n')) {
    SmallVector<StringRef> parts;
    if ((line.contains("neg.s") || line.contains("abs.s")) && operation.match(line, &parts)) {
      const std::string_view bits = parts[2], to = parts[3], from = parts[4];
      result += fmt::format(
          "{{ .reg .b{0} minus; ld.const.b{0} minus, [sunda_zero]; sub.s{0} minus, minus, {1}; ",
          bits, from);
      result += parts[1] == "neg" ? fmt::format("mov.b{} {}, minus; }}", bits, to)
                                  : fmt::format("max.s{} {}, {}, minus; }}", bits, to, from);
    } else {
      result += line;
    }
    result += '\n';
    // The host could change it, so the assembler cannot know its value.
    if (line.starts_with(".address_size"))
      result += ".visible .const .align 8 .b64 sunda_zero = 0;\n";
  }
  return result;
}

void ask_for_registers(Function& function, size_t registers) {
  registers = std::max(registers, function.getFnAttributeAsParsedInteger(kRegistersAttribute));
  function.addFnAttr(kRegistersAttribute, std::to_string(registers));
}

void legalise_for_gpu(Module& module) {
  bound_registers(*module.getFunction(abi::kKernelName));
  Legaliser().visit(module);
  pool_constants(module);
}

}  // namespace sunda::codegen
