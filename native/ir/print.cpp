#include "ir/print.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace sunda::ir {
namespace {

constexpr std::array kOpNames = {
    "const",         "undefined",  "root",          "item",          "carried",      "parameter",
    "virtual",       "add",        "sub",           "mul",           "div",          "rem",
    "neg",           "shl",        "shr",           "ushr",          "and",          "or",
    "xor",           "min",        "max",           "convert",       "bitcast",      "compare",
    "order",         "select",     "math",          "phi",           "length",       "class_id",
    "is_subtype",    "load_field", "load_element",  "identity",      "new",          "new_array",
    "has_stack",     "may_spin",   "random",        "result",        "load_scratch", "store_field",
    "store_element", "atomic",     "store_scratch", "clear_scratch", "poll",         "guard",
    "call",          "jump",       "branch",        "switch",        "return",       "exit"};
static_assert(kOpNames.size() == static_cast<size_t>(Op::kExit) + 1);

constexpr std::array kPredicateNames = {"eq", "ne", "lt", "ge", "gt", "le", "below", "not_below"};
constexpr std::array kAtomicNames = {"load", "store", "add", "exchange", "compare_exchange"};

template <class Names, class Enum>
const char* name_in(const Names& names, Enum value) {
  return names[static_cast<size_t>(value)];
}

std::string operand(const Value* value) {
  if (!value->is_floating()) return fmt::format("%{}", value->id);
  if (value->klass != nullptr) return fmt::format("class{}", value->bits);
  if (value->is_const() && value->type == Type::kInt) return fmt::format("{}", value->bits);
  if (value->is_const()) return fmt::format("{}:{}", value->bits, name_of(value->type));
  if (value->is(Op::kItem)) return "item";
  return fmt::format("{}{}:{}", name_in(kOpNames, value->op), value->bits, name_of(value->type));
}

std::string operands(const std::vector<Value*>& values) {
  std::string text;
  for (const Value* value : values) text += (text.empty() ? "" : ", ") + operand(value);
  return text;
}

std::string block_names(const std::vector<Block*>& blocks) {
  std::string text;
  for (const Block* block : blocks) text += fmt::format(" b{}", block->id);
  return text;
}

std::string attributes(const Value& value) {
  std::string text;
  const auto say = [&](std::string_view word) { (text += ' ') += word; };
  if (value.is(Op::kCompare)) say(name_in(kPredicateNames, value.predicate));
  if (value.is(Op::kAtomic)) say(name_in(kAtomicNames, value.atomic));
  if (value.kind != Kind::kVoid) say(name_of(value.kind));
  if (value.bits != 0) say(fmt::format("#{}", value.bits));
  if (value.field != nullptr) say(to_string(*value.field));
  if (value.klass != nullptr) say(stable_name(*value.klass));
  if (value.function != nullptr) say(value.function);
  if (value.callee != nullptr) say(value.callee->name);
  if (!value.keys.empty()) say(fmt::format("{}", value.keys));
  if (value.is_local) say("local");
  if (value.initializes) say("initializes");
  if (value.observes) say("observes");
  if (value.is_covered) say("covered");
  if (value.covers != nullptr) say("covers " + operand(value.covers));
  return text;
}

}  // namespace

std::string_view stable_name(const Class& klass) {
  return std::string_view(klass.name).substr(0, klass.name.find("$$Lambda"));
}

std::string to_string(const Field& field) {
  return fmt::format("{}.{}:{}", stable_name(*field.owner), field.name, field.descriptor);
}

std::string to_string(const Value& value) {
  std::string text = fmt::format("%{} = {}", value.id, name_in(kOpNames, value.op));
  if (value.type != Type::kVoid) text += fmt::format(".{}", name_of(value.type));
  text += attributes(value);
  if (!value.args.empty()) text += ' ' + operands(value.args);
  if (const Exit* exit = value.exit) {
    text += fmt::format(" else {}{} {}({}; {})", exit->point.frames.empty() ? "restart" : "resume",
                        exit->id, sunda::name_of(exit->point.reason), operand(exit->class_id),
                        operands(exit->saved));
  }
  if (value.is_terminator()) text += block_names(value.block->successors);
  return text;
}

std::string to_string(const Module& module) {
  std::string text;
  for (const Function* function : module.functions) {
    text += fmt::format("function {}(", function->name);
    for (const Type type : function->parameters) text += fmt::format(" {}", name_of(type));
    text += " )";
    for (const Type type : function->results) text += fmt::format(" {}", name_of(type));
    text += function->has_effects ? " effects\n" : "\n";
    for (const Block* block : function->blocks) {
      text += fmt::format("b{}: from{}\n", block->id, block_names(block->predecessors));
      for (const Value* value : block->values) text += fmt::format("  {}\n", to_string(*value));
    }
  }
  return text;
}

}  // namespace sunda::ir
