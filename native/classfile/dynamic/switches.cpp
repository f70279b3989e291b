// typeSwitch and enumSwitch take a target and the label to restart from. They return the first
// label from there that matches, the number of labels if none does, or -1 for null.
#include <algorithm>

#include "classfile/dynamic/assembler.h"
#include "classfile/dynamic/expansion.h"

namespace sunda {
namespace {

using enum Bytecode;
using Label = Assembler::Label;

constexpr size_t kTarget = 0, kRestart = 1;

class SwitchExpander {
 public:
  SwitchExpander(const DynamicSite& site, std::string_view target_type)
      : site_(site),
        target_type_(target_type),
        code_(site.pool.owner(), "<switch>", site.descriptor) {}

  std::unique_ptr<Method> run() {
    const Label not_null = code_.new_label();
    code_.load_parameter(kTarget);
    code_.branch(kIf, Kind::kRef, Condition::kNe, not_null);
    code_.return_int(-1);
    code_.bind(not_null);
    int32_t number = 0;
    for (const int label : site_.arguments) {
      const Label next = code_.new_label();
      code_.load_parameter(kRestart);
      code_.push_int(number);
      code_.branch(kIfCompare, Kind::kInt, Condition::kGt, next);
      if (!match(label, number, next)) return nullptr;
      code_.bind(next);
      ++number;
    }
    code_.return_int(number);
    return code_.finish();
  }

 private:
  const Class& load(std::string_view name) const { return site_.pool.owner().load(name); }

  /// Emits code that returns `number` or goes on to `next`. False for an unknown kind of label.
  bool match(int label, int32_t number, Label next) {
    const ConstantPool& constants = site_.constants();
    switch (constants.tag(label)) {
      case ConstantTag::kClass: require_instance(site_.pool.link_class(label), next); break;
      case ConstantTag::kString:
        if (site_.bootstrap.name == "enumSwitch") {
          return match_enum(load(class_name_of(target_type_)), constants.string(label), number,
                            next);
        }
        code_.push_string(constants.string(label));
        code_.load_parameter(kTarget);
        code_.call("java/lang/String", "equals", "(Ljava/lang/Object;)Z");
        code_.branch(kIf, Kind::kInt, Condition::kEq, next);
        break;
      case ConstantTag::kInteger: {
        const Label not_a_number = code_.new_label();
        require_value("java/lang/Number", "intValue", "()I", label, not_a_number);
        code_.return_int(number);
        code_.bind(not_a_number);
        require_value("java/lang/Character", "charValue", "()C", label, next);
        break;
      }
      case ConstantTag::kDynamic: return match_described_enum(label, number, next);
      default: return false;
    }
    code_.return_int(number);
    return true;
  }

  void require_instance(const Class& klass, Label otherwise) {
    code_.load_parameter(kTarget);
    code_.test_class(kInstanceOf, klass);
    code_.branch(kIf, Kind::kInt, Condition::kEq, otherwise);
  }

  void require_value(std::string_view box, std::string_view getter, std::string_view descriptor,
                     int label, Label otherwise) {
    require_instance(load(box), otherwise);
    code_.load_parameter(kTarget);
    code_.test_class(kCheckCast, load(box));
    code_.call(box, getter, descriptor);
    code_.push_int(static_cast<int32_t>(site_.constants().number(label)));
    code_.branch(kIfCompare, Kind::kInt, Condition::kNe, otherwise);
  }

  bool match_enum(const Class& type, std::string_view name, int32_t number, Label next) {
    const Field* constant = type.find_field(name);
    if (constant == nullptr || !constant->flags.is_enum()) return false;
    require_instance(type, next);  // So that reading the constant initialises nothing.
    code_.load_parameter(kTarget);
    code_.get(*constant);
    code_.branch(kIfCompare, Kind::kRef, Condition::kNe, next);
    code_.return_int(number);
    return true;
  }

  /// Whether a dynamic constant is the result of the static method `of` in `factory`.
  static bool is_made_by(const DynamicSite& constant, std::string_view factory) {
    if (!constant.has_bootstrap("java/lang/invoke/ConstantBootstraps", "invoke")) return false;
    const ConstantPool& constants = constant.constants();
    const MemberRef method = constants.member(constants.handle(constant.argument(0)).member_index);
    return method.class_name == factory && method.name == "of";
  }

  /// A label of the form `EnumDesc.of(ClassDesc.of("p.E"), "NAME")`.
  bool match_described_enum(int label, int32_t number, Label next) {
    const DynamicSite constant(site_.pool, label);
    if (!is_made_by(constant, "java/lang/Enum$EnumDesc")) return false;
    const DynamicSite type(site_.pool, constant.argument(1));
    if (!is_made_by(type, "java/lang/constant/ClassDesc") || type.arguments.size() != 2)
      return false;
    std::string class_name(site_.constants().string(type.argument(1)));
    std::ranges::replace(class_name, '.', '/');
    return match_enum(load(class_name), site_.constants().string(constant.argument(2)), number,
                      next);
  }

  const DynamicSite& site_;
  std::string_view target_type_;
  Assembler code_;
};

}  // namespace

std::unique_ptr<Method> expand_switch(const DynamicSite& site) {
  if (site.bootstrap.name != "typeSwitch" && site.bootstrap.name != "enumSwitch") return nullptr;
  const Signature signature = parse_signature(site.descriptor);
  if (signature.parameters.size() != 2 || kind_of(signature.parameters[kTarget]) != Kind::kRef) {
    return nullptr;
  }
  return SwitchExpander(site, signature.parameters[kTarget]).run();
}

}  // namespace sunda
