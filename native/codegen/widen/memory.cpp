#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Module.h>

#include "codegen/widen/interleave.h"
#include "codegen/widen/operations.h"

namespace sunda::codegen::widening {

using namespace llvm;

namespace {

/// In elements. Beyond it, reading the gaps costs more than gathering.
constexpr int64_t kWidestStep = 4;
constexpr int64_t kWordBytes = 4;

Type* element_type(const Instruction& access) {
  return isa<LoadInst>(access) ? access.getType() : access.getOperand(0)->getType();
}

Align alignment(const Instruction& access) {
  const auto* load = dyn_cast<LoadInst>(&access);
  return load ? load->getAlign() : cast<StoreInst>(access).getAlign();
}

int64_t element_bytes(const Instruction& access) {
  return static_cast<int64_t>(access.getDataLayout().getTypeAllocSize(element_type(access)));
}

/// An address as `base + index * scale`, of which only `index` differs between lanes.
struct Indexed {
  Value* base = nullptr;
  Value* index = nullptr;
  uint64_t scale = 0;
};

class AccessWidener {
 public:
  AccessWidener(GroupBuilder& builder, Instruction& access)
      : b_(builder),
        access_(access),
        address_(getLoadStorePointerOperand(&access)),
        shape_(builder.shapes.of(address_)),
        align_(alignment(access)),
        type_(builder.wide(element_type(access))),
        stored_(isa<StoreInst>(access) ? access.getOperand(0) : nullptr) {}

  Value* widen() {
    const Access kind = classify_access(b_.shapes, access_);
    if (kind == Access::kScattered) return scattered();
    const auto expected = [&] { return kind == Access::kSame ? same() : span(); };
    if (shape_.is_exact()) return expected();
    return b_.if_usually(b_.holds(address_), expected, [&] {
      return shape_.holds == Shape::Holds::kMostly ? scattered() : in_turn();
    });
  }

 private:
  Value* annotate(Instruction* wide) {
    wide->copyMetadata(
        access_, {LLVMContext::MD_tbaa, LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
    return stored_ ? nullptr : wide;
  }

  Value* in_turn() { return b_.lane_by_lane(&access_).front(); }

  Value* same() {
    Value* address = b_.first(address_);
    if (!stored_)
      return b_.splat(annotate(b_.CreateAlignedLoad(access_.getType(), address, align_)));
    Value* value = b_.in_lane(stored_, b_.lowest_lane(b_.bits(b_.mask)));
    return annotate(b_.CreateAlignedStore(value, address, align_));
  }

  Value* span() {
    const int step = static_cast<int>(shape_.stride / element_bytes(access_));
    const int last = static_cast<int>(b_.width - 1) * std::abs(step);
    // Where each lane's element lies in the span, and whose each element of the span is.
    SmallVector<int> places;
    SmallVector<int> owners(b_.width * std::abs(step), static_cast<int>(b_.width));
    for (int lane = 0; lane < static_cast<int>(b_.width); ++lane) {
      places.push_back((step < 0 ? last : 0) + (lane * step));
      owners[places.back()] = lane;
    }
    const auto spread = [&](Value* lanes) {
      if (step == 1) return lanes;
      return b_.CreateShuffleVector(lanes, Constant::getNullValue(lanes->getType()), owners);
    };
    Value* start = b_.first(address_);
    if (step < 0) start = b_.CreateGEP(element_type(access_), start, b_.getInt64(-last));
    const auto move = [&](bool masked) -> Value* {
      Value* mask = masked ? spread(b_.mask) : nullptr;
      if (stored_) {
        Value* value = spread(b_.lanes(stored_));
        return mask ? annotate(b_.CreateMaskedStore(value, start, align_, mask))
                    : annotate(b_.CreateAlignedStore(value, start, align_));
      }
      Type* type = FixedVectorType::get(access_.getType(), mask ? owners.size() : last + 1);
      Value* loaded = mask ? annotate(b_.CreateMaskedLoad(type, start, align_, mask))
                           : annotate(b_.CreateAlignedLoad(type, start, align_));
      return step == 1 ? loaded : b_.CreateShuffleVector(loaded, places);
    };
    if (step != 1 || !is_interleaved(address_)) return choose_move(move, std::abs(step) > 1);
    // A load cannot take its value from a masked store that is still on its way to the cache.
    Value* old = b_.CreateAlignedLoad(type_, start, align_);
    if (!stored_) return old;
    b_.CreateAlignedStore(b_.blend(b_.mask, b_.lanes(stored_), old), start, align_);
    return nullptr;
  }

  /// A full group may read the gaps between its elements, but not write them.
  Value* choose_move(function_ref<Value*(bool masked)> move, bool has_gaps) {
    const bool can_mask = stored_ ? b_.target.isLegalMaskedStore(type_, align_)
                                  : b_.target.isLegalMaskedLoad(type_, align_);
    const bool cheap_mask =
        can_mask && (!stored_ || has_mask_registers(b_.target, b_.getContext()));
    if (stored_ && has_gaps) return cheap_mask ? move(true) : scattered();
    if (cheap_mask && !isa<Constant>(b_.mask)) return move(true);
    return b_.if_usually(
        b_.all(b_.mask), [&] { return move(false); },
        [&] { return can_mask ? move(true) : scattered(); });
  }

  Value* scattered() {
    Value* mask = b_.mask;
    const bool is_native = can_scatter(b_.target, access_, b_.width);
    if (!is_native && stored_) {
      return b_.if_usually(b_.all(mask), [&] { return unrolled(); }, [&] { return in_turn(); });
    }
    if (!is_native) return unrolled();
    if (element_bytes(access_) < kWordBytes) return gather_from_words();
    Value* addresses = nullptr;
    if (const std::optional<Indexed> indexed = find_index(address_)) {
      Value* index = b_.CreateSExt(indexed->index, b_.wide(b_.getInt64Ty()));
      addresses = b_.CreateGEP(scaled(*indexed), indexed->base, index);
    } else {
      addresses = b_.lanes(address_);
    }
    return annotate(stored_ ? b_.CreateMaskedScatter(b_.lanes(stored_), addresses, align_, mask)
                            : b_.CreateMaskedGather(type_, addresses, align_, mask));
  }

  /// No processor gathers bytes or shorts. The aligned word around one is on the same page.
  Value* gather_from_words() {
    Value* addresses = b_.lanes(address_);
    Value* bits = b_.CreatePtrToInt(addresses, b_.wide(b_.getInt64Ty()));
    Value* starts = b_.CreateIntToPtr(b_.CreateAnd(bits, -kWordBytes), addresses->getType());
    Type* words = b_.wide(b_.getInt32Ty());
    Value* loaded = annotate(b_.CreateMaskedGather(words, starts, Align(kWordBytes), b_.mask));
    Value* shift = b_.CreateShl(b_.CreateAnd(b_.CreateTrunc(bits, words), kWordBytes - 1), 3);
    return b_.CreateTrunc(b_.CreateLShr(loaded, shift), type_);
  }

  /// One scalar access for each lane, without branches: inactive lanes repeat an active one's load.
  Value* unrolled() {
    const std::optional<Indexed> indexed = find_index(address_);
    Value* places = indexed ? indexed->index : b_.lanes(address_);
    if (!stored_ && !isa<Constant>(b_.mask)) {
      Value* active = b_.CreateExtractElement(places, b_.lowest_lane(b_.bits(b_.mask)));
      places = b_.blend(b_.mask, places, b_.splat(active));
    }
    Value* values = stored_ ? b_.lanes(stored_) : PoisonValue::get(type_);
    for (unsigned lane = 0; lane < b_.width; ++lane) {
      Value* address = b_.CreateExtractElement(places, lane);
      if (indexed) {
        address = b_.CreateGEP(scaled(*indexed), indexed->base,
                               b_.CreateIntCast(address, b_.getInt64Ty(), true));
      }
      if (stored_) {
        annotate(b_.CreateAlignedStore(b_.CreateExtractElement(values, lane), address, align_));
      } else {
        Value* value = annotate(b_.CreateAlignedLoad(access_.getType(), address, align_));
        values = b_.CreateInsertElement(values, value, lane);
      }
    }
    return stored_ ? nullptr : values;
  }

  Type* scaled(const Indexed& indexed) { return ArrayType::get(b_.getInt8Ty(), indexed.scale); }

  /// Narrow indices need half the registers of whole addresses, and half the gathers.
  std::optional<Indexed> find_index(Value* address) {
    auto* step = dyn_cast<GetElementPtrInst>(address);
    if (!step || b_.shapes.of(step).is_exact()) return std::nullopt;
    std::optional<Indexed> indexed;
    if (!b_.shapes.of(step->getPointerOperand()).is_uniform()) {
      indexed = find_index(step->getPointerOperand());
      if (!indexed) return std::nullopt;
    }
    SmallVector<Value*> uniform_part;
    Indexed found = indexed.value_or(Indexed{});
    for (auto index = gep_type_begin(step); index != gep_type_end(step); ++index) {
      Value* operand = index.getOperand();
      if (b_.shapes.of(operand).is_uniform()) {
        uniform_part.push_back(b_.first(operand));
        continue;
      }
      if (found.index) return std::nullopt;
      found.index = narrow_index(operand);
      found.scale = index.getSequentialElementStride(step->getDataLayout());
      uniform_part.push_back(b_.getInt64(0));
    }
    Value* base = indexed ? indexed->base : b_.first(step->getPointerOperand());
    found.base = b_.CreateGEP(step->getSourceElementType(), base, uniform_part);
    return found;
  }

  Value* narrow_index(Value* index) {
    auto* extension = dyn_cast<CastInst>(index);
    if (!isa<SExtInst, ZExtInst>(index)) return b_.lanes(index);
    const unsigned bits = extension->getSrcTy()->getIntegerBitWidth();
    const bool is_signed = isa<SExtInst>(index) || extension->hasNonNeg();
    if (bits > (is_signed ? 32 : 31)) return b_.lanes(index);
    return b_.CreateIntCast(b_.lanes(extension->getOperand(0)), b_.wide(b_.getInt32Ty()),
                            is_signed);
  }

  GroupBuilder& b_;
  Instruction& access_;
  Value* address_;
  Shape shape_;
  Align align_;
  Type* type_;
  Value* stored_;
};

}  // namespace

Access classify_access(const Shapes& shapes, const Instruction& access) {
  Type* type = element_type(access);
  const int64_t bytes = element_bytes(access);
  const auto* load = dyn_cast<LoadInst>(&access);
  const bool is_simple = load ? load->isSimple() : cast<StoreInst>(access).isSimple();
  if (!is_simple || !VectorType::isValidElementType(type) ||
      access.getDataLayout().getTypeSizeInBits(type) != static_cast<uint64_t>(bytes) * 8) {
    return Access::kInTurn;
  }
  const Shape shape = shapes.of(getLoadStorePointerOperand(&access));
  if (shape.is_varying()) return Access::kScattered;
  if (shape.stride == 0) return Access::kSame;
  const int64_t step = shape.stride / bytes;
  const bool is_close = shape.stride % bytes == 0 && step >= -kWidestStep && step <= kWidestStep;
  return is_close ? Access::kSpan : Access::kScattered;
}

bool can_scatter(const TargetTransformInfo& target, const Instruction& access, unsigned width) {
  auto* type = FixedVectorType::get(element_type(access), width);
  Align align = alignment(access);
  if (isa<LoadInst>(access)) {
    if (element_bytes(access) < kWordBytes && type->isIntOrIntVectorTy()) {
      type = FixedVectorType::get(Type::getInt32Ty(access.getContext()), width);
      align = Align(kWordBytes);
    }
    return target.isLegalMaskedGather(type, align) &&
           !target.forceScalarizeMaskedGather(type, align);
  }
  return element_bytes(access) >= kWordBytes && target.isLegalMaskedScatter(type, align) &&
         !target.forceScalarizeMaskedScatter(type, align);
}

Value* widen_access(GroupBuilder& builder, Instruction& access) {
  return AccessWidener(builder, access).widen();
}

bool can_combine_update(const Shapes& shapes, const Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  return update && update->use_empty() && update->getOperation() == AtomicRMWInst::Add &&
         shapes.of(update->getPointerOperand()).is_uniform();
}

void combine_update(GroupBuilder& builder, AtomicRMWInst& update) {
  Value* terms = builder.lanes(update.getValOperand());
  Value* sum = builder.CreateAddReduce(
      builder.CreateSelect(builder.mask, terms, Constant::getNullValue(terms->getType())));
  builder.CreateAtomicRMW(AtomicRMWInst::Add, builder.first(update.getPointerOperand()), sum,
                          update.getAlign(), update.getOrdering(), update.getSyncScopeID());
}

}  // namespace sunda::codegen::widening
