#include "classfile/decoder.h"

#include <algorithm>
#include <array>
#include <bit>

#include "classfile/descriptor.h"

namespace sunda {
namespace {

using enum Bytecode;
using enum Kind;

/// The opcodes that start a family, or stand alone.
enum Opcode : uint8_t {
  kOpNull = 0x01,
  kOpIntConst = 0x02,
  kOpLongConst = 0x09,
  kOpFloatConst = 0x0b,
  kOpDoubleConst = 0x0e,
  kOpBipush = 0x10,
  kOpSipush = 0x11,
  kOpLdc = 0x12,
  kOpLoad = 0x15,
  kOpShortLoad = 0x1a,
  kOpArrayLoad = 0x2e,
  kOpStore = 0x36,
  kOpShortStore = 0x3b,
  kOpArrayStore = 0x4f,
  kOpPop = 0x57,
  kOpAdd = 0x60,
  kOpShl = 0x78,
  kOpIinc = 0x84,
  kOpConvert = 0x85,
  kOpLongCompare = 0x94,
  kOpFloatCompare = 0x95,
  kOpIf = 0x99,
  kOpIfIntCompare = 0x9f,
  kOpIfRefCompare = 0xa5,
  kOpGoto = 0xa7,
  kOpJsr = 0xa8,
  kOpRet = 0xa9,
  kOpTableSwitch = 0xaa,
  kOpLookupSwitch = 0xab,
  kOpReturnValue = 0xac,
  kOpReturn = 0xb1,
  kOpGetStatic = 0xb2,
  kOpInvokeVirtual = 0xb6,
  kOpInvokeInterface = 0xb9,
  kOpInvokeDynamic = 0xba,
  kOpNew = 0xbb,
  kOpNewArray = 0xbc,
  kOpNewRefArray = 0xbd,
  kOpArrayLength = 0xbe,
  kOpThrow = 0xbf,
  kOpCheckCast = 0xc0,
  kOpInstanceOf = 0xc1,
  kOpMonitorEnter = 0xc2,
  kOpMonitorExit = 0xc3,
  kOpWide = 0xc4,
  kOpNewMultiArray = 0xc5,
  kOpIfNull = 0xc6,
  kOpIfNonNull = 0xc7,
  kOpWideGoto = 0xc8,
  kOpWideJsr = 0xc9,
};

/// The order of the typed opcodes within a family.
constexpr std::array kTypes = {kInt, kLong, kFloat, kDouble, kRef, kByte, kChar, kShort};

/// pop, pop2, dup, dup_x1, dup_x2, dup2, dup2_x1, dup2_x2 and swap, as `shuffle` takes them.
constexpr std::array<std::pair<int, int>, 9> kShuffles = {{{1, 0},
                                                           {2, 0},
                                                           {1, 0x11},
                                                           {2, 0x212},
                                                           {3, 0x3213},
                                                           {2, 0x2121},
                                                           {3, 0x32132},
                                                           {4, 0x432143},
                                                           {2, 0x12}}};

/// Three conversions from each of int, long, float and double, then i2b, i2c and i2s.
constexpr std::array kConvertedTo = {kLong,   kFloat, kDouble, kInt,    kFloat,
                                     kDouble, kInt,   kLong,   kDouble, kInt,
                                     kLong,   kFloat, kByte,   kChar,   kShort};

constexpr int kFirstArrayType = 4;
constexpr std::array kArrayTypes = {kBoolean, kChar, kFloat, kDouble, kByte, kShort, kInt, kLong};

void require(bool holds, const char* otherwise) {
  if (!holds) throw ClassFormatError(otherwise);
}

constexpr Bytecode after(Bytecode first, int distance) {
  return static_cast<Bytecode>(static_cast<int>(first) + distance);
}

Instruction constant(Kind kind, int64_t bits) { return {.op = kConst, .kind = kind, .bits = bits}; }

Instruction decode_computation(int opcode) {
  if (opcode < kOpAdd) {
    const auto [popped, pushed] = kShuffles.at(opcode - kOpPop);
    return {.op = kShuffle, .operand = popped, .bits = pushed};
  }
  if (opcode < kOpShl) return {after(kAdd, (opcode - kOpAdd) / 4), kTypes.at(opcode % 4)};
  if (opcode < kOpIinc) return {after(kShl, (opcode - kOpShl) / 2), kTypes.at(opcode % 2)};
  if (opcode < kOpLongCompare) {
    const int n = opcode - kOpConvert;
    const auto to = static_cast<int>(kConvertedTo.at(n));
    return {.op = kConvert, .kind = kTypes.at(n / 3 % 4), .operand = to};
  }
  if (opcode == kOpLongCompare) return {kCompare, kLong};
  const int n = opcode - kOpFloatCompare;
  return {.op = kCompare, .kind = n < 2 ? kFloat : kDouble, .bits = n % 2 == 0 ? -1 : 1};
}

class Decoder {
 public:
  Decoder(const RawCode& raw, const ConstantPool& pool) : raw_(raw), pool_(pool) {}

  Code run() {
    code_.max_locals = raw_.max_locals;
    for (size_t offset = 0; offset < raw_.bytecode.size();) {
      offsets_.push_back(static_cast<int64_t>(offset));
      offset += instruction_length(raw_.bytecode, offset);
    }
    for (const int64_t offset : offsets_) {
      offset_ = offset;
      reader_ = ByteReader(raw_.bytecode);
      reader_.take(offset);
      code_.instructions.push_back(decode_instruction());
    }
    require(!offsets_.empty() && !falls_through(code_.instructions.back()), "code has no end");
    add_handlers();
    add_lines();
    return std::move(code_);
  }

 private:
  static bool falls_through(const Instruction& last) {
    const bool is_ret = last.op == kSubroutine && last.bits != 0;
    return !is_ret && last.op != kGoto && last.op != kSwitch && last.op != kReturn &&
           last.op != kThrow;
  }

  int32_t s2() { return static_cast<int16_t>(reader_.u2()); }
  int32_t s4() { return static_cast<int32_t>(reader_.u4()); }

  int first_pc_from(int64_t offset) const {
    return static_cast<int>(std::ranges::lower_bound(offsets_, offset) - offsets_.begin());
  }

  int pc_at(int64_t offset) const {
    require(std::ranges::binary_search(offsets_, offset), "a target is not an instruction");
    return first_pc_from(offset);
  }

  int target(int32_t distance) const { return pc_at(offset_ + distance); }

  int class_entry(int index) const {
    pool_.class_name(index);
    return index;
  }

  Instruction local(Bytecode op, Kind kind, int index, int64_t bits = 0) const {
    require(index + slots_of(kind) <= raw_.max_locals, "a local is out of range");
    return {.op = op, .kind = kind, .operand = index, .bits = bits};
  }

  Instruction decode_instruction() {
    const int opcode = reader_.u1();
    if (opcode < kOpLoad) return decode_constant(opcode);
    if (opcode < kOpStore) return decode_access(opcode - kOpLoad, kLoad, kArrayLoad);
    if (opcode < kOpPop) return decode_access(opcode - kOpStore, kStore, kArrayStore);
    if (opcode == kOpIinc) {
      const int index = reader_.u1();
      return local(kIncrement, kInt, index, static_cast<int8_t>(reader_.u1()));
    }
    if (opcode < kOpIf) return decode_computation(opcode);
    if (opcode < kOpGetStatic || opcode >= kOpIfNull) return decode_control(opcode);
    if (opcode < kOpNew) return decode_member(opcode);
    return opcode == kOpWide ? decode_wide() : decode_object(opcode);
  }

  Instruction decode_constant(int opcode) {
    if (opcode < kOpNull) return {};
    if (opcode == kOpNull) return constant(kRef, 0);
    if (opcode < kOpLongConst) return constant(kInt, opcode - kOpIntConst - 1);
    if (opcode < kOpFloatConst) return constant(kLong, opcode - kOpLongConst);
    if (opcode < kOpDoubleConst) {
      return constant(kFloat, std::bit_cast<uint32_t>(static_cast<float>(opcode - kOpFloatConst)));
    }
    if (opcode < kOpBipush) {
      return constant(kDouble,
                      std::bit_cast<int64_t>(static_cast<double>(opcode - kOpDoubleConst)));
    }
    if (opcode == kOpBipush) return constant(kInt, static_cast<int8_t>(reader_.u1()));
    if (opcode == kOpSipush) return constant(kInt, s2());
    return decode_ldc(opcode == kOpLdc ? reader_.u1() : reader_.u2());
  }

  Instruction decode_ldc(int index) const {
    switch (pool_.tag(index)) {
      case ConstantTag::kInteger: return constant(kInt, pool_.number(index));
      case ConstantTag::kLong: return constant(kLong, pool_.number(index));
      case ConstantTag::kFloat: return constant(kFloat, pool_.number(index));
      case ConstantTag::kDouble: return constant(kDouble, pool_.number(index));
      case ConstantTag::kClass:
      case ConstantTag::kString:
      case ConstantTag::kMethodType:
      case ConstantTag::kMethodHandle: return {.op = kLdc, .kind = kRef, .operand = index};
      case ConstantTag::kDynamic:
        return {.op = kLdc, .kind = kind_of(pool_.dynamic(index).descriptor), .operand = index};
      default: throw ClassFormatError("a constant cannot be loaded");
    }
  }

  /// Loads and stores are laid out alike; `n` counts from the first of either.
  Instruction decode_access(int n, Bytecode local_op, Bytecode array_op) {
    constexpr int kFirstShort = kOpShortLoad - kOpLoad, kFirstArray = kOpArrayLoad - kOpLoad;
    static_assert(kFirstShort == kOpShortStore - kOpStore &&
                  kFirstArray == kOpArrayStore - kOpStore);
    if (n < kFirstShort) return local(local_op, kTypes.at(n), reader_.u1());
    if (n >= kFirstArray) return {array_op, kTypes.at(n - kFirstArray)};
    return local(local_op, kTypes.at((n - kFirstShort) / 4), (n - kFirstShort) % 4);
  }

  Instruction decode_wide() {
    const int opcode = reader_.u1();
    const int index = reader_.u2();
    if (opcode == kOpIinc) return local(kIncrement, kInt, index, s2());
    if (opcode == kOpRet) return local(kSubroutine, kInt, index, 1);
    if (opcode >= kOpLoad && opcode < kOpShortLoad) {
      return local(kLoad, kTypes.at(opcode - kOpLoad), index);
    }
    require(opcode >= kOpStore && opcode < kOpShortStore, "an instruction has no wide form");
    return local(kStore, kTypes.at(opcode - kOpStore), index);
  }

  Instruction branch(Bytecode op, Kind kind, int condition) {
    return {op, kind, static_cast<Condition>(condition), target(s2())};
  }

  Instruction decode_control(int opcode) {
    if (opcode < kOpIfIntCompare) return branch(kIf, kInt, opcode - kOpIf);
    if (opcode < kOpIfRefCompare) return branch(kIfCompare, kInt, opcode - kOpIfIntCompare);
    if (opcode < kOpGoto) return branch(kIfCompare, kRef, opcode - kOpIfRefCompare);
    switch (opcode) {
      case kOpIfNull:
      case kOpIfNonNull: return branch(kIf, kRef, opcode - kOpIfNull);
      case kOpGoto: return {.op = kGoto, .operand = target(s2())};
      case kOpWideGoto: return {.op = kGoto, .operand = target(s4())};
      case kOpJsr: return {.op = kSubroutine, .operand = target(s2())};
      case kOpWideJsr: return {.op = kSubroutine, .operand = target(s4())};
      case kOpRet: return local(kSubroutine, kInt, reader_.u1(), 1);
      case kOpTableSwitch:
      case kOpLookupSwitch: return decode_switch(opcode == kOpTableSwitch);
      case kOpReturn: return {kReturn, kVoid};
      default: return {kReturn, kTypes.at(opcode - kOpReturnValue)};
    }
  }

  Instruction decode_switch(bool is_table) {
    reader_.take(-reader_.offset() % 4);
    Switch& table = code_.switches.emplace_back();
    table.otherwise = target(s4());
    const int64_t first = is_table ? s4() : 1;
    const int64_t last = s4();
    for (int64_t n = first; n <= last; ++n) {
      const int32_t key = is_table ? static_cast<int32_t>(n) : s4();
      require(table.cases.empty() || table.cases.back().first < key, "a switch is not sorted");
      table.cases.emplace_back(key, target(s4()));
    }
    return {.op = kSwitch, .kind = kInt, .operand = static_cast<int>(code_.switches.size()) - 1};
  }

  Instruction decode_member(int opcode) {
    const int index = reader_.u2();
    if (opcode == kOpInvokeDynamic) {
      require(pool_.tag(index) == ConstantTag::kInvokeDynamic, "a constant is not a call site");
      const Kind result = kind_of(parse_signature(pool_.dynamic(index).descriptor).result);
      return {.op = kInvokeDynamic, .kind = result, .operand = index};
    }
    const bool is_field = opcode < kOpInvokeVirtual;
    require(is_field == (pool_.tag(index) == ConstantTag::kField), "a member has the wrong tag");
    const std::string_view descriptor = pool_.member(index).descriptor;
    const Bytecode op =
        opcode == kOpInvokeInterface ? kInvokeVirtual : after(kGetStatic, opcode - kOpGetStatic);
    return {.op = op,
            .kind = kind_of(is_field ? descriptor : parse_signature(descriptor).result),
            .operand = member_entry(op, index)};
  }

  Instruction decode_object(int opcode) {
    switch (opcode) {
      case kOpNew: return {.op = kNew, .kind = kRef, .operand = class_entry(reader_.u2())};
      case kOpCheckCast:
        return {.op = kCheckCast, .kind = kRef, .operand = class_entry(reader_.u2())};
      case kOpInstanceOf:
        return {.op = kInstanceOf, .kind = kInt, .operand = class_entry(reader_.u2())};
      case kOpArrayLength: return {kArrayLength, kInt};
      case kOpThrow: return {kThrow};
      case kOpMonitorEnter: return {kMonitorEnter};
      case kOpMonitorExit: return {kMonitorExit};
      default: return decode_new_array(opcode);
    }
  }

  Instruction decode_new_array(int opcode) {
    if (opcode == kOpNewArray) {
      const size_t type = reader_.u1() - kFirstArrayType;
      require(type < kArrayTypes.size(), "an array has an unknown element type");
      return {.op = kNewArray, .kind = kArrayTypes.at(type), .bits = 1};
    }
    const int entry = class_entry(reader_.u2());
    if (opcode == kOpNewRefArray)
      return {.op = kNewArray, .kind = kRef, .operand = entry, .bits = 1};
    const uint8_t lengths = reader_.u1();
    require(lengths > 0 && lengths <= pool_.class_name(entry).find_first_not_of('['),
            "an array has the wrong number of lengths");
    return {.op = kNewArray, .kind = kVoid, .operand = entry, .bits = lengths};
  }

  void add_handlers() {
    for (const RawCode::Catch& raw : raw_.catches) {
      require(raw.begin < raw.end, "a handler covers nothing");
      const bool to_the_end = raw.end == std::ssize(raw_.bytecode);
      code_.handlers.push_back(
          {pc_at(raw.begin), to_the_end ? first_pc_from(raw.end) : pc_at(raw.end),
           pc_at(raw.target), raw.catch_type == 0 ? 0 : class_entry(raw.catch_type)});
    }
  }

  void add_lines() {
    std::vector<RawCode::Line> lines = raw_.lines;
    std::ranges::sort(lines, {}, &RawCode::Line::begin);
    auto next = lines.begin();
    int line = 0;
    for (size_t pc = 0; pc < offsets_.size(); ++pc) {
      for (; next != lines.end() && next->begin <= offsets_[pc]; ++next) line = next->line;
      code_.instructions[pc].line = line;
    }
  }

  const RawCode& raw_;
  const ConstantPool& pool_;
  std::vector<int64_t> offsets_;  ///< Of each instruction.
  int64_t offset_ = 0;            ///< Of the one being decoded.
  ByteReader reader_{Bytes()};
  Code code_;
};

}  // namespace

Code decode(const RawCode& raw, const ConstantPool& pool) { return Decoder(raw, pool).run(); }

}  // namespace sunda
