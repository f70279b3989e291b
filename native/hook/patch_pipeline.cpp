#include "hook/patch_pipeline.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace sunda {
namespace {

constexpr uint8_t kNop = 0, kGetField = 180, kInvokeVirtual = 182, kInvokeStatic = 184,
                  kInvokeInterface = 185;
constexpr size_t kInvokeStaticLength = 3;
constexpr std::string_view kHookClass = "java/util/stream/SundaHook";

/// The callee is a method, or a field that is read.
struct Redirection {
  std::string_view caller, callee;
};

constexpr std::array kRedirections = {
    Redirection{"evaluate", "evaluateParallel"},
    Redirection{"evaluate", "evaluateToNode"},
    Redirection{"evaluateToArrayNode", "opEvaluateParallel"},
    Redirection{"sourceSpliterator", "opEvaluateParallelLazy"},
    Redirection{"spliterator", "linkedOrConsumed"},
    Redirection{"wrapSpliterator", "depth"},
};

std::array<uint8_t, 2> big_endian(size_t value) {
  return {static_cast<uint8_t>(value >> 8), static_cast<uint8_t>(value)};
}

/// Entries to append to a constant pool. Each method returns the index of what it added.
class NewConstants {
 public:
  explicit NewConstants(int count) : count_(count) {}

  int method(std::string_view owner, std::string_view name, std::string_view descriptor) {
    const int klass = entry(ConstantTag::kClass, {utf8(owner)});
    const int signature = entry(ConstantTag::kNameAndType, {utf8(name), utf8(descriptor)});
    return entry(ConstantTag::kMethod, {klass, signature});
  }

  int count() const { return count_; }
  const std::vector<uint8_t>& bytes() const { return bytes_; }

 private:
  int utf8(std::string_view text) {
    const int index = entry(ConstantTag::kUtf8, {static_cast<int>(text.size())});
    bytes_.insert(bytes_.end(), text.begin(), text.end());
    return index;
  }

  int entry(ConstantTag tag, std::initializer_list<int> operands) {
    bytes_.push_back(static_cast<uint8_t>(tag));
    for (const int operand : operands) {
      std::ranges::copy(big_endian(operand), std::back_inserter(bytes_));
    }
    return count_++;
  }

  std::vector<uint8_t> bytes_;
  int count_;
};

struct Call {
  size_t file_offset = 0, length = 0;
  MemberRef target;
};

void find_calls(const ConstantPool& pool, const RawCode& code, std::string_view callee,
                std::vector<Call>& calls) {
  for (size_t offset = 0, length = 0; offset < code.bytecode.size(); offset += length) {
    length = instruction_length(code.bytecode, offset);
    ByteReader instruction(code.bytecode.subspan(offset, length));
    const uint8_t opcode = instruction.u1();
    if (opcode != kInvokeVirtual && opcode != kInvokeInterface && opcode != kGetField) continue;
    const MemberRef target = pool.member(instruction.u2());
    if (target.name == callee) calls.push_back({code.file_offset + offset, length, target});
  }
}

Call find_only_call(const ClassFile& file, const Redirection& redirection) {
  std::vector<Call> calls;
  for (const RawMember& method : file.methods) {
    if (method.name == redirection.caller && method.code) {
      find_calls(file.pool, *method.code, redirection.callee, calls);
    }
  }
  if (calls.size() != 1) {
    throw ClassFormatError("AbstractPipeline." + std::string(redirection.caller) +
                           " does not use " + std::string(redirection.callee) + " exactly once");
  }
  return calls.front();
}

/// The receiver becomes the first argument.
std::string static_descriptor(const MemberRef& target) {
  const std::string type(target.descriptor);
  return "(L" + std::string(target.class_name) + ";" +
         (type[0] == '(' ? type.substr(1) : ")" + type);
}

}  // namespace

std::vector<uint8_t> patch_pipeline(Bytes original) {
  const ClassFile file = parse_class_file(original);
  std::vector<uint8_t> patched(original.begin(), original.end());
  NewConstants constants(file.pool.count());
  for (const Redirection& redirection : kRedirections) {
    const Call call = find_only_call(file, redirection);
    const int hook = constants.method(kHookClass, call.target.name, static_descriptor(call.target));
    uint8_t* instruction = &patched[call.file_offset];
    instruction[0] = kInvokeStatic;
    std::ranges::copy(big_endian(hook), instruction + 1);
    std::fill(instruction + kInvokeStaticLength, instruction + call.length, kNop);
  }
  std::ranges::copy(big_endian(constants.count()), &patched[ClassFile::kPoolCountOffset]);
  patched.insert(patched.begin() + static_cast<ptrdiff_t>(file.pool_end), constants.bytes().begin(),
                 constants.bytes().end());
  return patched;
}

}  // namespace sunda
