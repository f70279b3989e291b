#include "classfile/class_file.h"

#include <algorithm>
#include <string>

namespace sunda {
namespace {

using enum ConstantTag;

size_t payload_size(ConstantTag tag, ByteReader& reader) {
  switch (tag) {
    case kUtf8: return reader.u2();
    case kClass:
    case kString:
    case kMethodType:
    case kModule:
    case kPackage: return 2;
    case kMethodHandle: return 3;
    case kInteger:
    case kFloat:
    case kField:
    case kMethod:
    case kInterfaceMethod:
    case kNameAndType:
    case kDynamic:
    case kInvokeDynamic: return 4;
    case kLong:
    case kDouble: return 8;
    default: throw ClassFormatError("unknown constant tag " + std::to_string(int{uint8_t(tag)}));
  }
}

/// Calls `visit(name, contents)` for each attribute of the table at `reader`.
template <class Visit>
void read_attributes(ByteReader& reader, const ConstantPool& pool, Visit visit) {
  for (int left = reader.u2(); left > 0; --left) {
    const std::string_view name = pool.utf8(reader.u2());
    visit(name, ByteReader(reader.take(reader.u4())));
  }
}

RawCode read_code(ByteReader reader, const ConstantPool& pool, Bytes file) {
  RawCode code;
  reader.u2();  // max_stack
  code.max_locals = reader.u2();
  code.bytecode = reader.take(reader.u4());
  code.file_offset = code.bytecode.data() - file.data();
  for (int left = reader.u2(); left > 0; --left) {
    code.catches.push_back({reader.u2(), reader.u2(), reader.u2(), reader.u2()});
  }
  read_attributes(reader, pool, [&](std::string_view name, ByteReader table) {
    if (name != "LineNumberTable") return;
    for (int left = table.u2(); left > 0; --left) code.lines.push_back({table.u2(), table.u2()});
  });
  return code;
}

std::vector<RawMember> read_members(ByteReader& reader, const ConstantPool& pool, Bytes file) {
  std::vector<RawMember> members;
  for (int left = reader.u2(); left > 0; --left) {
    RawMember member{reader.u2(), pool.utf8(reader.u2()), pool.utf8(reader.u2()), std::nullopt};
    read_attributes(reader, pool, [&](std::string_view name, ByteReader contents) {
      if (name == "Code") member.code = read_code(contents, pool, file);
    });
    members.push_back(std::move(member));
  }
  return members;
}

std::vector<Bootstrap> read_bootstraps(ByteReader reader) {
  std::vector<Bootstrap> bootstraps;
  for (int left = reader.u2(); left > 0; --left) {
    Bootstrap& bootstrap = bootstraps.emplace_back();
    bootstrap.handle = reader.u2();
    for (int count = reader.u2(); count > 0; --count) bootstrap.arguments.push_back(reader.u2());
  }
  return bootstraps;
}

/// Skips what follows the opcode of a tableswitch or lookupswitch.
void skip_switch(ByteReader& reader, bool is_table) {
  reader.take(-reader.offset() % 4);
  reader.u4();  // The default target.
  const int64_t first = static_cast<int32_t>(reader.u4());
  const int64_t words = is_table ? static_cast<int32_t>(reader.u4()) - first + 1 : 2 * first;
  if (words < 0) throw ClassFormatError("a switch has a negative size");
  reader.take(4 * words);
}

}  // namespace

Bytes ByteReader::take(size_t count) {
  if (count > bytes_.size() - offset_) throw ClassFormatError("the class file is truncated");
  offset_ += count;
  return bytes_.subspan(offset_ - count, count);
}

uint64_t ByteReader::number(size_t size) {
  uint64_t value = 0;
  for (const uint8_t byte : take(size)) value = value << 8 | byte;
  return value;
}

ConstantPool::ConstantPool(ByteReader& reader, int count) : entries_(count) {
  for (int index = 1; index < count; ++index) {
    const auto entry_tag = static_cast<ConstantTag>(reader.u1());
    entries_[index] = {entry_tag, reader.take(payload_size(entry_tag, reader))};
    if (entry_tag == kLong || entry_tag == kDouble) ++index;
  }
}

ConstantTag ConstantPool::tag(int index) const {
  if (index < 0 || index >= count()) {
    throw ClassFormatError("there is no constant " + std::to_string(index));
  }
  return entries_[index].tag;
}

ByteReader ConstantPool::open(int index, std::initializer_list<ConstantTag> expected) const {
  if (std::ranges::find(expected, tag(index)) == expected.end()) {
    throw ClassFormatError("constant " + std::to_string(index) + " has the wrong tag");
  }
  return ByteReader(entries_[index].payload);
}

std::string_view ConstantPool::utf8(int index) const {
  ByteReader reader = open(index, {kUtf8});
  const Bytes text = reader.take(entries_[index].payload.size());
  return {reinterpret_cast<const char*>(text.data()), text.size()};
}

std::string_view ConstantPool::class_name(int index) const {
  return utf8(open(index, {kClass}).u2());
}

std::string_view ConstantPool::string(int index) const { return utf8(open(index, {kString}).u2()); }

std::string_view ConstantPool::method_type(int index) const {
  return utf8(open(index, {kMethodType}).u2());
}

int64_t ConstantPool::number(int index) const {
  ByteReader reader = open(index, {kInteger, kFloat, kLong, kDouble});
  if (tag(index) == kInteger) return static_cast<int32_t>(reader.u4());
  return tag(index) == kFloat ? reader.u4() : static_cast<int64_t>(reader.u8());
}

MemberRef ConstantPool::member(int index) const {
  ByteReader reader = open(index, {kField, kMethod, kInterfaceMethod});
  const int owner = reader.u2();
  ByteReader signature = open(reader.u2(), {kNameAndType});
  return {owner, class_name(owner), utf8(signature.u2()), utf8(signature.u2())};
}

HandleRef ConstantPool::handle(int index) const {
  ByteReader reader = open(index, {kMethodHandle});
  return {reader.u1(), reader.u2()};
}

DynamicRef ConstantPool::dynamic(int index) const {
  ByteReader reader = open(index, {kDynamic, kInvokeDynamic});
  const int bootstrap = reader.u2();
  ByteReader signature = open(reader.u2(), {kNameAndType});
  return {bootstrap, utf8(signature.u2()), utf8(signature.u2())};
}

const RawMember* ClassFile::find_method(std::string_view method_name,
                                        std::string_view descriptor) const {
  const auto found = std::ranges::find_if(methods, [&](const RawMember& method) {
    return method.name == method_name && method.descriptor == descriptor;
  });
  return found == methods.end() ? nullptr : &*found;
}

const Bootstrap& ClassFile::bootstrap(const DynamicRef& site) const {
  if (static_cast<size_t>(site.bootstrap) >= bootstraps.size()) {
    throw ClassFormatError("there is no bootstrap method " + std::to_string(site.bootstrap));
  }
  return bootstraps[site.bootstrap];
}

ClassFile parse_class_file(Bytes bytes) {
  ByteReader reader(bytes);
  if (reader.u4() != 0xCAFEBABE) throw ClassFormatError("this is not a class file");
  reader.u4();  // The version.
  ClassFile file;
  file.pool = ConstantPool(reader, reader.u2());
  file.pool_end = reader.offset();
  file.flags = reader.u2();
  file.name = file.pool.class_name(reader.u2());
  reader.u2();                           // The superclass.
  reader.take(size_t{2} * reader.u2());  // The interfaces.
  file.fields = read_members(reader, file.pool, bytes);
  file.methods = read_members(reader, file.pool, bytes);
  read_attributes(reader, file.pool, [&](std::string_view name, ByteReader contents) {
    if (name == "BootstrapMethods") file.bootstraps = read_bootstraps(contents);
  });
  return file;
}

size_t instruction_length(Bytes bytecode, size_t offset) {
  constexpr uint8_t kIinc = 0x84, kTableSwitch = 0xaa, kLookupSwitch = 0xab, kWide = 0xc4;
  // The bytes of operands, sixteen opcodes to a row.
  constexpr std::string_view kOperandBytes =
      "0000000000000000"
      "1212211111000000"
      "0000000000000000"
      "0000001111100000"
      "0000000000000000"
      "0000000000000000"
      "0000000000000000"
      "0000000000000000"
      "0000200000000000"
      "0000000002222222"
      "2222222221000000"
      "0022222224421200"
      "2200032244";
  ByteReader reader(bytecode);
  reader.take(offset);
  const uint8_t opcode = reader.u1();
  if (opcode >= kOperandBytes.size()) {
    throw ClassFormatError("unknown opcode " + std::to_string(opcode));
  }
  if (opcode == kTableSwitch || opcode == kLookupSwitch) {
    skip_switch(reader, opcode == kTableSwitch);
  } else if (opcode == kWide) {
    reader.take(reader.u1() == kIinc ? 4 : 2);
  } else {
    reader.take(kOperandBytes[opcode] - '0');
  }
  return reader.offset() - offset;
}

}  // namespace sunda
