#include <llvm/IR/MDBuilder.h>

#include "codegen/invariant.h"
#include "codegen/lowering/aliasing.h"
#include "codegen/lowering/array_addresses.h"
#include "codegen/lowering/operations.h"
#include "codegen/private_sums.h"
#include "device_code/abi.h"

namespace sunda::lowering {
namespace {

using namespace llvm;
using ir::Op;

Value* class_id(Emitter& b, Value* object) {
  LoadInst* id =
      b.CreateLoad(b.getInt16Ty(), b.member(object, offsetof(abi::ObjectHeader, class_id)));
  return b.CreateZExt(b.aliasing.describe_header(id), b.getInt32Ty());
}

Value* length(Emitter& b, const ir::Value* array) {
  if (array->is(Op::kRoot)) return b.input(array->bits, Input::Part::kValue, b.getInt32Ty());
  LoadInst* load =
      b.CreateLoad(b.getInt32Ty(), b.member(b[array], offsetof(abi::ArrayHeader, length)));
  load->setMetadata(
      LLVMContext::MD_range,
      MDBuilder(b.getContext()).createRange(APInt(32, 0), APInt::getSignedMinValue(32)));
  return b.aliasing.describe_header(load);
}

Value* is_subtype(Emitter& b, Value* object, int64_t test) {
  Value* id = class_id(b, object);
  const auto from_table = [&] {
    Value* table =
        b.member(b.launch_member(offsetof(abi::Launch, type_tests), b.getInt32Ty()), test / 32 * 4);
    Value* bits =
        codegen::mark_invariant(b.CreateLoad(b.getInt32Ty(), b.element(table, b.getInt64Ty(), id)));
    return b.CreateIsNotNull(b.CreateAnd(bits, uint64_t{1} << test % 32));
  };
  // For the classes that the compiler has seen, the answers fit in an instruction.
  const ImageLayout& layout = b.program.layout;
  const size_t known = std::min<size_t>(layout.classes.size(), 31);
  uint32_t answers = 0;
  for (size_t k = 0; k < known; k++) {
    answers |= (layout.shape_of(*layout.classes[k]).type_tests >> test & 1) << (k + 1);
  }
  if (answers == 0) return from_table();
  Value* shift = b.CreateBinaryIntrinsic(Intrinsic::umin, id, b.getInt32(31));
  Value* answer = b.CreateTrunc(b.CreateLShr(b.getInt32(answers), shift), b.getInt1Ty());
  Value* is_new = b.CreateICmpUGT(id, b.getInt32(known));
  return b.CreateSelect(is_new, b.only_if(is_new, from_table), answer);
}

Type* stored_type(Emitter& b, Kind kind) {
  return value_type(b.getContext(), kind == Kind::kBoolean ? Kind::kByte : kind);
}

/// From the form in memory to that on the operand stack.
Value* widened(Emitter& b, Kind kind, Value* value) {
  if (stack_kind(kind) == kind) return value;
  return b.CreateIntCast(value, b.getInt32Ty(), kind == Kind::kByte || kind == Kind::kShort);
}

Value* narrowed(Emitter& b, Kind kind, Value* value) {
  return b.CreateTrunc(kind == Kind::kBoolean ? b.CreateAnd(value, 1) : value,
                       stored_type(b, kind));
}

Value* scratch_element(Emitter& b, const ir::Value& access, Value* index) {
  Type* type = stored_type(b, access.kind);
  Value*& area = b.scratch[access.bits];
  if (area == nullptr) {
    BasicBlock& entry = b.function.getEntryBlock();
    area = IRBuilder<>(&entry, entry.begin())
               .CreateAlloca(ArrayType::get(type, b.program.scratch[access.bits].length));
  }
  return b.element(area, type, index);
}

void clear_scratch(Emitter& b, const ir::Value& clear) {
  Value* count = b[clear.args[1]];
  b.only_if(b.CreateIsNotNull(count), [&] {
    BasicBlock *before = b.GetInsertBlock(), *loop = b.new_block(), *rest = b.new_block();
    b.CreateBr(loop);
    b.SetInsertPoint(loop);
    PHINode* done = b.CreatePHI(b.getInt32Ty(), 2);
    Value* element = scratch_element(b, clear, b.CreateNSWAdd(b[clear.args[0]], done));
    b.CreateStore(Constant::getNullValue(stored_type(b, clear.kind)), element);
    Value* next = b.CreateNSWAdd(done, b.getInt32(1));
    done->addIncoming(b.getInt32(0), before);
    done->addIncoming(next, loop);
    b.CreateCondBr(b.CreateICmpSLT(next, count), loop, rest);
    b.SetInsertPoint(rest);
    return nullptr;
  });
}

/// One load, store or atomic operation on a field or an element.
class Access {
 public:
  Access(Emitter& b, ArrayAddresses& addresses, const ir::Value& access)
      : b_(b),
        addresses_(addresses),
        access_(access),
        holder_(*access.args[0]),
        type_(stored_type(b, access.kind)),
        address_(access.field != nullptr ? field_address() : element_address()) {}

  Value* load() {
    LoadInst* load = b_.CreateLoad(type_, address_);
    b_.aliasing.describe(load, access_);
    if (b_.aliasing.hands_over_objects(access_)) load->setAtomic(AtomicOrdering::Acquire);
    return widened(b_, access_.kind, load);
  }

  void store() {
    StoreInst* store = b_.CreateStore(stored_value(), address_);
    b_.aliasing.describe(store, access_);
    if (b_.aliasing.hands_over_objects(access_)) store->setAtomic(AtomicOrdering::Release);
    mark_dirty();
  }

  Value* atomic() {
    if (access_.observes) {
      Value* flag = b_.member(handle(), offsetof(abi::ObjectHeader, observed));
      b_.aliasing.describe_mark(b_.CreateStore(b_.getInt8(1), flag));
    }
    if (!b_.aliasing.may_change(access_)) return load();
    return widened(b_, access_.kind, b_.CreateBitCast(atomic_bits(), type_));
  }

 private:
  bool is_on_root_array() const { return access_.field == nullptr && holder_.is(Op::kRoot); }

  Value* handle() {
    const bool is_static = access_.field != nullptr && access_.field->flags.is_static();
    return is_static ? b_.getInt32(abi::kStatics) : b_[&holder_];
  }

  Value* field_address() {
    return b_.member(handle(), b_.program.layout.offset_of(*access_.field));
  }

  Value* element_address() {
    Value* elements = ArrayAddresses::is_needed_by(access_)
                          ? addresses_.of(holder_)
                          : b_.member(handle(), sizeof(abi::ArrayHeader));
    return b_.element(elements, type_, b_[access_.args[1]]);
  }

  Value* stored_value() {
    Value* value = b_[access_.args.back()];
    if (access_.kind == Kind::kRef && !access_.initializes) {
      note_link(b_, holder_.is(Op::kRoot) ? b_.getInt32(0) : handle(), value);
    }
    return narrowed(b_, access_.kind, value);
  }

  /// Gives the old value, as an integer.
  Value* atomic_bits() {
    Type* bits = b_.getIntNTy(8 * size_of(access_.kind));
    // A sum that nothing reads need not be ordered, which spares a GPU two fences.
    const bool is_ordered =
        access_.atomic != ir::Atomic::kAdd || b_.program.atomics.need_validation;
    const auto ordering =
        is_ordered ? AtomicOrdering::SequentiallyConsistent : AtomicOrdering::Monotonic;
    if (access_.atomic == ir::Atomic::kLoad) {
      LoadInst* load = b_.CreateLoad(bits, address_);
      load->setAtomic(ordering);
      return load;
    }
    Value* value = b_.CreateBitCast(stored_value(), bits);
    if (access_.atomic == ir::Atomic::kCompareExchange) {
      return b_.CreateExtractValue(
          b_.CreateAtomicCmpXchg(address_, b_[access_.args[2]], value, {}, ordering, ordering), 0);
    }
    const auto operation =
        access_.atomic == ir::Atomic::kAdd ? AtomicRMWInst::Add : AtomicRMWInst::Xchg;
    AtomicRMWInst* update = b_.CreateAtomicRMW(operation, address_, value, {}, ordering);
    // The memory of a new object may be used again before the launch ends.
    const bool is_old = holder_.is(Op::kRoot) || !b_.program.allocates;
    if (b_.kernel.target.widen && is_old && b_.aliasing.is_only_added_to(access_)) {
      codegen::allow_private_sum(*update);
    }
    return update;
  }

  void mark_dirty() {
    if (b_.kernel.target.in_place || access_.field != nullptr || access_.kind == Kind::kRef ||
        access_.is_local || (is_on_root_array() && b_.kernel.traits.dense[access_.bits])) {
      return;
    }
    Value* place = is_on_root_array() ? b_.input(holder_.bits, Input::Part::kDirty, b_.getInt64Ty())
                                      : addresses_.dirty_of(holder_);
    b_.only_if(b_.CreateIsNotNull(place), [&] {
      Value* map = is_on_root_array() ? b_.CreateIntToPtr(place, b_.getPtrTy())
                                      : b_.CreateGEP(b_.getInt8Ty(), b_.arena(), place);
      Value* mark = b_.element(map, b_.getInt8Ty(), b_[access_.args[1]]);
      b_.aliasing.describe_mark(b_.CreateStore(b_.getInt8(1), mark));
      return nullptr;
    });
  }

  Emitter& b_;
  ArrayAddresses& addresses_;
  const ir::Value& access_;
  const ir::Value& holder_;
  Type* type_;
  Value* address_;
};

}  // namespace

void note_link(Emitter& b, Value* holder, Value* object) {
  if (b.program.allocates)
    b.call("sunda_note_link", b.getVoidTy(), {b.launch, b.lane, holder, object});
}

Value* lower_heap_operation(Emitter& b, ArrayAddresses& addresses, const ir::Value& value) {
  switch (value.op) {
    case Op::kLength: return length(b, value.args[0]);
    case Op::kClassId: return class_id(b, b[value.args[0]]);
    case Op::kIsSubtype: return is_subtype(b, b[value.args[0]], value.bits);
    case Op::kNew: {
      const int handles = b.program.layout.shape_of(*value.klass).bytes / abi::kHandleBytes;
      return b.call("sunda_allocate_object", b.getInt32Ty(),
                    {b.launch, b.lane, b[value.args[0]], b.getInt32(handles)});
    }
    case Op::kNewArray:
      return b.call(
          "sunda_allocate_array", b.getInt32Ty(),
          {b.launch, b.lane, b[value.args[1]], b[value.args[0]], b.getInt32(size_of(value.kind))});
    case Op::kLoadField:
    case Op::kLoadElement: {
      const auto load = [&] { return Access(b, addresses, value).load(); };
      return value.args.size() < 3 ? load() : b.only_if(b[value.args[2]], load);
    }
    case Op::kLoadScratch: {
      const auto load = [&] {
        return widened(
            b, value.kind,
            b.CreateLoad(stored_type(b, value.kind), scratch_element(b, value, b[value.args[0]])));
      };
      return value.args.size() < 2 ? load() : b.only_if(b[value.args[1]], load);
    }
    case Op::kStoreScratch: {
      Value* element = scratch_element(b, value, b[value.args[0]]);
      b.CreateStore(narrowed(b, value.kind, b[value.args[1]]), element);
      return nullptr;
    }
    case Op::kClearScratch: clear_scratch(b, value); return nullptr;
    case Op::kAtomic: return Access(b, addresses, value).atomic();
    default: Access(b, addresses, value).store(); return nullptr;
  }
}

}  // namespace sunda::lowering
