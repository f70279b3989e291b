#include "codegen/bind_group.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

#include "device_code/abi.h"

namespace sunda::codegen {
namespace {

using namespace llvm;
using abi::kWarpLanes;

/// Emits a function's body, and gives its result or null.
using Body = function_ref<Value*(IRBuilder<>&, Function&)>;

void define(Module& module, StringRef name, Body body) {
  Function* function = module.getFunction(name);
  if (function == nullptr || !function->isDeclaration()) return;
  function->setLinkage(GlobalValue::InternalLinkage);
  function->addFnAttr(Attribute::AlwaysInline);
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
  builder.CreateRet(body(builder, *function));
}

/// After inlining, the address of a slot in the caller's frame.
Value* stack_address(IRBuilder<>& builder, Function& /*function*/) {
  return builder.CreatePtrToInt(builder.CreateAlloca(builder.getInt8Ty()), builder.getInt64Ty());
}

Value* call_host(IRBuilder<>& builder, Function& function) {
  auto* type = FunctionType::get(builder.getVoidTy(), {builder.getInt64Ty()}, false);
  builder.CreateCall(type, builder.CreateIntToPtr(function.getArg(0), builder.getPtrTy()),
                     {function.getArg(1)});
  return nullptr;
}

Value* warp_number(IRBuilder<>& builder, Function& /*function*/) {
  const auto read = [&](Intrinsic::ID id) { return builder.CreateIntrinsic(id, {}, {}); };
  const auto in_warps = [&](Intrinsic::ID threads) {
    return builder.CreateUDiv(read(threads), builder.getInt32(kWarpLanes));
  };
  Value* block = read(Intrinsic::nvvm_read_ptx_sreg_ctaid_x);
  Value* earlier = builder.CreateMul(block, in_warps(Intrinsic::nvvm_read_ptx_sreg_ntid_x));
  return builder.CreateAdd(earlier, in_warps(Intrinsic::nvvm_read_ptx_sreg_tid_x));
}

/// A shuffle moves 32 bits, and waits for all the lanes of its mask.
Value* shuffle_from_lane_zero(IRBuilder<>& builder, Function& function) {
  const auto half = [&](uint64_t shift) {
    Value* own = builder.CreateLShr(function.getArg(0), shift);
    Value* first = builder.CreateIntrinsic(
        Intrinsic::nvvm_shfl_sync_idx_i32, {},
        {builder.getInt32(~0U), builder.CreateTrunc(own, builder.getInt32Ty()), builder.getInt32(0),
         builder.getInt32(kWarpLanes - 1)});
    return builder.CreateShl(builder.CreateZExt(first, builder.getInt64Ty()), shift);
  };
  Value* low = half(0);
  return builder.CreateOr(low, half(32));
}

}  // namespace

void describe_group(Module& module) {
  for (const char* name : {"sunda_broadcast", "sunda_stack_pointer"}) {
    if (Function* function = module.getFunction(name)) {
      function->setOnlyAccessesInaccessibleMemory();
      function->setWillReturn();
    }
  }
}

void bind_group_to_warp(Module& module) {
  define(module, "sunda_lane", [](IRBuilder<>& builder, Function&) {
    return builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {}, {});
  });
  define(module, "sunda_lanes",
         [](IRBuilder<>& builder, Function&) { return builder.getInt32(kWarpLanes); });
  define(module, "sunda_group", warp_number);
  define(module, "sunda_batch",
         [](IRBuilder<>&, Function& function) { return function.getArg(0); });
  define(module, "sunda_broadcast", shuffle_from_lane_zero);
  define(module, "sunda_synchronise", [](IRBuilder<>& builder, Function&) {
    builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {}, builder.getInt32(~0U));
    return nullptr;
  });
  define(module, "sunda_any_lane", [](IRBuilder<>& builder, Function& function) {
    return builder.CreateIntrinsic(Intrinsic::nvvm_vote_any_sync, {},
                                   {builder.getInt32(~0U), function.getArg(0)});
  });
  define(module, "sunda_call_host", [](IRBuilder<>&, Function&) { return nullptr; });
  define(module, "sunda_stack_pointer", stack_address);
}

void bind_group_to_thread(Module& module) {
  define(module, "sunda_lane", [](IRBuilder<>& builder, Function&) { return builder.getInt32(0); });
  define(module, "sunda_lanes",
         [](IRBuilder<>& builder, Function&) { return builder.getInt32(1); });
  define(module, "sunda_batch",
         [](IRBuilder<>& builder, Function&) { return builder.getInt32(1); });
  define(module, "sunda_broadcast",
         [](IRBuilder<>&, Function& function) { return function.getArg(0); });
  define(module, "sunda_may_wait", [](IRBuilder<>&, Function&) { return nullptr; });
  define(module, "sunda_call_host", call_host);
  define(module, "sunda_stack_pointer", stack_address);
}

}  // namespace sunda::codegen
