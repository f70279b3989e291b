// A small SSA form for what LLVM cannot know: Java's objects, guards and frame states.
#pragma once
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "classfile/model.h"
#include "program/exit_point.h"
#include "support/graph.h"

namespace sunda::ir {

/// A stack kind, or kBoolean for a condition.
using Type = Kind;

enum class Op : uint8_t {
  // Values that belong to no block.
  kConst,      ///< `bits`, as in `Instruction::bits`.
  kUndefined,  ///< A field of an object that is null on this path. Reads as zero.
  kRoot,       ///< `Program::roots[bits]`.
  kItem,
  kCarried,    ///< Carried value number `bits`, as the item finds it.
  kParameter,  ///< Number `bits`.
  kVirtual,    ///< An object that escape analysis tracks. Only the front end's states hold these.

  // Arithmetic, with Java's meaning. A divisor is not zero.
  kAdd,
  kSub,
  kMul,
  kDiv,
  kRem,
  kNeg,
  kShl,
  kShr,
  kUshr,
  kAnd,
  kOr,
  kXor,
  kMin,
  kMax,
  kConvert,  ///< To `kind`.
  kBitcast,
  kCompare,  ///< By `predicate`; true for NaN if `bits` is 1.
  kOrder,    ///< -1, 0 or 1; `bits` for NaN.
  kSelect,
  kMath,  ///< `function` is an LLVM intrinsic or one of device_code/math.

  // Without effects, but tied to their place.
  kPhi,
  kLength,
  kClassId,
  kIsSubtype,    ///< Of `klass`; false for null.
  kLoadField,    ///< (object), which is undefined for a static field.
  kLoadElement,  ///< (array, index) of `kind`. Gives 0 if a third operand, a condition, is false.
  kIdentity,  ///< A new negative reference, which stands for an object that is not yet allocated.
  kNew,       ///< Of `klass`, its fields not set. Null if the pool is exhausted.
  kNewArray,  ///< (length, class id) of `kind`, zeroed. Likewise.
  kHasStack,  ///< Whether there is room for one more real call.
  kMaySpin,   ///< False once the item has passed such points too often.
  kRandom,
  kResult,       ///< (call): its result number `bits`.
  kLoadScratch,  ///< (index) of `kind`, in `Program::scratch[bits]`. As kLoadElement, it may have a
                 ///< condition.

  // With effects.
  kStoreField,    ///< (object, value).
  kStoreElement,  ///< (array, index, value).
  kAtomic,        ///< (object or array, index, operands...) by `atomic`. Gives the old value.
  kStoreScratch,  ///< (index, value).
  kClearScratch,  ///< (index, count).
  kPoll,
  kGuard,  ///< (condition): takes `exit` if it is false.
  kCall,   ///< Of `callee`; takes `exit` if that does.

  // Terminators.
  kJump,
  kBranch,  ///< To the first successor if true.
  kSwitch,  ///< To successor k + 1 for `keys[k]`, or else the first.
  kReturn,  ///< The results, or in the item's function the carried values.
  kExit,
};

/// Each differs from its negation in the lowest bit. The first six match `Condition`.
enum class Predicate : uint8_t { kEq, kNe, kLt, kGe, kGt, kLe, kBelow, kNotBelow };

constexpr Predicate negated(Predicate p) { return static_cast<Predicate>(static_cast<int>(p) ^ 1); }

/// For swapped operands. Not for the unsigned predicates.
constexpr Predicate mirrored(Predicate p) {
  return p < Predicate::kLt ? p : static_cast<Predicate>(static_cast<int>(p) ^ 6);
}

enum class Atomic : uint8_t { kLoad, kStore, kAdd, kExchange, kCompareExchange };

struct Block;
struct Function;
struct Value;

/// The operands of an `ExitPoint`. Several guards may share one.
struct Exit {
  ExitPoint point;
  Value* class_id = nullptr;       ///< For the record's header.
  std::vector<Value*> saved;       ///< The record's words after the header.
  const Class* awaited = nullptr;  ///< For `ExitReason::kUninitializedClass`.
  int id = -1;                     ///< Index into `Program::exits`.
};

struct Value {
  Op op = Op::kUndefined;
  Type type = Type::kVoid;
  Kind kind = Kind::kVoid;
  Predicate predicate = Predicate::kEq;
  Atomic atomic = Atomic::kLoad;
  /// Of an access: this function allocated the object, so the host never sees the access.
  bool is_local = false;
  /// Of a store: it fills in the object that was just allocated.
  bool initializes = false;
  /// Of an atomic: what it finds matters, so the commit must validate it.
  bool observes = false;
  int id = -1;
  /// As the op says. In a finished program it also numbers what `field`, `klass` or a root array
  /// name: the index in `ImageLayout::fields`, the class id or test, the index in
  /// `Program::arrays`.
  int64_t bits = 0;
  std::vector<Value*> args;
  Block* block = nullptr;
  const Field* field = nullptr;
  /// Also of a kConst that is this class's id.
  const Class* klass = nullptr;
  const char* function = nullptr;
  Function* callee = nullptr;
  Exit* exit = nullptr;
  /// Of a guard before a loop: the guard inside that it makes redundant.
  Value* covers = nullptr;
  /// Of a guard: another covers it, so it states a fact and costs nothing.
  bool is_covered = false;
  std::vector<int32_t> keys;

  bool is(Op other) const { return op == other; }
  bool is_const() const { return op == Op::kConst && klass == nullptr; }
  bool is_const(int64_t value) const { return is_const() && bits == value; }
  bool is_floating() const { return op <= Op::kVirtual; }
  bool is_arithmetic() const { return op >= Op::kAdd && op <= Op::kMath; }
  bool has_effect() const { return op >= Op::kStoreField; }
  bool is_terminator() const { return op >= Op::kJump; }
  bool is_integer() const { return type == Type::kInt || type == Type::kLong; }
  bool is_element_access() const {
    return op == Op::kLoadElement || op == Op::kStoreElement ||
           (op == Op::kAtomic && field == nullptr);
  }
  /// These two are accesses to what other threads may see.
  bool is_shared_atomic() const { return op == Op::kAtomic && !is_local; }
  bool is_shared_plain() const {
    return op != Op::kAtomic && !is_local && (field != nullptr || is_element_access());
  }
  bool writes() const {
    return op == Op::kStoreField || op == Op::kStoreElement ||
           (op == Op::kAtomic && atomic != Atomic::kLoad);
  }

  /// Visits a reference to each operand, those of the exit included.
  template <class Visit>
  void for_each_use(Visit visit) {
    for (Value*& arg : args) visit(arg);
    if (exit == nullptr) return;
    visit(exit->class_id);
    for (Value*& value : exit->saved) visit(value);
  }
};

struct Block {
  int id = 0;                  ///< Index into `Function::blocks`.
  std::vector<Value*> values;  ///< Phis first, with an operand for each predecessor.
  std::vector<Block*> predecessors, successors;

  Value* terminator() const { return values.back(); }
};

struct Function {
  std::string name;
  std::vector<Type> parameters;
  std::vector<Type> results;
  /// A callee without effects writes no records: its caller exits in its stead.
  bool has_effects = false;
  std::vector<Block*> blocks;

  Graph graph() const;
};

struct Module {
  Value* make(Op op, Type type, std::vector<Value*> args = {});
  /// The one value with these parts.
  Value* floating(Op op, Type type, int64_t bits = 0, const Class* klass = nullptr);
  Block* add_block(Function& function);

  /// Visits the values of every block.
  template <class Visit>
  void for_each_value(Visit visit) const {
    for (const Function* function : functions) {
      for (const Block* block : function->blocks) {
        for (Value* value : block->values) visit(*value);
      }
    }
  }

  std::vector<Function*> functions;  ///< The item's comes first.
  int value_count = 0;               ///< Ids are below this.
  /// For each kAtomic, the code that asked for it, outside the classes of atomics.
  std::map<const Value*, Position> atomic_callers;

  std::deque<Value> value_storage;
  std::deque<Block> block_storage;
  std::deque<Exit> exit_storage;
  std::deque<Function> function_storage;
  std::map<std::tuple<Op, Type, int64_t, const Class*>, Value*> floating_values;
};

}  // namespace sunda::ir
