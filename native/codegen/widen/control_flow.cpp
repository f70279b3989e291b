#include "codegen/widen/control_flow.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/MDBuilder.h>

namespace sunda::codegen::widening {

using namespace llvm;

namespace {

/// In instructions. A shorter region costs less to run for no lanes than to branch around.
constexpr size_t kWorthSkipping = 24;

/// The lanes that have reached a step, and what its phis will be for them.
struct Party {
  Value* mask = nullptr;
  bool occupied = false;  ///< It is known to have a lane.
  SmallVector<Wide, 2> phis;

  /// Calls `visit` on each value, with a number that is the same in any party for that step.
  void for_each_value(function_ref<void(Value*&, unsigned)> visit) {
    unsigned number = 0;
    visit(mask, number++);
    for (Wide& phi : phis) {
      for (Value** part : {&phi.lanes, &phi.first, &phi.holds}) {
        if (*part) visit(*part, number++);
      }
    }
  }

  SmallVector<Value*> values() {
    SmallVector<Value*> all;
    for_each_value([&](Value*& value, unsigned) { all.push_back(value); });
    return all;
  }
};

/// Where all the lanes are, by position in the schedule.
using Parties = std::map<unsigned, Party>;

/// A jump, yet to be built at the end of `from`.
struct Arrival {
  BasicBlock* from;
  Parties parties;
};

class FunctionWidener {
 public:
  FunctionWidener(const Variant& variant, const WideFunctions& functions,
                  const TargetTransformInfo& target, unsigned width)
      : variant_(variant),
        functions_(functions),
        schedule_(variant.shapes.schedule()),
        b_(variant.shapes, target, width),
        progress_(schedule_.steps().size()) {}

  void widen() {
    enter_function();
    for (unsigned at = 0; at < progress_.size(); ++at) {
      enter_step(at);
      widen_block(b_, variant_, functions_, block(at));
      leave_step(at);
    }
  }

 private:
  struct Progress {
    std::vector<Arrival> arrivals;
    Value* mask = nullptr;
    bool occupied = false;
    /// For a loop's header: its wide block, and the parties that go round through phis.
    BasicBlock* header = nullptr;
    Parties carried;
  };

  const Step& step(unsigned at) const { return schedule_.steps()[at]; }
  BasicBlock& block(unsigned at) const { return *step(at).block; }
  Type* mask_type() { return b_.wide(b_.getInt1Ty()); }

  void enter_function() {
    Function& wide = *functions_.lookup(&variant_);
    b_.SetInsertPoint(BasicBlock::Create(b_.getContext(), "entry", &wide));
    for (const Argument& argument : variant_.copy->args()) {
      Value* value = wide.getArg(argument.getArgNo());
      b_.define(&argument,
                b_.shapes.of(&argument).is_uniform() ? Wide{.first = value} : Wide{.lanes = value});
    }
    const size_t count = variant_.copy->arg_size();
    Value* mask = wide.arg_size() > count ? b_.CreateBitCast(wide.getArg(count), mask_type())
                                          : Constant::getAllOnesValue(mask_type());
    proceed({{0, {mask, true, {}}}});
  }

  /// Goes on to the earliest step that has a party.
  void proceed(Parties parties) {
    const unsigned next = parties.begin()->first;
    progress_[next].arrivals.push_back({b_.GetInsertBlock(), std::move(parties)});
  }

  Party nobody(unsigned at) {
    Party party{Constant::getNullValue(mask_type()), false, {}};
    for (const PHINode& phi : block(at).phis()) {
      party.phis.push_back(b_.as_shape(PoisonValue::get(phi.getType()), b_.shapes.of(&phi)));
    }
    return party;
  }

  Party& party_in(Parties& parties, unsigned at) {
    const auto found = parties.find(at);
    return found != parties.end() ? found->second : parties[at] = nobody(at);
  }

  /// Joins `arrivals` in a new block, where `parties_` then has all that the schedule expects.
  void merge(MutableArrayRef<Arrival> arrivals, unsigned at) {
    BasicBlock* joined = b_.new_block(block(at).getName());
    for (const Arrival& arrival : arrivals) BranchInst::Create(joined, arrival.from);
    b_.SetInsertPoint(joined);
    parties_.clear();
    merge_party(arrivals, at);
    for (const unsigned later : step(at).waiting) merge_party(arrivals, later);
  }

  void merge_party(MutableArrayRef<Arrival> arrivals, unsigned at) {
    Party& merged = parties_[at] = party_in(arrivals.front().parties, at);
    if (arrivals.size() == 1) return;
    SmallVector<SmallVector<Value*>, 2> values;
    for (Arrival& arrival : arrivals) {
      Party& party = party_in(arrival.parties, at);
      merged.occupied &= party.occupied;
      values.push_back(party.values());
    }
    merged.for_each_value([&](Value*& value, unsigned number) {
      if (all_of(values, [&](const auto& other) { return other[number] == value; })) return;
      PHINode* phi = b_.CreatePHI(value->getType(), arrivals.size());
      for (const auto [other, arrival] : zip(values, arrivals)) {
        phi->addIncoming(other[number], arrival.from);
      }
      value = phi;
    });
  }

  /// The mask of a step, if it need not be collected from the edges that lead there.
  const Progress* known_lanes(unsigned at) const {
    if (step(at).waiting.empty()) return at == 0 ? nullptr : &progress_.front();
    const std::optional<unsigned> same = step(at).same_lanes_as;
    return same ? &progress_[*same] : nullptr;
  }

  bool should_skip_if_empty(unsigned at) const {
    if (step(at).cold || is_latch(at)) return true;
    size_t size = 0;
    for (unsigned inside = at; inside < step(at).end; ++inside) {
      size += block(inside).size();
      if (size > kWorthSkipping || schedule_.loops().isLoopHeader(&block(inside))) return true;
    }
    return !all_of(block(at), [&](const Instruction& instruction) {
      return is_safe_without_lanes(b_.shapes, instruction);
    });
  }

  bool is_latch(unsigned at) const {
    const BasicBlock* next = block(at).getSingleSuccessor();
    return next && schedule_.position(next) <= at;
  }

  void enter_step(unsigned at) {
    std::vector<Arrival> arrivals = std::move(progress_[at].arrivals);
    if (const Progress* known = known_lanes(at)) {
      for (Arrival& arrival : arrivals) {
        arrival.parties[at].mask = known->mask;
        arrival.parties[at].occupied |= known->occupied;
      }
    }
    const auto doubtful = std::ranges::partition(
        arrivals, [&](const Arrival& arrival) { return arrival.parties.at(at).occupied; });
    if (!doubtful.empty() && should_skip_if_empty(at)) {
      merge({&doubtful.front(), doubtful.size()}, at);
      arrivals.erase(doubtful.begin(), doubtful.end());
      skip_if_empty(at);
      arrivals.push_back({b_.GetInsertBlock(), std::move(parties_)});
    }
    merge(arrivals, at);
    if (const Loop* loop = schedule_.loops().getLoopFor(&block(at));
        loop && loop->getHeader() == &block(at)) {
      open_loop(*loop, at);
    }
    const Party here = std::move(parties_.extract(at).mapped());
    b_.mask = progress_[at].mask = here.mask;
    progress_[at].occupied = here.occupied;
    for (const auto [phi, wide] : zip(block(at).phis(), here.phis)) b_.define(&phi, wide);
  }

  void skip_if_empty(unsigned at) {
    BasicBlock* run = b_.new_block();
    BasicBlock* skip = b_.new_block("skip");
    MDNode* odds =
        step(at).cold ? MDBuilder(b_.getContext()).createUnlikelyBranchWeights() : nullptr;
    b_.CreateCondBr(b_.any(parties_[at].mask), run, skip, odds);
    b_.SetInsertPoint(skip);
    proceed(Parties(std::next(parties_.begin()), parties_.end()));
    b_.SetInsertPoint(run);
    parties_[at].occupied = true;
  }

  void open_loop(const Loop& loop, unsigned at) {
    BasicBlock* before = b_.GetInsertBlock();
    Progress& progress = progress_[at];
    progress.header = b_.new_block("loop");
    b_.CreateBr(progress.header);
    b_.SetInsertPoint(progress.header);
    const auto is_inside = [&](const BasicBlock* from) { return loop.contains(from); };
    const auto carry = [&](Value*& value, unsigned) {
      PHINode* phi = b_.CreatePHI(value->getType(), 2);
      phi->addIncoming(value, before);
      value = phi;
    };
    Value* entering = parties_[at].mask;
    for (auto& [target, party] : parties_) {
      if (none_of(predecessors(&block(target)), is_inside)) continue;
      party.for_each_value(carry);
      progress.carried[target] = party;
    }
    const bool lanes_stay_together = progress.carried.size() == 1;
    if (lanes_stay_together) parties_[at].mask = entering;
  }

  void close_loop(unsigned header) {
    Progress& progress = progress_[header];
    for (auto& [target, party] : progress.carried) {
      for (const auto [phi, value] : zip(party.values(), party_in(parties_, target).values())) {
        cast<PHINode>(phi)->addIncoming(value, b_.GetInsertBlock());
      }
    }
    b_.CreateBr(progress.header);
  }

  /// Adds the lanes of `mask` to the party of `target`.
  void send(Parties& parties, unsigned from, const BasicBlock* target, Value* mask, bool occupied) {
    const auto [entry, is_first] = parties.try_emplace(schedule_.position(target));
    Party& party = entry->second;
    party.mask = is_first ? mask : b_.CreateOr(party.mask, mask);
    party.occupied |= occupied;
    for (const auto [index, phi] : enumerate(target->phis())) {
      Value* value = phi.getIncomingValueForBlock(&block(from));
      if (is_first) {
        party.phis.push_back(b_.as_shape(value, b_.shapes.of(&phi)));
      } else {
        party.phis[index].lanes = b_.blend(mask, b_.lanes(value), party.phis[index].lanes);
      }
    }
  }

  void send_all(unsigned from, const BasicBlock* target) {
    Parties parties = parties_;
    send(parties, from, target, b_.mask, progress_[from].occupied);
    proceed(std::move(parties));
  }

  void leave_step(unsigned at) {
    Instruction& end = *block(at).getTerminator();
    if (auto* leave = dyn_cast<ReturnInst>(&end)) {
      Value* result = leave->getReturnValue();
      result ? b_.CreateRet(b_.lanes(result)) : b_.CreateRetVoid();
    } else if (is_latch(at)) {
      send(parties_, at, end.getSuccessor(0), b_.mask, true);
      close_loop(schedule_.position(end.getSuccessor(0)));
    } else if (b_.shapes.diverges(block(at))) {
      part(at);
    } else {
      branch_together(at);
    }
  }

  void branch_together(unsigned at) {
    Instruction& end = *block(at).getTerminator();
    Instruction* copy = end.clone();
    if (end.getNumSuccessors() > 1) copy->setOperand(0, b_.first(end.getOperand(0)));
    b_.Insert(copy);
    SmallDenseMap<BasicBlock*, BasicBlock*> edges;
    for (unsigned i = 0; i < end.getNumSuccessors(); ++i) {
      BasicBlock*& edge = edges[end.getSuccessor(i)];
      if (!edge) {
        b_.SetInsertPoint(edge = b_.new_block());
        send_all(at, end.getSuccessor(i));
      }
      copy->setSuccessor(i, edge);
    }
  }

  /// The active lanes that take each edge.
  SmallMapVector<BasicBlock*, Value*, 2> edge_masks(Instruction& end) {
    SmallMapVector<BasicBlock*, Value*, 2> masks;
    Value* taken = nullptr;
    const auto unite = [&](Value*& all, Value* more) { all = all ? b_.CreateOr(all, more) : more; };
    const auto add = [&](BasicBlock* target, Value* condition) {
      Value* mask = b_.where(condition);
      unite(masks[target], mask);
      unite(taken, mask);
    };
    Value* selector = b_.lanes(end.getOperand(0));
    auto* choice = dyn_cast<SwitchInst>(&end);
    if (!choice) {
      add(end.getSuccessor(0), selector);
      add(end.getSuccessor(1), b_.CreateNot(selector));
      return masks;
    }
    for (const auto& entry : choice->cases()) {
      add(entry.getCaseSuccessor(), b_.CreateICmpEQ(selector, b_.splat(entry.getCaseValue())));
    }
    add(choice->getDefaultDest(), b_.CreateNot(taken));
    return masks;
  }

  void part(unsigned at) {
    Instruction& end = *block(at).getTerminator();
    const auto masks = edge_masks(end);
    // A guard that all lanes pass costs one test, and leaves the mask as it is.
    BasicBlock* unlikely = unlikely_successor(block(at));
    if (unlikely) {
      BasicBlock* some_fail = b_.new_block("fail");
      BasicBlock* all_pass = b_.new_block("pass");
      b_.CreateCondBr(b_.any(masks.lookup(unlikely)), some_fail, all_pass,
                      MDBuilder(b_.getContext()).createUnlikelyBranchWeights());
      b_.SetInsertPoint(all_pass);
      send_all(at, end.getSuccessor(end.getSuccessor(0) == unlikely ? 1 : 0));
      b_.SetInsertPoint(some_fail);
    }
    for (const auto& [target, mask] : masks) send(parties_, at, target, mask, target == unlikely);
    proceed(std::move(parties_));
  }

  const Variant& variant_;
  const WideFunctions& functions_;
  const Schedule& schedule_;
  GroupBuilder b_;
  std::vector<Progress> progress_;

  Parties parties_;  ///< Those that wait while the current step runs.
};

}  // namespace

void widen_function(const Variant& variant, const WideFunctions& functions,
                    const TargetTransformInfo& target, unsigned width) {
  FunctionWidener(variant, functions, target, width).widen();
}

}  // namespace sunda::codegen::widening
