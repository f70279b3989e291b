#include "passes/cache_inputs.h"

#include <algorithm>

#include "ir/builder.h"
#include "passes/loops.h"
#include "passes/simplify.h"

namespace sunda::passes {
namespace {

using ir::Block;
using ir::Op;
using ir::Predicate;
using ir::Value;

constexpr int kRowBytes = 1024, kMostRowLength = 256;
constexpr size_t kMostRows = 2;

/// `array[offset + counter]`, for each counter in [first, limit).
struct Row {
  Value *array, *offset, *counter, *first, *limit;
  /// Of the loop that repeats it.
  Block* header;
  const ir::Exit* resume_point;
  std::vector<Value*> loads = {};
};

bool depends_on_item(const Value& load) {
  std::set<const Value*> seen;
  for (std::vector<const Value*> unvisited = {&load}; !unvisited.empty();) {
    const Value* value = unvisited.back();
    unvisited.pop_back();
    if (value->is(Op::kItem)) return true;
    if (seen.insert(value).second)
      unvisited.insert(unvisited.end(), value->args.begin(), value->args.end());
  }
  return false;
}

class Finder {
 public:
  Finder(ir::Module& module, const std::set<Position>& failed)
      : item_(*module.functions[0]),
        graph_(item_.graph()),
        failed_(failed),
        zero_(module.floating(Op::kConst, Kind::kInt)) {}

  std::vector<Row> run() {
    for (Block* block : item_.blocks) {
      if (graph_.is_header(block->id) && graph_.parent_loop(block->id) != Graph::kNone)
        search(Loop(graph_, *block), *item_.blocks[graph_.parent_loop(block->id)]);
    }
    return rows_;
  }

 private:
  void search(const Loop& inner, Block& header) {
    const Loop outer(graph_, header);
    const std::optional<Loop::Count> count = inner.count(item_);
    const ir::Exit* resume_point = outer.resume_point();
    if (!count || count->step != 1 || count->predicate != Predicate::kLt ||
        !outer.is_invariant(count->first) || !outer.is_invariant(count->limit) ||
        resume_point == nullptr || failed_.contains(resume_point->point.position.other_guess())) {
      return;
    }
    const auto is_counter = [&](const Value* value) {
      const auto increment = inner.increment_of(value);
      return increment && increment->first->is_const(increment->second) &&
             value->args[0] == count->first;
    };
    for (Block* block : inner.blocks(item_)) {
      if (!inner.always_runs(*block) || !graph_.dominates(count->body->id, block->id)) continue;
      for (Value* load : block->values) {
        if (!load->is(Op::kLoadElement) || load->kind == Kind::kRef || load->is_local) continue;
        Value *counter = load->args[1], *offset = zero_;
        if (counter->is(Op::kAdd))
          std::tie(offset, counter) = std::pair(counter->args[0], counter->args[1]);
        if (is_counter(offset)) std::swap(offset, counter);
        if (is_counter(counter) && outer.is_invariant(offset) && is_worth_caching(*load, outer))
          add({load->args[0], offset, counter, count->first, count->limit, &header, resume_point},
              load);
      }
    }
  }

  bool is_worth_caching(const Value& load, const Loop& outer) const {
    const Value* array = load.args[0];
    if (!outer.is_invariant(array) || !LoopEffects(item_, outer).lets_move(load) ||
        !depends_on_item(load)) {
      return false;
    }
    // Lanes would rather share out a loop that fills a row.
    return std::ranges::none_of(outer.blocks(item_), [&](const Block* block) {
      return std::ranges::any_of(block->values, [&](const Value* value) {
        return value->is(Op::kStoreElement) && !value->is_local &&
               !outer.is_invariant(value->args[1]);
      });
    });
  }

  void add(const Row& row, Value* load) {
    auto same = std::ranges::find_if(rows_, [&](const Row& other) {
      return other.array == row.array && other.offset == row.offset && other.counter == row.counter;
    });
    if (same == rows_.end()) {
      if (rows_.size() == kMostRows) return;
      same = rows_.insert(same, row);
    }
    same->loads.push_back(load);
  }

  const ir::Function& item_;
  const Graph graph_;
  const std::set<Position>& failed_;
  Value* const zero_;
  std::vector<Row> rows_;
};

/// A null array has the length 0.
void require_fit(const ir::Builder& b, const Row& row, int room) {
  const auto wide = [&](Value* value) { return b.convert(Kind::kLong, value); };
  const auto at_most = [&](Value* low, Value* high) {
    return b.compare(Predicate::kLe, low, high);
  };
  Value* begin = b.binary(Op::kAdd, wide(row.offset), wide(row.first));
  Value* end = b.binary(Op::kAdd, wide(row.offset), wide(row.limit));
  Value* is_inside = b.binary(Op::kAnd, at_most(b.constant(Kind::kLong, 0), begin),
                              at_most(end, wide(b.add(Op::kLength, Kind::kInt, {row.array}))));
  Value* is_short =
      at_most(b.binary(Op::kSub, wide(row.limit), wide(row.first)), b.constant(Kind::kLong, room));
  Value* fits =
      b.binary(Op::kOr, b.binary(Op::kAnd, is_inside, is_short), at_most(row.limit, row.first));
  ir::Exit& exit = b.module().exit_storage.emplace_back(*row.resume_point);
  exit.point.position = exit.point.position.other_guess();
  b.add(Op::kGuard, Kind::kVoid, {fits})->exit = &exit;
}

Scratch cache(ir::Module& module, const Row& row, int64_t area) {
  const Value& model = *row.loads[0];
  const Scratch scratch{model.kind, std::min(kRowBytes / size_of(model.kind), kMostRowLength)};
  Block* before = row.header->predecessors[0];
  ir::Builder b(module, *module.functions[0], before);
  require_fit(b, row, scratch.length);

  before->values.pop_back();
  before->successors.clear();
  Block* test = b.new_block();
  b.jump(test);
  b.move_to(test);
  Value* counter = b.add(Op::kPhi, Kind::kInt, {row.first});
  const auto [body, after] = b.branch(b.compare(Predicate::kLt, counter, row.limit));
  b.move_to(body);
  Value* element =
      b.add(Op::kLoadElement, model.type, {row.array, b.binary(Op::kAdd, row.offset, counter)});
  Value* store =
      b.add(Op::kStoreScratch, Kind::kVoid, {b.binary(Op::kSub, counter, row.first), element});
  element->kind = store->kind = scratch.kind;
  store->bits = area;
  counter->args.push_back(b.binary(Op::kAdd, counter, b.integer(1)));
  b.jump(test);
  b.move_to(after);
  b.jump(row.header);
  row.header->predecessors.pop_back();
  row.header->predecessors[0] = after;

  for (Value* load : row.loads) {
    Value* place = module.make(Op::kSub, Kind::kInt, {row.counter, row.first});
    place->block = load->block;
    load->block->values.insert(std::ranges::find(load->block->values, load), place);
    load->op = Op::kLoadScratch;
    load->args = {place};
    load->bits = area;
  }
  return scratch;
}

}  // namespace

std::vector<Scratch> cache_inputs(ir::Module& module, const std::set<Position>& failed) {
  std::vector<Scratch> areas;
  for (const Row& row : Finder(module, failed).run())
    areas.push_back(cache(module, row, std::ssize(areas)));
  if (!areas.empty()) simplify(module);
  return areas;
}

}  // namespace sunda::passes
