#include "frontend/parser.h"

#include <algorithm>
#include <numeric>

#include "frontend/capture.h"
#include "frontend/inlining.h"
#include "frontend/instructions.h"
#include "frontend/jdk_policy.h"
#include "frontend/join.h"
#include "frontend/objects.h"
#include "frontend/real_calls.h"
#include "frontend/throwing.h"

namespace sunda::frontend {
namespace {

/// Bytecodes by which unrolling may grow a loop.
constexpr int kMaxUnrolledSize = 2500;
/// A loop that is parsed more often starts from its `LoopMemory`, which costs some precision.
constexpr int kParsesFromScratch = 8;

/// Interprets one activation of a method abstractly: blocks in reverse postorder, and each loop
/// again and again until the state at its header holds for every iteration.
class MethodParser {
 public:
  MethodParser(const Unit& unit, const Frame& frame)
      : method_(*frame.method),
        flow_(*frame.flow),
        graph_(flow_.graph()),
        waiting_(flow_.blocks().size() + 1),
        endings_(unit) {}

  void run(Path& path) {
    go_to(path, 0);
    parse_region(Graph::kNone);
    if (!returns().empty()) {
      path = Join::merge_results(std::move(returns()));
    } else if (!has_returned_) {
      endings_.rethrow(path);
    }
  }

 private:
  /// A checkpoint that also covers the paths that have left a loop.
  struct LoopCheckpoint {
    Checkpoint code;
    std::vector<size_t> waiting;
  };

  std::vector<Path>& returns() { return waiting_.back(); }
  Path take(int block) { return Join::merge(std::exchange(waiting_[block], {})); }

  LoopCheckpoint checkpoint(const Path& entry) const {
    LoopCheckpoint checkpoint{Checkpoint(entry), {}};
    for (const auto& paths : waiting_) checkpoint.waiting.push_back(paths.size());
    return checkpoint;
  }

  void roll_back(const LoopCheckpoint& checkpoint) {
    checkpoint.code.roll_back();
    for (size_t block = 0; block < waiting_.size(); block++) {
      while (waiting_[block].size() > checkpoint.waiting[block]) waiting_[block].pop_back();
    }
  }

  size_t waiting_count() const {
    return std::accumulate(waiting_.begin(), waiting_.end(), size_t{0},
                           [](size_t sum, const auto& paths) { return sum + paths.size(); });
  }

  /// All of a loop but its header, or all of the method.
  void parse_region(int loop) {
    for (const int block : graph_.order()) {
      if (block == loop || waiting_[block].empty()) continue;
      if (graph_.loop_of(block) == loop) {
        parse_block(block, take(block));
      } else if (graph_.is_header(block) && graph_.parent_loop(block) == loop) {
        parse_loop(block);
      }
    }
  }

  void parse_loop(int header) {
    Path entry = take(header);
    entry.state.tidy();
    const std::vector<int> assigned = flow_.assigned_in(header);
    const LoopCheckpoint start = checkpoint(entry);
    LoopMemory& memory = memory_of(entry);
    const bool recalls = ++memory.times_parsed > kParsesFromScratch;
    if (is_worth_unrolling(entry, assigned) && !(recalls && memory.resists_unrolling)) {
      if (unroll(header, entry)) return;
      memory.resists_unrolling = true;
    }

    Join join;
    if (recalls) join.recall(memory, entry);
    for (const int local : assigned) join.expect_change(entry, local);
    do {
      roll_back(start);
      Path path = join.open(entry);
      path.add(Op::kPoll, Type::kVoid);
      path.allow_forced_exit();
      parse_block(header, std::move(path));
      parse_region(header);
    } while (!waiting_[header].empty() && !join.close(take(header)));
    join.memorize(memory);
  }

  static LoopMemory& memory_of(const Path& entry) {
    std::vector<Position> context;
    for (const Frame& frame : entry.state.frames) context.push_back({frame.method, frame.pc});
    return entry.unit().loops[context];
  }

  /// LLVM unrolls for speed. This is for objects that stay virtual only if each iteration is parsed
  /// on its own: small arrays that the loop may index, and chains that it walks.
  static bool is_worth_unrolling(Path& entry, const std::vector<int>& assigned) {
    const auto& objects = entry.state.objects;
    return std::ranges::any_of(objects,
                               [](auto& entry) { return entry.second.klass->is_array(); }) ||
           std::ranges::any_of(assigned, [&](int local) {
             Value* value = entry.frame().locals[local];
             return value != nullptr && value->is(Op::kVirtual) && !objects.at(value).is_immutable;
           });
  }

  /// False, leaving debris, unless constants decide that the loop ends soon.
  bool unroll(int header, Path path) {
    const Unit& unit = path.unit();
    const int most = unit.size + kMaxUnrolledSize;
    for (int trip = 0; trip <= kMaxVirtualLength && unit.size < most; trip++) {
      const size_t waiting = waiting_count();
      parse_block(header, std::move(path));
      if (waiting_count() > waiting + 1) return false;
      parse_region(header);
      if (waiting_[header].empty()) return true;
      path = take(header);
    }
    return false;
  }

  void parse_block(int index, Path path) {
    const Flow::Block& block = flow_.blocks()[index];
    count_bytecodes(path, block.end - block.begin);
    const size_t depth = path.state.frames.size(), caught = path.unit().caught.size();
    endings_.attempt(path, [&] {
      for (int pc = block.begin; pc < block.end; pc++) {
        path.frame().pc = pc;
        if (transfer_control(path)) return;
        execute(path);
      }
      go_to(std::move(path), block.end);
    });
    enter_handlers(path, depth, caught);
  }

  /// Takes the paths, from number `first` on, that this method has caught.
  void enter_handlers(Path& path, size_t depth, size_t first) {
    std::vector<Caught>& caught = path.unit().caught;
    for (size_t k = first; k < caught.size();) {
      if (caught[k].state.frames.size() != depth) {
        k++;
        continue;
      }
      path.move_to(caught[k].block);
      path.state = std::move(caught[k].state);
      caught.erase(caught.begin() + static_cast<ptrdiff_t>(k));
      go_to(path, path.frame().pc);
    }
  }

  /// False if the instruction is of another kind.
  bool transfer_control(Path& path) {
    const Instruction& instruction = path.frame().instruction();
    switch (instruction.op) {
      case Bytecode::kGoto: go_to(std::move(path), instruction.operand); return true;
      case Bytecode::kIf:
      case Bytecode::kIfCompare: parse_if(path, instruction); return true;
      case Bytecode::kSwitch:
        parse_switch(path, method_.code()->switches[instruction.operand]);
        return true;
      case Bytecode::kReturn: parse_return(path, instruction.kind); return true;
      case Bytecode::kThrow: throw_top_of_stack(path);
      default: return false;
    }
  }

  void go_to(Path path, int pc) {
    const int block = flow_.block_at(pc);
    // Making an exception is the JVM's job, so the item leaves as soon as its fate is sealed.
    if (const std::optional<int> doom = flow_.blocks()[block].doom) {
      path.frame().pc = *doom;
      if (!throws_often(path)) {
        const DeadEnd why = dead_end_for_throw(path);
        path.frame().pc = pc;
        return endings_.leave(path, why);
      }
    }
    path.frame().pc = pc;
    waiting_[block].push_back(std::move(path));
  }

  /// Gives the condition of a jump, or false after a guard that it is.
  Value* guess(Path& path, Value* condition) const {
    if (condition->is_const() || !seldom_jumps(method_) ||
        path.unit().request.profile.failed_hoists.contains(path.position())) {
      return condition;
    }
    path.guard(path.negate(condition), ExitReason::kHoistedCheck, "takes a rare branch of the JDK");
    return path.truth(false);
  }

  void parse_if(Path& path, const Instruction& instruction) {
    const bool has_two = instruction.op == Bytecode::kIfCompare;
    Value* right = has_two ? path.peek() : path.constant(path.peek()->type, 0);
    Value* left = path.peek(has_two ? 1 : 0);
    const auto predicate = static_cast<Predicate>(instruction.condition);
    const bool on_references = left->type == Type::kRef;
    Value* condition =
        on_references ? is_same_object(path, left, right) : path.compare(predicate, left, right);
    if (!on_references) condition = guess(path, condition);
    path.drop(has_two ? 2 : 1);
    // For references, the condition is equality whichever way the instruction asks.
    int if_true = instruction.operand, if_false = path.frame().pc + 1;
    if (on_references && predicate == Predicate::kNe) std::swap(if_true, if_false);
    if (condition->is_const())
      return go_to(std::move(path), condition->bits != 0 ? if_true : if_false);

    const auto [true_block, false_block] = path.branch(condition);
    go_to(path.fork(true_block), if_true);
    path.move_to(false_block);
    if (on_references && !has_two) {
      Stamp stamp = path.stamp(left);
      stamp.is_non_null = true;
      path.refine(left, stamp);
    }
    go_to(std::move(path), if_false);
  }

  void parse_switch(Path& path, const Switch& table) {
    Value* key = path.pop();
    std::vector<int32_t> keys;
    std::vector<int> targets{table.otherwise};
    for (const auto& [case_key, target] : table.cases) {
      if (key->is_const(case_key)) return go_to(std::move(path), target);
      if (target == table.otherwise) continue;
      keys.push_back(case_key);
      targets.push_back(target);
    }
    if (key->is_const()) return go_to(std::move(path), table.otherwise);
    const std::vector<ir::Block*> blocks = path.switch_on(key, std::move(keys));
    for (size_t k = 0; k < blocks.size(); k++) go_to(path.fork(blocks[k]), targets[k]);
  }

  void parse_return(Path& path, Kind kind) {
    path.allow_forced_exit();
    if (path.state.frames.size() == 1) return return_from_function(path);
    Value* result = kind == Kind::kVoid ? nullptr : path.pop();
    path.state.frames.pop_back();
    if (result != nullptr) path.push(result);
    returns().push_back(std::move(path));
  }

  void return_from_function(Path& path) {
    const bool is_item = path.state.lane != nullptr;
    path.add(Op::kReturn, Type::kVoid,
             is_item ? carried_values(path.unit(), path.state) : results_of_callee(path));
    has_returned_ = true;
  }

  const Method& method_;
  const Flow& flow_;
  const Graph& graph_;
  /// The paths that have reached each block, and lastly those that have returned to the caller.
  std::vector<std::vector<Path>> waiting_;
  Endings endings_;
  bool has_returned_ = false;
};

}  // namespace

void parse_method(Path& path, const Method& method, const std::vector<Value*>& arguments,
                  std::shared_ptr<const State> before_call) {
  Unit& unit = path.unit();
  const Flow& flow = unit.flow_of(method);
  if (!path.state.frames.empty()) {
    if (before_call == nullptr) before_call = path.frame().before_call;
    path.frame().drop_dead_locals();
  }
  Frame frame{.method = &method, .flow = &flow, .before_call = std::move(before_call)};
  for (Value* argument : arguments) {
    frame.locals.push_back(argument);
    if (slots_of(argument->type) == 2) frame.locals.push_back(nullptr);
  }
  frame.locals.resize(method.code()->max_locals);
  MethodParser parser(unit, frame);
  path.state.frames.push_back(std::move(frame));

  struct Nesting {
    int& depth;
    ~Nesting() { depth--; }
  } nesting{++unit.depth};
  parser.run(path);
}

}  // namespace sunda::frontend
