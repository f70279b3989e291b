#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "classfile/dynamic/expansion.h"
#include "classfile/dynamic/text_builder.h"

namespace sunda {
namespace {

using enum Bytecode;
using Components = std::vector<const Field*>;

constexpr std::string_view kObjects = "java/util/Objects";
constexpr size_t kRecordArgument = 0, kNamesArgument = 1, kFirstGetter = 2;

/// Pops two values, and jumps if they differ.
void compare(Assembler& code, Kind kind, Assembler::Label different) {
  if (kind == Kind::kRef) {
    code.call(kObjects, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z");
    code.branch(kIf, Kind::kInt, Condition::kEq, different);
  } else if (stack_kind(kind) == Kind::kInt) {
    code.branch(kIfCompare, Kind::kInt, Condition::kNe, different);
  } else {
    code.call(box_name_of(kind), "compare", fmt::format("({0}{0})I", descriptor_of(kind)));
    code.branch(kIf, Kind::kInt, Condition::kNe, different);
  }
}

void emit_equals(Assembler& code, const Class& record, const Components& components) {
  const Assembler::Label equal = code.new_label(), different = code.new_label();
  code.load_parameter(0);
  code.load_parameter(1);
  code.branch(kIfCompare, Kind::kRef, Condition::kEq, equal);
  code.load_parameter(1);
  code.test_class(kInstanceOf, record);
  code.branch(kIf, Kind::kInt, Condition::kEq, different);
  for (const Field* component : std::views::reverse(components)) {  // The JDK's order.
    code.load_parameter(0);
    code.get(*component);
    code.load_parameter(1);
    code.test_class(kCheckCast, record);
    code.get(*component);
    compare(code, component->kind, different);
  }
  code.bind(equal);
  code.return_int(1);
  code.bind(different);
  code.return_int(0);
}

void emit_hash_code(Assembler& code, const Components& components) {
  code.push_int(0);
  for (const Field* component : components) {
    const Kind kind = component->kind;
    code.push_int(31);
    code.emit({kMul, Kind::kInt});
    code.load_parameter(0);
    code.get(*component);
    code.call(kind == Kind::kRef ? kObjects : box_name_of(kind), "hashCode",
              fmt::format("({})I", descriptor_of(kind)));
    code.emit({kAdd, Kind::kInt});
  }
  code.return_result();
}

void emit_to_string(Assembler& code, const Class& record, const Components& components,
                    std::string_view names) {
  TextBuilder text;
  text.add_literal(as_loaded(record).simple_name() + "[");
  std::string_view separator;
  for (const Field* component : components) {
    const std::string_view name = names.substr(0, names.find(';'));
    names.remove_prefix(std::min(names.size(), name.size() + 1));
    text.add_literal(fmt::format("{}{}=", separator, name));
    text.add_value(component->descriptor, [&code, component] {
      code.load_parameter(0);
      code.get(*component);
    });
    separator = ", ";
  }
  text.add_literal("]");
  text.emit(code);
  code.return_result();
}

}  // namespace

std::unique_ptr<Method> expand_record_method(const DynamicSite& site) {
  const Class& record = site.pool.link_class(site.argument(kRecordArgument));
  const std::string_view names = site.constants().string(site.argument(kNamesArgument));
  Components components;
  for (const int getter : site.arguments.subspan(kFirstGetter)) {
    const HandleRef handle = site.constants().handle(getter);
    if (handle.reference_kind != HandleRef::kGetField) return nullptr;
    const MemberRef member = site.constants().member(handle.member_index);
    components.push_back(&resolve_field(record, member.name, member.descriptor));
  }
  Assembler code(site.pool.owner(), fmt::format("<{}>", site.name), site.descriptor);
  if (site.name == "equals") {
    emit_equals(code, record, components);
  } else if (site.name == "hashCode") {
    emit_hash_code(code, components);
  } else if (site.name == "toString") {
    emit_to_string(code, record, components, names);
  } else {
    return nullptr;
  }
  return code.finish();
}

}  // namespace sunda
