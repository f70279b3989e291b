#include "classfile/class_pool.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "classfile/decoder.h"
#include "classfile/descriptor.h"
#include "classfile/dynamic/expansion.h"

namespace sunda {
namespace {

template <class T, class Resolve>
const T& cached(std::atomic<const void*>& cache, Resolve resolve) {
  if (cache == nullptr) cache = &resolve();
  return *static_cast<const T*>(cache.load());
}

class PolymorphicCall final : public Method {
 public:
  PolymorphicCall(const Method& declared, std::string_view call_descriptor) : declared_(declared) {
    owner = declared.owner;
    name = declared.name;
    flags = declared.flags;
    set_descriptor(*this, call_descriptor);
    is_polymorphic = true;
  }

  const Code* code() const override { return nullptr; }
  const Pool& pool() const override { return declared_.pool(); }

 private:
  const Method& declared_;
};

}  // namespace

ClassPool::ClassPool(const LoadedClass& owner, std::unique_ptr<ClassCode> code)
    : owner_(owner), code_(std::move(code)), slots_(file().pool.count()) {}

ClassPool::Slot& ClassPool::slot(int index) const {
  file().pool.tag(index);  // Checks the index.
  return slots_[index];
}

const Class& ClassPool::link_class(int entry) const {
  const std::string_view name = file().pool.class_name(entry);
  return cached<Class>(slot(entry).resolved, [&]() -> const Class& {
    // No loader can find a hidden class, so this is more than a short cut.
    const Class& klass = name == file().name ? owner_ : owner_.load(name);
    check_access(owner_, klass);
    return klass;
  });
}

const Class& ClassPool::link_array_class(const Instruction& new_array) const {
  if (new_array.kind == Kind::kVoid) return link_class(new_array.operand);
  const bool of_references = new_array.kind == Kind::kRef;
  auto& cache = of_references ? slot(new_array.operand).array_class
                              : primitive_arrays_.at(static_cast<size_t>(new_array.kind));
  return cached<Class>(cache, [&]() -> const Class& {
    if (!of_references) return owner_.load(fmt::format("[{}", descriptor_of(new_array.kind)));
    return owner_.load("[" + descriptor_of_class(link_class(new_array.operand).name));
  });
}

const Class& ClassPool::named_class(int member_index) const {
  const Class& named = link_class(file().pool.member(member_index).class_index);
  as_loaded(named).require_linked();
  return named;
}

const Field& ClassPool::link_field(int entry) const {
  const int index = index_of_entry(entry);
  const auto& field = cached<Field>(slot(index).resolved, [&]() -> const Field& {
    const MemberRef member = file().pool.member(index);
    const Field& found = resolve_field(named_class(index), member.name, member.descriptor);
    check_access(owner_, named_class(index), found);
    return found;
  });
  const auto fail = [&](const char* java_class, const char* problem) {
    throw LinkageError(java_class, fmt::format("{} field {}.{}", problem,
                                               java_name_of(field.owner->name), field.name));
  };
  const Bytecode op = op_of_entry(entry);
  const bool wants_static = op == Bytecode::kGetStatic || op == Bytecode::kPutStatic;
  if (field.flags.is_static() != wants_static) {
    fail(kIncompatibleChange, wants_static ? "Expected static" : "Expected non-static");
  }
  const bool writes = op == Bytecode::kPutStatic || op == Bytecode::kPutField;
  if (writes && field.flags.is_final() && field.owner != &owner_) {
    fail(kIllegalAccess, "Update to another class's final");
  }
  return field;
}

const Method& ClassPool::resolve_method_at(int index) const {
  const MemberRef member = file().pool.member(index);
  const Class& named = named_class(index);
  if (named.flags.is_interface() != (file().pool.tag(index) == ConstantTag::kInterfaceMethod)) {
    throw LinkageError(
        kIncompatibleChange,
        fmt::format("{} has changed between class and interface", java_name_of(named.name)));
  }
  const Method& found = resolve_method(named, member.name, member.descriptor);
  check_access(owner_, named, found);
  if (!is_signature_polymorphic(found)) return found;
  return *slot(index).synthetic.get(
      [&] { return std::make_unique<PolymorphicCall>(found, member.descriptor); });
}

const Method& ClassPool::link_method(int entry) const {
  const int index = index_of_entry(entry);
  const auto& resolved = cached<Method>(
      slot(index).resolved, [&]() -> const Method& { return resolve_method_at(index); });
  const Method& method = as_loaded(*resolved.owner).latest(resolved);
  const Bytecode op = op_of_entry(entry);
  if (method.flags.is_static() != (op == Bytecode::kInvokeStatic)) {
    throw LinkageError(
        kIncompatibleChange,
        fmt::format("Expected {} method {}", method.flags.is_static() ? "instance" : "static",
                    quoted_name(*method.owner, method.name, method.descriptor)));
  }
  return op == Bytecode::kInvokeSpecial ? select_special(owner_, named_class(index), method)
                                        : method;
}

bool ClassPool::looks_at_caller(int entry) const {
  const MemberRef member = file().pool.member(index_of_entry(entry));
  const std::string call = fmt::format("{}.{}", member.class_name, member.name);
  if (call.starts_with("java/lang/reflect/Field.") ||
      call.starts_with("java/lang/reflect/Method.")) {
    return member.descriptor.starts_with("(Ljava/lang/Object;");  // Only those with a target.
  }
  constexpr std::array<std::string_view, 6> kCalls = {"java/lang/Class.newInstance",
                                                      "java/lang/StackWalker.",
                                                      "java/lang/Thread.dumpStack",
                                                      "java/lang/Thread.getStackTrace",
                                                      "java/lang/invoke/MethodHandles.lookup",
                                                      "java/lang/reflect/Constructor.newInstance"};
  return call.ends_with("FieldUpdater.newUpdater") ||
         std::ranges::any_of(kCalls,
                             [&](std::string_view start) { return call.starts_with(start); });
}

const Method* ClassPool::expand_dynamic(int entry) const {
  return null_if_unlinkable(
      [&] { return slot(entry).synthetic.get([&] { return expand_call_site(*this, entry); }); });
}

Object ClassPool::link_string(int entry) const {
  std::atomic<Object>& string = slot(entry).string;
  if (string == nullptr) string = owner_.intern(file().pool.string(entry));
  return string;
}

Object ClassPool::constant(int entry) const {
  return null_if_unlinkable([&]() -> Object {
    const ConstantTag tag = file().pool.tag(entry);
    if (tag == ConstantTag::kClass) return link_class(entry).mirror();
    return tag == ConstantTag::kString ? link_string(entry) : nullptr;
  });
}

}  // namespace sunda
