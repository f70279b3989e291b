#include "classfile/class_file.h"

#include <gtest/gtest.h>

#include "classfile/decoder.h"
#include "classfile/descriptor.h"
#include "support/class_writer.h"

namespace sunda::test {
namespace {

using Buffer = ClassWriter::Buffer;

constexpr uint8_t kReturn = 0xb1;

Code decode_bytes(const Buffer& bytecode) {
  const Buffer bytes = ClassWriter("A", 52).bytes("()V", bytecode);
  const ClassFile file = parse_class_file(bytes);
  return decode(file.methods.at(0).code.value(), file.pool);
}

TEST(ClassFile, GivesTheOffsetsThatPatchingNeeds) {
  const Buffer bytes = ClassWriter("p/A", 52).bytes("()V", {kReturn});
  const ClassFile file = parse_class_file(bytes);
  EXPECT_EQ(file.name, "p/A");
  EXPECT_EQ(bytes.at(ClassFile::kPoolCountOffset + 1), file.pool.count());
  EXPECT_EQ(bytes.at(file.pool_end + 1), file.flags);
  EXPECT_EQ(bytes.at(file.find_method("run", "()V")->code.value().file_offset), kReturn);
  EXPECT_EQ(file.find_method("run", "()I"), nullptr);
}

TEST(ClassFile, RejectsEveryTruncation) {
  const Buffer bytes = ClassWriter("A", 52).bytes("()V", {kReturn});
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(parse_class_file(Bytes(bytes).first(size)), ClassFormatError) << size;
  }
}

TEST(Decoder, FoldsWideFormsAndNumbersTargets) {
  // wide iinc 3, -300; wide lload 2; goto_w to the lload
  const Code code =
      decode_bytes({0xc4, 0x84, 0, 3, 0xfe, 0xd4, 0xc4, 0x16, 0, 2, 0xc8, 0xff, 0xff, 0xff, 0xfc});
  ASSERT_EQ(code.instructions.size(), 3);
  EXPECT_EQ(code.instructions[0].bits, -300);
  EXPECT_EQ(code.instructions[1].op, Bytecode::kLoad);
  EXPECT_EQ(code.instructions[1].kind, Kind::kLong);
  EXPECT_EQ(code.instructions[2].operand, 1);
}

TEST(Decoder, ShufflesAsTheSpecificationSays) {
  const std::vector<std::string> expected = {"abc",    "ab",     "abcdd",  "abdcd", "adbcd",
                                             "abcdcd", "acdbcd", "cdabcd", "abdc"};
  uint8_t opcode = 0x57;  // From pop to swap.
  for (const std::string& result : expected) {
    std::vector<char> stack = {'a', 'b', 'c', 'd'};
    shuffle(decode_bytes({opcode++, kReturn}).instructions[0], stack);
    EXPECT_EQ(std::string(stack.begin(), stack.end()), result);
  }
}

TEST(Decoder, RejectsMalformedCode) {
  const std::vector<Buffer> malformed = {
      {},
      {0x00},                       // Runs off the end.
      {0xff, kReturn},              // No such opcode.
      {0xa7, 0, 1},                 // Jumps into itself.
      {0x16, 3, kReturn},           // Half of the long is beyond the locals.
      {0x12, 200, kReturn},         // No such constant.
      {0xbb, 0, 1, kReturn},        // Makes an instance of a Utf8.
      {0xbc, 3, kReturn},           // No such array type.
      {0xc4, 0x00, 0, 0, kReturn},  // A wide nop.
      {0xaa, 0, 0, 0, 0, 0, 0, 0, 0x80, 0, 0, 0, 0x7f, 0xff, 0xff, 0xff},  // 2^32 cases.
  };
  for (const Buffer& bytecode : malformed) {
    EXPECT_THROW(decode_bytes(bytecode), ClassFormatError) << testing::PrintToString(bytecode);
  }
}

TEST(Descriptor, SplitsIntoTypes) {
  const Signature signature = parse_signature("(J[[Lp/A;Z)[D");
  EXPECT_EQ(signature.parameters, (std::vector<std::string_view>{"J", "[[Lp/A;", "Z"}));
  EXPECT_EQ(signature.result, "[D");
  for (const char* malformed :
       {"", "(", "()", "(V)V", "(L;)V", "(Lp/A)V", "()[V", "()II", "(Q)V"}) {
    EXPECT_THROW(parse_signature(malformed), ClassFormatError) << malformed;
  }
}

}  // namespace
}  // namespace sunda::test
