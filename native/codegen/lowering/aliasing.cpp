#include "codegen/lowering/aliasing.h"

#include <fmt/format.h>
#include <llvm/IR/MDBuilder.h>

#include "codegen/invariant.h"

namespace sunda::lowering {
namespace {

using namespace llvm;
using ir::Op;

enum Sort : uint8_t { kField, kElements, kRootArray, kNewArrays, kHeaders, kAddresses, kMarks };

}  // namespace

Aliasing::Aliasing(const Program& program, const Target& target, LLVMContext& context)
    : program_(program), target_(target), root_(MDBuilder(context).createTBAARoot("java")) {
  for (const Sort sort : {kHeaders, kAddresses, kMarks}) add_region({sort, 0});
  // Every region must exist before what is done to one spreads to its relatives.
  for (const bool is_second_pass : {false, true}) {
    program.ir->for_each_value([&](const ir::Value& value) {
      if (value.field == nullptr && !value.is_element_access() && !value.is(Op::kNewArray)) return;
      add_region_of(value);
      if (is_second_pass) note(value);
    });
  }
}

Aliasing::Name Aliasing::name_of(const ir::Value& access) {
  if (access.field != nullptr) return {kField, access.bits};
  const auto kind = static_cast<int64_t>(access.kind);
  if (access.is_local || access.is(Op::kNewArray)) return {kNewArrays, kind};
  return access.args[0]->is(Op::kRoot) ? Name{kRootArray, access.bits} : Name{kElements, kind};
}

Aliasing::Region& Aliasing::add_region(Name name, Region* whole) {
  Region& region = regions_[name];
  if (region.type != nullptr) return region;
  MDBuilder builder(root_->getContext());
  region.type = builder.createTBAAScalarTypeNode(fmt::format("{}.{}", name.first, name.second),
                                                 whole != nullptr ? whole->type : root_);
  region.tag = builder.createTBAAStructTagNode(region.type, region.type, 0);
  region.whole = whole;
  if (whole != nullptr) whole->parts.push_back(&region);
  return region;
}

Aliasing::Region& Aliasing::add_region_of(const ir::Value& access) {
  const Name name = name_of(access);
  if (name.first == kField || name.first == kElements) return add_region(name);
  return add_region(name, &add_region({kElements, static_cast<int64_t>(access.kind)}));
}

void Aliasing::note(const ir::Value& value) {
  Region& own = regions_.at(name_of(value));
  std::vector<Region*> affected = own.parts;
  affected.push_back(&own);
  if (own.whole != nullptr) affected.push_back(own.whole);
  const bool loads =
      value.is(Op::kLoadField) || value.is(Op::kLoadElement) || value.is(Op::kAtomic);
  const bool only_adds = value.is(Op::kAtomic) && value.atomic == ir::Atomic::kAdd &&
                         !value.observes && !value.is_local;
  for (Region* region : affected) {
    region->is_only_added_to &= only_adds;
    region->is_stored |= value.writes() || value.is(Op::kNewArray);
    region->is_replaced |= value.writes() && !value.initializes;
    region->is_shared |= loads && !value.is_local;
  }
}

bool Aliasing::may_change(const ir::Value& access) const {
  return regions_.at(name_of(access)).is_stored;
}

bool Aliasing::is_only_added_to(const ir::Value& access) const {
  return regions_.at(name_of(access)).is_only_added_to;
}

bool Aliasing::hands_over_objects(const ir::Value& access) const {
  const Region& region = regions_.at(name_of(access));
  return program_.publishes && access.kind == Kind::kRef && !access.initializes &&
         region.is_replaced && region.is_shared;
}

void Aliasing::describe(llvm::Instruction* lowered, const ir::Value& access) const {
  lowered->setMetadata(LLVMContext::MD_tbaa, regions_.at(name_of(access)).tag);
  // A pinned array can move, and other threads can write it.
  const bool is_pinned = target_.in_place && access.field == nullptr && access.kind != Kind::kRef;
  if (!may_change(access) && !is_pinned) codegen::mark_invariant(cast<LoadInst>(lowered));
}

Value* Aliasing::describe_header(LoadInst* load) const {
  load->setMetadata(LLVMContext::MD_tbaa, regions_.at({kHeaders, 0}).tag);
  return program_.allocates ? load : codegen::mark_invariant(load);
}

Value* Aliasing::describe_array_address(LoadInst* load) const {
  if (!target_.polls) return describe_header(load);
  load->setMetadata(LLVMContext::MD_tbaa, regions_.at({kAddresses, 0}).tag);
  return load;
}

void Aliasing::describe_mark(StoreInst* store) const {
  store->setMetadata(LLVMContext::MD_tbaa, regions_.at({kMarks, 0}).tag);
}

}  // namespace sunda::lowering
