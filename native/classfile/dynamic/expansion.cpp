#include "classfile/dynamic/expansion.h"

namespace sunda {

DynamicSite::DynamicSite(const ClassPool& class_pool, int pool_index)
    : pool(class_pool), index(pool_index) {
  const DynamicRef site = constants().dynamic(index);
  const Bootstrap& entry = pool.file().bootstrap(site);
  name = site.name;
  descriptor = site.descriptor;
  bootstrap = constants().member(constants().handle(entry.handle).member_index);
  arguments = entry.arguments;
}

int DynamicSite::argument(size_t number) const {
  if (number >= arguments.size()) throw ClassFormatError("a bootstrap method lacks an argument");
  return arguments[number];
}

std::unique_ptr<Method> expand_call_site(const ClassPool& pool, int index) {
  const DynamicSite site(pool, index);
  const std::string_view family = site.bootstrap.class_name;
  if (family == "java/lang/invoke/LambdaMetafactory") return expand_lambda(site);
  if (family == "java/lang/invoke/StringConcatFactory") return expand_concatenation(site);
  if (family == "java/lang/runtime/ObjectMethods") return expand_record_method(site);
  if (family == "java/lang/runtime/SwitchBootstraps") return expand_switch(site);
  return nullptr;
}

}  // namespace sunda
