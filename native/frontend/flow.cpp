#include "frontend/flow.h"

#include <algorithm>
#include <ranges>

namespace sunda::frontend {
namespace {

std::vector<int> successors_of(const Code& code, int pc) {
  const Instruction& instruction = code.instructions[pc];
  switch (instruction.op) {
    case Bytecode::kReturn:
    case Bytecode::kThrow:
    case Bytecode::kSubroutine: return {};
    case Bytecode::kGoto: return {instruction.operand};
    case Bytecode::kIf:
    case Bytecode::kIfCompare: return {pc + 1, instruction.operand};
    case Bytecode::kSwitch: {
      const Switch& table = code.switches[instruction.operand];
      std::vector<int> targets{table.otherwise};
      for (const auto& [key, target] : table.cases) targets.push_back(target);
      return targets;
    }
    default: break;
  }
  // Code that no path reaches may run off the end.
  return pc + 1 < std::ssize(code.instructions) ? std::vector{pc + 1} : std::vector<int>{};
}

}  // namespace

Flow::Flow(const Code& code, bool reaches_handlers)
    : code_(code),
      locals_(code.max_locals),
      live_(find_liveness()),
      graph_(find_blocks(reaches_handlers)) {
  find_doom();
}

bool Flow::ignores_exception(const Handler& handler) const {
  const Instruction& first = code_.instructions[handler.target];
  if (handler.catch_type == 0 || handler.target + 1 == std::ssize(code_.instructions)) return false;
  return first.op == Bytecode::kStore ? !is_live(handler.target + 1, first.operand)
                                      : first.op == Bytecode::kShuffle && first.bits == 0;
}

std::vector<std::vector<int>> Flow::find_blocks(bool reaches_handlers) {
  const int count = static_cast<int>(code_.instructions.size());
  std::vector<bool> starts(count + 1);
  starts[0] = true;
  for (const Handler& handler : code_.handlers) starts[handler.target] = true;
  for (int pc = 0; pc < count; pc++) {
    const std::vector<int> targets = successors_of(code_, pc);
    if (targets == std::vector{pc + 1} && code_.instructions[pc].op != Bytecode::kGoto) continue;
    starts[pc + 1] = true;
    for (const int target : targets) starts[target] = true;
  }
  for (int pc = 0; pc < count; pc++) {
    if (starts[pc]) blocks_.push_back({.begin = pc});
    blocks_.back().end = pc + 1;
    block_of_.push_back(static_cast<int>(blocks_.size()) - 1);
  }
  std::vector<std::vector<int>> successors;
  for (const Block& block : blocks_) {
    successors.push_back(successors_of(code_, block.end - 1));
    for (int& target : successors.back()) target = block_of_[target];
    for (const Handler& handler : code_.handlers) {
      const bool overlaps = handler.begin < block.end && block.begin < handler.end;
      if (reaches_handlers && overlaps && ignores_exception(handler)) {
        successors.back().push_back(block_of_[handler.target]);
      }
    }
  }
  return successors;
}

void Flow::find_doom() {
  for (const int index : graph_.order() | std::views::reverse) {
    Block& block = blocks_[index];
    const int last = block.end - 1;
    const std::vector<int> targets = successors_of(code_, last);
    const auto doom_at = [&](int pc) { return blocks_[block_of_[pc]].doom; };
    if (code_.instructions[last].op == Bytecode::kThrow) {
      block.doom = last;
    } else if (!targets.empty() &&
               std::ranges::all_of(targets, [&](int pc) { return doom_at(pc).has_value(); })) {
      block.doom = doom_at(targets[0]);
    }
  }
}

// Walks backwards from each read, so the work is proportional to the result.
std::vector<bool> Flow::find_liveness() const {
  const size_t count = code_.instructions.size();
  std::vector<bool> live(count * locals_);
  std::vector<std::vector<int>> predecessors(count), throwers(count);
  for (int pc = 0; pc < std::ssize(code_.instructions); pc++) {
    for (const int target : successors_of(code_, pc)) predecessors[target].push_back(pc);
  }
  for (const Handler& handler : code_.handlers) {
    for (int pc = handler.begin; pc < handler.end; pc++) throwers[handler.target].push_back(pc);
  }
  std::vector<int> work;
  for (int read = 0; read < std::ssize(code_.instructions); read++) {
    const Instruction& reader = code_.instructions[read];
    if (reader.op != Bytecode::kLoad && reader.op != Bytecode::kIncrement) continue;
    const int local = reader.operand;
    for (work = {read}; !work.empty();) {
      const int pc = work.back();
      work.pop_back();
      if (live[pc * locals_ + local]) continue;
      live[pc * locals_ + local] = true;
      work.insert(work.end(), throwers[pc].begin(), throwers[pc].end());
      for (const int earlier : predecessors[pc]) {
        const Instruction& instruction = code_.instructions[earlier];
        if (instruction.op != Bytecode::kStore || instruction.operand != local) {
          work.push_back(earlier);
        }
      }
    }
  }
  return live;
}

std::vector<int> Flow::assigned_in(int header) const {
  std::vector<int> locals;
  for (int pc = 0; pc < std::ssize(code_.instructions); pc++) {
    const Instruction& instruction = code_.instructions[pc];
    const bool assigns =
        instruction.op == Bytecode::kStore || instruction.op == Bytecode::kIncrement;
    if (assigns && graph_.contains(header, block_of_[pc])) locals.push_back(instruction.operand);
  }
  return locals;
}

}  // namespace sunda::frontend
