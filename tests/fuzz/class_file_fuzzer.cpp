// Parses, decodes and links arbitrary bytes as a class. `run-class-files` builds and runs it.
#include <cstdlib>

#include "classfile/class_pool.h"
#include "classfile/descriptor.h"

namespace sunda {
namespace {

/// The only class there is: every name means it, so that linking gets as far as it can.
class OnlyClass final : public LoadedClass {
 public:
  explicit OnlyClass(Bytes bytes) : file_(parse_class_file(bytes)) {
    name = file_.name;
    for (const RawMember& field : file_.fields) {
      fields.push_back({this,
                        std::string(field.name),
                        std::string(field.descriptor),
                        kind_of(field.descriptor),
                        {field.flags}});
    }
  }

  bool is_initialized() const override { return true; }
  Object mirror() const override { return &object_; }
  int64_t offset_of(const Field& /*field*/) const override { return 0; }
  const Class& load(std::string_view /*class_name*/) const override { return *this; }
  bool has_same_loader(const Class& /*other*/) const override { return true; }
  bool is_exported_to(const Class& /*user*/) const override { return true; }
  void require_linked() const override {}
  const Class& nest_host() const override { return *this; }
  std::string simple_name() const override { return name; }
  Object intern(std::string_view /*text*/) const override { return &object_; }
  Lambda link_lambda(const ClassPool& /*pool*/, int /*index*/) const override { return {this}; }

 private:
  void try_initialize() const override {}

  std::vector<MethodInfo> read_methods() const override {
    std::vector<MethodInfo> methods;
    methods.reserve(file_.methods.size());
    for (const RawMember& method : file_.methods) {
      methods.push_back({std::string(method.name), std::string(method.descriptor), {method.flags}});
    }
    return methods;
  }

  std::unique_ptr<ClassCode> read_code() const override {
    return std::make_unique<ClassCode>(ClassCode{.file = file_});
  }

  ClassFile file_;
  mutable char object_ = 0;
};

void check_target(const Code& code, int pc) {
  if (pc < 0 || pc >= std::ssize(code.instructions)) std::abort();
}

void link(const Method& method, const Instruction& instruction) {
  using enum Bytecode;
  const Code& code = *method.code();
  const Pool& pool = method.pool();
  const Bytecode op = instruction.op;
  const int operand = instruction.operand;
  if (op >= kIf && op <= kGoto) check_target(code, operand);
  if (op == kSwitch) check_target(code, code.switches.at(operand).otherwise);
  if (op >= kGetStatic && op <= kPutField) pool.field(operand);
  if (op >= kInvokeVirtual && op <= kInvokeStatic) pool.method(operand);
  if (op == kInvokeDynamic) pool.expand_dynamic(operand);
  if (op == kNew || op == kCheckCast || op == kInstanceOf) pool.klass(operand);
  if (op == kNewArray) pool.array_class(instruction);
  if (op == kLdc) pool.constant(operand);
}

void read(Bytes bytes) {
  const OnlyClass klass(bytes);
  for (const Method* method : klass.methods()) {
    if (method->code() == nullptr) continue;
    for (const Instruction& instruction : method->code()->instructions) link(*method, instruction);
    for (const Handler& handler : method->code()->handlers)
      check_target(*method->code(), handler.target);
  }
}

}  // namespace
}  // namespace sunda

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    sunda::read({data, size});
  } catch (const sunda::ClassFormatError&) {
    return 0;
  }
  return 0;
}
