#include <algorithm>

#include "classfile/dynamic/assembler.h"
#include "classfile/dynamic/expansion.h"
#include "classfile/initialization.h"

namespace sunda {
namespace {

/// Making the lambda's class initialises those of its interfaces that have default methods.
bool links_invisibly(const DynamicSite& site, const Signature& signature) {
  const auto is_quiet_marker = [&](int argument) {
    return site.constants().tag(argument) != ConstantTag::kClass ||
           implements_invisibly(site.pool.link_class(argument));
  };
  return implements_invisibly(site.pool.owner().load(class_name_of(signature.result))) &&
         std::ranges::all_of(site.arguments, is_quiet_marker);
}

}  // namespace

std::unique_ptr<Method> expand_lambda(const DynamicSite& site) {
  const Signature signature = parse_signature(site.descriptor);
  if (!links_invisibly(site, signature)) return nullptr;
  const LoadedClass::Lambda lambda = site.pool.owner().link_lambda(site.pool, site.index);
  Assembler code(site.pool.owner(), "<lambda>", site.descriptor);
  if (lambda.instance != nullptr) {
    code.push_object(lambda.instance);
  } else {
    const auto& methods = as_loaded(*lambda.klass).methods();
    const auto constructor = std::ranges::find(methods, "<init>", &Method::name);
    if (constructor == methods.end()) return nullptr;
    code.allocate(*lambda.klass);
    for (size_t i = 0; i < signature.parameters.size(); ++i) code.load_parameter(i);
    code.call(**constructor);
  }
  code.return_result();
  return code.finish();
}

}  // namespace sunda
