#include "frontend/throwing.h"

#include <algorithm>
#include <span>

#include "classfile/descriptor.h"

namespace sunda::frontend {
namespace {

struct Catch {
  size_t frame;
  int pc;
};

bool covers(const Handler& handler, int pc) { return pc >= handler.begin && pc < handler.end; }

/// Nothing if the exception leaves the function, or if its handler needs it.
std::optional<Catch> find_catch(std::span<const Frame> frames, const Class& thrown) {
  for (size_t index = frames.size(); index-- > 0;) {
    const Frame& frame = frames[index];
    if (frame.before_call != nullptr) return std::nullopt;
    for (const Handler& handler : frame.method->code()->handlers) {
      if (!covers(handler, frame.pc)) continue;
      if (handler.catch_type == 0) return std::nullopt;
      const Class* type = frame.method->pool().klass(handler.catch_type);
      if (type != nullptr && !thrown.is_subtype_of(*type)) continue;
      if (type == nullptr || !frame.flow->ignores_exception(handler)) return std::nullopt;
      return Catch{index, handler.target};
    }
  }
  return std::nullopt;
}

bool has_simple_handler(const State& state) {
  return std::ranges::any_of(state.frames, [](const Frame& frame) {
    return std::ranges::any_of(frame.method->code()->handlers, [&](const Handler& handler) {
      return covers(handler, frame.pc) && frame.flow->ignores_exception(handler);
    });
  });
}

/// Leaves the path for the parser of the handler's method to pick up.
void go_to_handler(Path path, Catch target) {
  path.state.frames.resize(target.frame + 1);
  path.frame().stack = {path.null()};
  path.frame().pc = target.pc;
  path.unit().caught.push_back({path.block(), std::move(path.state)});
}

/// Whether nothing that a method is given can run the user's code or be changed.
bool takes_only_values(const Method& method) {
  return std::ranges::all_of(parse_signature(method.descriptor).parameters, [](auto type) {
    return kind_of(type) != Kind::kRef || type == "Ljava/lang/String;";
  });
}

/// Whether an exception's constructor does nothing but set that exception's fields.
bool is_quiet(const Method& constructor) {
  if (!takes_only_values(constructor)) return false;
  // Others check their arguments.
  if (constructor.owner->is_jdk) {
    const std::string_view name = constructor.owner->name;
    return name.substr(0, name.rfind('/')) == "java/lang" ||
           name == "java/util/NoSuchElementException";
  }
  if (constructor.code() == nullptr) return false;
  const Pool& pool = constructor.pool();
  return std::ranges::all_of(constructor.code()->instructions, [&](const Instruction& instruction) {
    switch (instruction.op) {
      case Bytecode::kConst:
      case Bytecode::kLoad:
      case Bytecode::kReturn: return true;
      case Bytecode::kLdc: return pool.constant(instruction.operand) != nullptr;
      case Bytecode::kPutField: {
        const Field* field = pool.field(instruction.operand);
        return field != nullptr && field->owner == constructor.owner;
      }
      case Bytecode::kInvokeDynamic: {
        const Method* expansion = pool.expand_dynamic(instruction.operand);
        return expansion != nullptr && takes_only_values(*expansion);
      }
      case Bytecode::kInvokeSpecial: {
        const Method* next = pool.method(instruction.operand);
        return next != nullptr && next->name == "<init>" &&
               next->owner == constructor.owner->super && is_quiet(*next);
      }
      default: return false;
    }
  });
}

bool only_returns(const Method& method) {
  if (method.code() == nullptr) return false;
  const std::vector<Instruction>& code = method.code()->instructions;
  return code.size() == 2 && (code[0].op == Bytecode::kLoad || code[0].op == Bytecode::kConst) &&
         code[1].op == Bytecode::kReturn;
}

/// The JDK's constructors make these virtual calls. An override often just returns.
bool has_quiet_overrides(const Unit& unit, const Class& klass) {
  const auto is_harmless = [&](std::string_view name, std::string_view descriptor) {
    const Method* method =
        klass.select(*unit.boot_class("Ljava/lang/Throwable;").declared_method(name, descriptor));
    return method != nullptr && (method->owner->is_jdk || only_returns(*method));
  };
  return is_harmless("fillInStackTrace", "()Ljava/lang/Throwable;") &&
         is_harmless("initCause", "(Ljava/lang/Throwable;)Ljava/lang/Throwable;");
}

}  // namespace

void check(Path& path, Value* condition, ExitReason reason, std::string_view what,
           std::string_view exception) {
  if (condition->is_const(1)) return;
  const std::optional<Catch> target =
      has_simple_handler(path.state)
          ? find_catch(path.state.frames, path.unit().boot_class(exception))
          : std::nullopt;
  if (!target || !throws_often(path)) {
    DeadEnd why = path.dead_end(reason, what);
    why.may_be_caught = target.has_value();
    return path.guard(condition, why);
  }
  if (condition->is_const(0)) {
    go_to_handler(path, *target);
    throw PathEnded{};
  }
  const auto [passes, fails] = path.branch(condition);
  go_to_handler(path.fork(fails), *target);
  path.move_to(passes);
}

bool throws_often(const Path& path) {
  return path.unit().request.profile.frequent_throws.contains(path.position()) &&
         has_simple_handler(path.state);
}

DeadEnd dead_end_for_throw(const Path& path) {
  DeadEnd why = path.dead_end(ExitReason::kThrow, "throws an exception");
  why.may_be_caught = has_simple_handler(path.state);
  return why;
}

bool is_about_to_throw(const Path& path) {
  return std::ranges::any_of(path.state.frames, [](const Frame& frame) {
    return frame.flow->blocks()[frame.flow->block_at(frame.pc)].doom.has_value();
  });
}

void throw_top_of_stack(Path& path) {
  const Stamp stamp = path.stamp(path.peek());
  const std::optional<Catch> target = stamp.is_exact && stamp.is_non_null
                                          ? find_catch(path.state.frames, *stamp.bound)
                                          : std::nullopt;
  if (!target) throw dead_end_for_throw(path);
  go_to_handler(path, *target);
  throw PathEnded{};
}

void construct_and_throw(Path& path, const Method& constructor) {
  const int count = static_cast<int>(constructor.parameters.size());
  Value* exception = path.peek(count - 1);
  Path thrower = path;
  thrower.drop(count);
  if (!exception->is(Op::kVirtual) || thrower.frame().stack.empty() ||
      thrower.peek() != exception || !is_quiet(constructor) ||
      !has_quiet_overrides(path.unit(), *path.stamp(exception).bound)) {
    throw dead_end_for_throw(path);
  }
  // A factory returns it first.
  auto& frames = thrower.state.frames;
  for (frames.back().pc++; frames.size() > 1; frames.back().pc++) {
    const Instruction& next = frames.back().instruction();
    if (next.op != Bytecode::kReturn || next.kind != Kind::kRef) break;
    frames.pop_back();
  }
  if (frames.back().instruction().op != Bytecode::kThrow) throw dead_end_for_throw(path);
  thrower.push(exception);
  throw_top_of_stack(thrower);
}

}  // namespace sunda::frontend
