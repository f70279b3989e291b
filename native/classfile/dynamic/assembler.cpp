#include "classfile/dynamic/assembler.h"

#include "classfile/class_file.h"
#include "classfile/descriptor.h"
#include "classfile/linking_pool.h"

namespace sunda {
namespace {

constexpr Flags kPrivateStatic{0x000a};

class ResolvedPool final : public LinkingPool {
 public:
  int add(const void* symbol) {
    symbols_.push_back(symbol);
    return static_cast<int>(symbols_.size()) - 1;
  }

  const Class& link_class(int entry) const override { return at<Class>(entry); }
  const Class& link_array_class(const Instruction& new_array) const override {
    return at<Class>(new_array.operand);
  }
  const Field& link_field(int entry) const override { return at<Field>(entry); }
  const Method& link_method(int entry) const override {
    const auto& method = at<Method>(entry);
    return as_loaded(*method.owner).latest(method);
  }
  const Method* expand_dynamic(int /*entry*/) const override { return nullptr; }
  Object constant(int entry) const override { return const_cast<Object>(symbols_.at(entry)); }

 private:
  template <class Symbol>
  const Symbol& at(int entry) const {
    return *static_cast<const Symbol*>(symbols_.at(entry));
  }

  std::vector<const void*> symbols_ = {nullptr};  // As in a class file, there is no entry 0.
};

int slots_before(const Method& method, size_t parameter) {
  int slots = 0;
  for (size_t i = 0; i < parameter; ++i) slots += slots_of(method.parameters[i]);
  return slots;
}

}  // namespace

class Assembler::Product final : public Method {
 public:
  const Code* code() const override { return &body; }
  const Pool& pool() const override { return symbols; }

  Code body;
  ResolvedPool symbols;
};

Assembler::Assembler(const LoadedClass& owner, std::string_view name, std::string_view descriptor)
    : owner_(owner), method_(std::make_unique<Product>()) {
  method_->owner = &owner;
  method_->name = name;
  method_->flags = kPrivateStatic;
  method_->is_hidden = true;
  set_descriptor(*method_, descriptor);
  method_->body.max_locals = slots_before(*method_, method_->parameters.size());
}

Assembler::~Assembler() = default;

void Assembler::emit(const Instruction& instruction) {
  method_->body.instructions.push_back(instruction);
}

void Assembler::emit_symbol(Bytecode op, Kind kind, const void* symbol) {
  emit({.op = op, .kind = kind, .operand = method_->symbols.add(symbol)});
}

void Assembler::load_parameter(size_t number) {
  if (number >= method_->parameters.size()) {
    throw ClassFormatError("a call site passes fewer arguments than its bootstrap method needs");
  }
  const Kind kind = stack_kind(method_->parameters[number]);
  emit({.op = Bytecode::kLoad, .kind = kind, .operand = slots_before(*method_, number)});
}

void Assembler::push_int(int32_t value) {
  emit({.op = Bytecode::kConst, .kind = Kind::kInt, .bits = value});
}

void Assembler::push_object(Object object) { emit_symbol(Bytecode::kLdc, Kind::kRef, object); }

void Assembler::push_string(std::string_view text) { push_object(owner_.intern(text)); }

void Assembler::allocate(const Class& klass) {
  emit_symbol(Bytecode::kNew, Kind::kRef, &klass);
  emit({.op = Bytecode::kShuffle, .operand = 1, .bits = 0x11});
}

void Assembler::test_class(Bytecode op, const Class& klass) {
  emit_symbol(op, op == Bytecode::kCheckCast ? Kind::kRef : Kind::kInt, &klass);
}

void Assembler::get(const Field& field) {
  emit_symbol(field.flags.is_static() ? Bytecode::kGetStatic : Bytecode::kGetField, field.kind,
              &field);
}

void Assembler::call(const Method& method) {
  Bytecode op = method.flags.is_static() ? Bytecode::kInvokeStatic : Bytecode::kInvokeVirtual;
  if (method.name == "<init>") op = Bytecode::kInvokeSpecial;
  emit_symbol(op, method.result, &method);
}

void Assembler::call(std::string_view class_name, std::string_view name,
                     std::string_view descriptor) {
  call(resolve_method(owner_.load(class_name), name, descriptor));
}

void Assembler::return_result() { emit({Bytecode::kReturn, stack_kind(method_->result)}); }

void Assembler::return_int(int32_t value) {
  push_int(value);
  return_result();
}

Assembler::Label Assembler::new_label() {
  label_pcs_.push_back(0);
  return static_cast<Label>(label_pcs_.size()) - 1;
}

void Assembler::bind(Label label) {
  label_pcs_[label] = static_cast<int>(method_->body.instructions.size());
}

void Assembler::branch(Bytecode op, Kind kind, Condition condition, Label target) {
  emit({op, kind, condition, target});
}

std::unique_ptr<Method> Assembler::finish() {
  for (Instruction& instruction : method_->body.instructions) {
    if (instruction.op == Bytecode::kIf || instruction.op == Bytecode::kIfCompare) {
      instruction.operand = label_pcs_[instruction.operand];
    }
  }
  return std::move(method_);
}

}  // namespace sunda
