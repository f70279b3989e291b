#include "passes/scratch_arrays.h"

#include <algorithm>
#include <unordered_map>

#include "support/stack.h"

namespace sunda::passes {
namespace {

using ir::Op;
using ir::Value;

/// A GPU reserves this much for each of its many threads, and a vector's lanes share one stack.
/// Only a kernel that has been seen to need it gets the larger room.
struct Room {
  int64_t bytes, longest;
};
constexpr Room kUsualRoom{2048, 256}, kLargeRoom{8192, 2048};
constexpr int64_t kLeastVariableLength = 32;

/// Allocations, and the phis that mix them. They share one area, and become indices into it.
struct Web {
  std::vector<Value*> members, sites;

  Kind kind() const { return sites[0]->kind; }
};

bool is_null_test(const Value& value) {
  return value.is(Op::kCompare) && value.predicate == ir::Predicate::kNe &&
         std::ranges::any_of(value.args, [](const Value* arg) { return arg->is_const(0); });
}

class Mover {
 public:
  Mover(ir::Module& module, const std::set<Position>& failed)
      : module_(module), item_(*module.functions[0]), graph_(item_.graph()), failed_(failed) {
    for (const ir::Block* block : item_.blocks) {
      for (Value* value : block->values) {
        value->for_each_use([&](const Value* use) { users_[use].push_back(value); });
        if (value->is(Op::kNewArray)) sites_.push_back(value);
      }
    }
  }

  void run(std::vector<Scratch>& areas) {
    std::vector<Web> webs;
    for (Value* site : sites_) {
      Web web;
      if (!seen_.contains(site) && gather(site, web) && can_move(web))
        webs.push_back(std::move(web));
    }
    is_large_ = std::ranges::any_of(webs, [&](const Web& web) { return needs_large_room(web); });
    const int64_t variable_length = share_out_room(webs, is_large_ ? kLargeRoom : kUsualRoom);
    for (const Web& web : webs) areas.push_back(move(web, std::ssize(areas), variable_length));
    for (const ir::Block* block : item_.blocks) {
      for (Value* value : block->values)
        value->for_each_use([&](Value*& use) { use = replaced(use); });
    }
  }

 private:
  /// False if the web holds anything but new arrays.
  bool gather(Value* value, Web& web) {
    if (!value->is(Op::kNewArray) && !value->is(Op::kPhi)) return false;
    if (!seen_.insert(value).second) return true;
    require_stack();
    web.members.push_back(value);
    if (value->is(Op::kNewArray)) web.sites.push_back(value);
    bool is_pure = true;
    for (Value* arg : value->is(Op::kPhi) ? value->args : std::vector<Value*>{})
      is_pure &= gather(arg, web);
    for (Value* user : users_[value]) is_pure &= !user->is(Op::kPhi) || gather(user, web);
    return is_pure;
  }

  static bool lets_stay(const Value& user, const Value* array) {
    if (user.is(Op::kStoreElement)) return user.args[2] != array;
    if (user.is(Op::kCompare)) return user.predicate <= ir::Predicate::kNe;
    return user.is(Op::kLoadElement) || user.is(Op::kLength) || user.is(Op::kPhi);
  }

  /// The one that follows the allocation, and exits if that failed.
  Value* guard_of(const Value* site) {
    for (const Value* test : users_[site]) {
      for (Value* user : users_[test]) {
        if (is_null_test(*test) && user->exit != nullptr &&
            user->exit->point.reason == ExitReason::kPoolExhausted)
          return user;
      }
    }
    return nullptr;
  }

  bool can_move(const Web& web) {
    const auto stays = [&](const Value* member) {
      return std::ranges::all_of(users_[member],
                                 [&](const Value* user) { return lets_stay(*user, member); });
    };
    const auto has_one_life = [&](const Value* site) {
      // Through the header of a loop around it, an array could outlive the next one from its site.
      return std::ranges::none_of(web.members, [&](const Value* phi) {
        return phi->is(Op::kPhi) && graph_.is_header(phi->block->id) &&
               graph_.contains(phi->block->id, site->block->id);
      });
    };
    return std::ranges::all_of(web.members, stays) &&
           std::ranges::all_of(web.sites, [&](const Value* site) {
             const Value* guard = guard_of(site);
             return site->kind == web.kind() && guard != nullptr &&
                    !failed_.contains(guard->exit->point.position.other_guess()) &&
                    has_one_life(site);
           });
  }

  /// At least one element, so that each array has a start of its own.
  static int64_t room_for(const Value* site, int64_t variable_length) {
    return site->args[0]->is_const() ? std::max<int64_t>(site->args[0]->bits, 1) : variable_length;
  }

  static int64_t bytes_of(const Web& web, int64_t variable_length) {
    int64_t length = 0;
    for (const Value* site : web.sites) length += room_for(site, variable_length);
    return length * size_of(web.kind());
  }

  bool needs_large_room(const Web& web) {
    const int64_t bytes = bytes_of(web, kLeastVariableLength);
    return (bytes > kUsualRoom.bytes && bytes <= kLargeRoom.bytes) ||
           std::ranges::any_of(web.sites, [&](const Value* site) {
             return failed_.contains(guard_of(site)->exit->point.position);
           });
  }

  /// Drops the webs that do not fit, and gives the room for each array of variable length.
  static int64_t share_out_room(std::vector<Web>& webs, Room room) {
    int64_t left = room.bytes;
    std::erase_if(webs, [&](const Web& web) {
      const int64_t bytes = bytes_of(web, kLeastVariableLength);
      if (bytes > left) return true;
      left -= bytes;
      return false;
    });
    int64_t per_element = 0;
    for (const Web& web : webs) per_element += bytes_of(web, 1) - bytes_of(web, 0);
    return std::min(kLeastVariableLength + left / std::max<int64_t>(per_element, 1), room.longest);
  }

  Scratch move(const Web& web, int64_t area, int64_t variable_length) {
    int64_t length = 0;
    for (Value* site : web.sites) {
      place(*site, area, length, room_for(site, variable_length));
      length += room_for(site, variable_length);
    }
    for (Value* phi : web.members) {
      if (phi->is(Op::kPhi)) parts_[phi] = {new_phi(*phi), new_phi(*phi)};
    }
    for (Value* member : web.members) {
      for (const Value* operand : member->is(Op::kPhi) ? member->args : std::vector<Value*>{}) {
        parts_[member].start->args.push_back(parts_[operand].start);
        parts_[member].length->args.push_back(parts_[operand].length);
      }
      for (Value* user : users_[member]) rewrite(*user, web, area);
    }
    return {web.kind(), static_cast<int>(length)};
  }

  Value* new_phi(const Value& like) {
    Value* phi = module_.make(Op::kPhi, Kind::kInt);
    phi->block = like.block;
    like.block->values.insert(like.block->values.begin(), phi);
    return phi;
  }

  Value* insert(Op op, ir::Type type, std::vector<Value*> args, const Value& anchor, int distance) {
    Value* value = module_.make(op, type, std::move(args));
    value->block = anchor.block;
    auto& values = anchor.block->values;
    return *values.insert(std::ranges::find(values, &anchor) + distance, value);
  }

  Value* integer(int64_t value) { return module_.floating(Op::kConst, Kind::kInt, value); }
  Value* truth(bool value) { return module_.floating(Op::kConst, Kind::kBoolean, value ? 1 : 0); }

  void place(const Value& site, int64_t area, int64_t start, int64_t room) {
    Value* length = site.args[0];
    parts_[&site] = {integer(start), length};
    Value* guard = guard_of(&site);
    Value* clear = insert(Op::kClearScratch, Kind::kVoid, {integer(start), length}, *guard, 1);
    clear->kind = site.kind;
    clear->bits = area;
    guard->args[0] = truth(true);
    if (length->is_const()) return;
    guard->args[0] = insert(Op::kCompare, Kind::kBoolean, {length, integer(room)}, *guard, 0);
    guard->args[0]->predicate = ir::Predicate::kLe;
    ExitPoint& point = guard->exit->point;
    point.reason = ExitReason::kHoistedCheck;
    if (is_large_) point.position = point.position.other_guess();
  }

  void rewrite(Value& user, const Web& web, int64_t area) {
    if (user.is(Op::kLength)) {
      replacements_[&user] = parts_[user.args[0]].length;
    } else if (user.is(Op::kCompare)) {
      compare(user, web);
    } else if (user.is_element_access()) {
      user.args[1] =
          insert(Op::kAdd, Kind::kInt, {parts_[user.args[0]].start, user.args[1]}, user, 0);
      user.args.erase(user.args.begin());
      user.op = user.is(Op::kLoadElement) ? Op::kLoadScratch : Op::kStoreScratch;
      user.bits = area;
    }
  }

  /// A web's arrays are not null, and are none of the objects outside it.
  void compare(Value& test, const Web& web) {
    if (test.args[0]->type != Kind::kRef) return;
    if (std::ranges::all_of(
            test.args, [&](Value* arg) { return std::ranges::count(web.members, arg) != 0; })) {
      for (Value*& arg : test.args) arg = parts_[arg].start;
    } else {
      replacements_[&test] = truth(test.predicate == ir::Predicate::kNe);
    }
  }

  Value* replaced(Value* value) const {
    const auto found = replacements_.find(value);
    return found == replacements_.end() ? value : replaced(found->second);
  }

  struct Parts {
    Value *start, *length;
  };

  ir::Module& module_;
  ir::Function& item_;
  const Graph graph_;
  const std::set<Position>& failed_;
  bool is_large_ = false;
  std::vector<Value*> sites_;
  std::unordered_map<const Value*, std::vector<Value*>> users_;
  std::set<const Value*> seen_;
  std::unordered_map<const Value*, Parts> parts_;
  std::unordered_map<const Value*, Value*> replacements_;
};

}  // namespace

void move_arrays_to_scratch(ir::Module& module, const std::set<Position>& failed,
                            std::vector<Scratch>& areas) {
  Mover(module, failed).run(areas);
}

}  // namespace sunda::passes
