#include "classfile/dynamic/expansion.h"
#include "classfile/dynamic/text_builder.h"

namespace sunda {

std::unique_ptr<Method> expand_concatenation(const DynamicSite& site) {
  constexpr char kParameterMark = '\1', kConstantMark = '\2';
  const Signature signature = parse_signature(site.descriptor);
  const std::string recipe = site.bootstrap.name == "makeConcat"
                                 ? std::string(signature.parameters.size(), kParameterMark)
                                 : std::string(site.constants().string(site.argument(0)));
  Assembler code(site.pool.owner(), "<concatenation>", site.descriptor);
  TextBuilder text;
  size_t parameter = 0, constant = 1;
  for (const char& letter : recipe) {
    if (letter == kParameterMark) {
      if (parameter == signature.parameters.size()) return nullptr;
      text.add_value(signature.parameters[parameter],
                     [&code, parameter] { code.load_parameter(parameter); });
      ++parameter;
    } else if (letter == kConstantMark) {
      text.add_literal(site.constants().string(site.argument(constant++)));
    } else {
      text.add_literal({&letter, 1});
    }
  }
  if (parameter != signature.parameters.size()) return nullptr;
  text.emit(code);
  code.return_result();
  return code.finish();
}

}  // namespace sunda
