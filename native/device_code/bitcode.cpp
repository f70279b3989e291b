#include "device_code/bitcode.h"

asm(R"(
  .pushsection .rodata.sunda_bitcode, "a"
  .balign 16
sunda_bitcode_begin:
  .incbin ")" SUNDA_BITCODE_FILE R"("
sunda_bitcode_end:
  .popsection
)");

extern "C" [[gnu::visibility("hidden")]] const char sunda_bitcode_begin[], sunda_bitcode_end[];

namespace sunda {

std::string_view device_bitcode() { return {&sunda_bitcode_begin[0], &sunda_bitcode_end[0]}; }

}  // namespace sunda
