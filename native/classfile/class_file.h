// The structure of a class file (JVMS 4). Nothing here trusts its input: every read is checked, and
// whatever is malformed throws ClassFormatError. Results are views into the caller's bytes.
#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace sunda {

using Bytes = std::span<const uint8_t>;

class ClassFormatError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads big-endian numbers in sequence.
class ByteReader {
 public:
  explicit ByteReader(Bytes bytes) : bytes_(bytes) {}

  Bytes take(size_t count);
  uint8_t u1() { return take(1)[0]; }
  uint16_t u2() { return static_cast<uint16_t>(number(2)); }
  uint32_t u4() { return static_cast<uint32_t>(number(4)); }
  uint64_t u8() { return number(8); }

  size_t offset() const { return offset_; }
  bool at_end() const { return offset_ == bytes_.size(); }

 private:
  uint64_t number(size_t size);

  Bytes bytes_;
  size_t offset_ = 0;
};

enum class ConstantTag : uint8_t {
  kUnusable = 0,  ///< Entry 0, and the one after a long or double.
  kUtf8 = 1,
  kInteger = 3,
  kFloat = 4,
  kLong = 5,
  kDouble = 6,
  kClass = 7,
  kString = 8,
  kField = 9,
  kMethod = 10,
  kInterfaceMethod = 11,
  kNameAndType = 12,
  kMethodHandle = 15,
  kMethodType = 16,
  kDynamic = 17,
  kInvokeDynamic = 18,
  kModule = 19,
  kPackage = 20,
};

struct MemberRef {
  int class_index = 0;
  std::string_view class_name, name, descriptor;
};

struct HandleRef {
  static constexpr int kGetField = 1, kInvokeVirtual = 5, kInvokeStatic = 6;

  int reference_kind = 0;
  int member_index = 0;
};

struct DynamicRef {
  int bootstrap = 0;  ///< Indexes `ClassFile::bootstraps`.
  std::string_view name, descriptor;
};

/// Each accessor checks the index and the tag. Text is modified UTF-8.
class ConstantPool {
 public:
  ConstantPool() = default;
  /// `count` is the file's constant_pool_count, which is one more than the last index.
  ConstantPool(ByteReader& reader, int count);

  int count() const { return static_cast<int>(entries_.size()); }
  ConstantTag tag(int index) const;
  std::string_view utf8(int index) const;
  std::string_view class_name(int index) const;
  std::string_view string(int index) const;
  std::string_view method_type(int index) const;
  /// An integer, float, long or double, as `Instruction::bits`.
  int64_t number(int index) const;
  /// A field, method or interface method.
  MemberRef member(int index) const;
  HandleRef handle(int index) const;
  /// A dynamic constant or call site.
  DynamicRef dynamic(int index) const;

 private:
  struct Entry {
    ConstantTag tag = ConstantTag::kUnusable;
    Bytes payload;
  };

  ByteReader open(int index, std::initializer_list<ConstantTag> expected) const;

  std::vector<Entry> entries_;
};

/// A Code attribute. Positions are byte offsets into `bytecode`.
struct RawCode {
  struct Catch {
    int begin = 0, end = 0, target = 0, catch_type = 0;
  };
  struct Line {
    int begin = 0, line = 0;
  };

  int max_locals = 0;
  Bytes bytecode;
  size_t file_offset = 0;  ///< Of `bytecode`'s first byte.
  std::vector<Catch> catches;
  std::vector<Line> lines;
};

struct RawMember {
  uint16_t flags = 0;
  std::string_view name, descriptor;
  std::optional<RawCode> code;
};

struct Bootstrap {
  int handle = 0;              ///< A pool index,
  std::vector<int> arguments;  ///< as each of these is.
};

struct ClassFile {
  /// Where the file holds constant_pool_count, in two bytes.
  static constexpr size_t kPoolCountOffset = 8;

  ConstantPool pool;
  size_t pool_end = 0;  ///< The offset of the first byte after the constant pool.
  uint16_t flags = 0;
  std::string_view name;
  std::vector<RawMember> fields, methods;
  std::vector<Bootstrap> bootstraps;

  /// Null if absent.
  const RawMember* find_method(std::string_view method_name, std::string_view descriptor) const;
  const Bootstrap& bootstrap(const DynamicRef& site) const;
};

ClassFile parse_class_file(Bytes bytes);

/// The size in bytes of the instruction at `offset`, all of which lies within `bytecode`.
size_t instruction_length(Bytes bytecode, size_t offset);

}  // namespace sunda
