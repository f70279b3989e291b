#pragma once
#include <memory>
#include <string_view>
#include <vector>

#include "classfile/loaded_class.h"
#include "classfile/model.h"

namespace sunda {

/// Builds a hidden static method of `owner` whose symbols are already resolved, with no access
/// checks. Names are looked up through `owner`, and throw LinkageError.
class Assembler {
 public:
  using Label = int;

  Assembler(const LoadedClass& owner, std::string_view name, std::string_view descriptor);
  Assembler(const Assembler&) = delete;
  Assembler& operator=(const Assembler&) = delete;
  ~Assembler();

  const LoadedClass& owner() const { return owner_; }

  void emit(const Instruction& instruction);
  void load_parameter(size_t number);
  void push_int(int32_t value);
  void push_object(Object object);
  void push_string(std::string_view text);
  /// Leaves two references to the new object: one for its constructor.
  void allocate(const Class& klass);
  /// A kCheckCast or kInstanceOf.
  void test_class(Bytecode op, const Class& klass);
  void get(const Field& field);
  /// A static, constructor or virtual call, as the method needs.
  void call(const Method& method);
  void call(std::string_view class_name, std::string_view name, std::string_view descriptor);
  void return_result();
  void return_int(int32_t value);

  Label new_label();
  void bind(Label label);
  /// A kIf or kIfCompare.
  void branch(Bytecode op, Kind kind, Condition condition, Label target);

  std::unique_ptr<Method> finish();

 private:
  class Product;

  void emit_symbol(Bytecode op, Kind kind, const void* symbol);

  const LoadedClass& owner_;
  std::unique_ptr<Product> method_;
  std::vector<int> label_pcs_;
};

}  // namespace sunda
