#include "codegen/compile.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <fstream>

#include "codegen/temporary_folder.h"
#include "codegen/text_lowering.h"
#include "device_code/abi.h"
#include "support/refusal.h"
#include "support/settings.h"

namespace sunda::codegen {
namespace {

constexpr Target kHost;
constexpr Target gpu(int capability = 90) { return {Target::Machine::kNvptx, capability}; }

/// Compiles a kernel whose one input, `%p`, is an address. `%q` is 64 bytes further.
MachineCode compile_text(const Target& target, std::string_view body, std::string_view rest = "") {
  const std::string text = fmt::format(R"(
      define void @sunda_kernel(ptr %launch) {{
        %input = getelementptr i8, ptr %launch, i64 {}
        %address = load i64, ptr %input
        %p = inttoptr i64 %address to ptr
        %q = getelementptr i8, ptr %p, i64 64
        {}
        ret void
      }}
      {})",
                                       sizeof(abi::Launch), body, rest);
  return compile(text_lowering(text), target, 1).value();
}

using Memory = std::array<double, 16>;

Memory run(const MachineCode& code, Memory memory) {
  const struct {
    abi::Launch launch;
    double* input;
  } argument{{}, memory.data()};
  HostCode::load(code.bytes)->entry()(&argument);
  return memory;
}

testing::AssertionResult has(const std::string& text, std::string_view part) {
  return testing::AssertionResult(text.find(part) != std::string::npos) << part << " in\n" << text;
}

std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
  return "no refusal";
}

class CompileTest : public testing::Test {
 protected:
  void TearDown() override { mutable_settings() = {}; }

  TemporaryFolder folder;
};

constexpr std::string_view kArithmetic = R"(
    %a = load double, ptr %p
    %b = load double, ptr %q
    %square = fmul double %a, %a
    %unfused = fsub double %square, %b
    store double %unfused, ptr %p
    %floor = call double @llvm.floor.f64(double %b)
    %sine = call double @sunda_math_sin(double 0x4630000000000000)
    %remainder = frem double %sine, %floor
    store double %remainder, ptr %q)";
constexpr std::string_view kSine = "declare double @sunda_math_sin(double)";

TEST_F(CompileTest, HostArithmeticIsJavasWithEachSetOfFeatures) {
  for (const int lanes : {0, 4, 8}) {
    mutable_settings().test.lanes = lanes;
    Memory memory{1 + 0x1p-30};
    memory[8] = 1 + 0x1p-29;
    memory = run(compile_text(kHost, kArithmetic, kSine), memory);
    EXPECT_EQ(memory[0], 0);
    EXPECT_DOUBLE_EQ(memory[8], std::sin(0x1p100));
  }
}

constexpr std::string_view kGroup = R"(
    %lane = call i32 @sunda_lane()
    %lanes = call i32 @sunda_lanes()
    %sum = add i32 %lane, %lanes
    %wide = zext i32 %sum to i64
    %first = call i64 @sunda_broadcast(i64 %wide)
    %result = uitofp i64 %first to double
    store double %result, ptr %p
    %top = call i64 @sunda_stack_pointer()
    call void @nested(ptr %launch, ptr %q, i64 %top))";
constexpr std::string_view kGroupFunctions = R"(
    declare i32 @sunda_lane()
    declare i32 @sunda_lanes()
    declare i64 @sunda_broadcast(i64) convergent
    declare i64 @sunda_stack_pointer()
    define void @nested(ptr %launch, ptr %out, i64 %top) noinline {
      %here = call i64 @sunda_stack_pointer()
      %begin = load i64, ptr %launch
      %limit = add i64 %top, %begin
      %deeper = icmp ult i64 %here, %limit
      %result = uitofp i1 %deeper to double
      store double %result, ptr %out
      ret void
    })";

TEST_F(CompileTest, AScalarGroupHasOneLaneAndAStackThatFalls) {
  const MachineCode code = compile_text(kHost, kGroup, kGroupFunctions);
  EXPECT_EQ(code.lanes, 1);
  const Memory memory = run(code, {});
  EXPECT_EQ(memory[0], 1);
  EXPECT_EQ(memory[8], 1);
}

TEST_F(CompileTest, FailuresInLlvmAreRefusals) {
  EXPECT_TRUE(has(refusal_of([] { compile_text(kHost, "call void @f()", "declare void @f()"); }),
                  "nothing defines f"));
  EXPECT_TRUE(has(refusal_of([] { compile_text(kHost, "%x = add i32 %x, 1"); }), "invalid"));
  EXPECT_TRUE(has(refusal_of([] { compile_text(gpu(), "call void @llvm.x86.sse2.pause()"); }),
                  "Cannot select"));
  EXPECT_TRUE(has(refusal_of([] { compile_text(gpu(61), ""); }), "6.1"));
  EXPECT_TRUE(has(refusal_of([] { HostCode::load("junk"); }), "cannot be loaded"));
  const MachineCode calls_libm = compile_text(kHost, R"(
      %a = load double, ptr %p
      %b = call double @llvm.exp.f64(double %a)
      store double %b, ptr %p)");
  EXPECT_TRUE(has(refusal_of([&] { HostCode::load(calls_libm.bytes); }), "exp"));
  EXPECT_EQ(run(compile_text(kHost, "store double 2.0, ptr %p"), {})[0], 2);
}

TEST_F(CompileTest, TheCacheIsKeyedOnCodeAndTarget) {
  mutable_settings().cache_folder = folder.path();
  mutable_settings().trace = true;
  const auto hits = [](const Target& target, std::string_view body) {
    testing::internal::CaptureStderr();
    compile_text(target, body);
    return has(testing::internal::GetCapturedStderr(), "in the cache");
  };
  constexpr std::string_view kStore = "store double 2.0, ptr %p";
  for (const Target& target : {kHost, Target{.in_place = true, .polls = true}, gpu(80), gpu(90)}) {
    EXPECT_FALSE(hits(target, kStore));
    EXPECT_TRUE(hits(target, kStore));
  }
  EXPECT_FALSE(hits(kHost, "store double 3.0, ptr %p"));
  EXPECT_EQ(run(compile_text(kHost, kStore), {})[0], 2);
  EXPECT_EQ(compile_text(gpu(), kStore).lanes, 32);
  mutable_settings().test.lanes = 4;
  EXPECT_FALSE(hits(kHost, kStore));
}

class PtxTest : public CompileTest {
 protected:
  /// Also assembles the result, where the CUDA toolkit is installed.
  std::string ptx(std::string_view body, std::string_view rest = "", int capability = 90) {
    std::string text = compile_text(gpu(capability), body, rest).bytes;
    if (std::string_view(SUNDA_PTXAS).empty()) return text;
    const std::string file = folder.path() / "kernel.ptx";
    std::ofstream(file) << text;
    const std::string command =
        fmt::format("'{0}' -arch=sm_90 -o '{1}.cubin' '{1}'", std::string_view(SUNDA_PTXAS), file);
    EXPECT_EQ(std::system(command.c_str()), 0) << text;
    return text;
  }
};

TEST_F(PtxTest, ArithmeticCannotBeFusedOrFlushed) {
  const std::string text = ptx(std::string(kArithmetic) + R"(
      %f = fptrunc double %a to float
      %wide = fpext float %f to double
      %wide_root = call double @llvm.sqrt.f64(double %wide)
      %root = fptrunc double %wide_root to float
      %ratio = fdiv float %f, %root
      store volatile float %ratio, ptr %p)",
                               kSine);
  for (const char* exact : {"mul.rn.f64", "sub.rn.f64", "sqrt.rn.f32", "div.rn.f32"}) {
    EXPECT_TRUE(has(text, exact));
  }
  for (const char* loose : {".ftz", ".approx", "mul.f", "add.f", "sub.f"}) {
    EXPECT_FALSE(has(text, loose));
  }
}

TEST_F(PtxTest, AccessesNameTheirAddressSpace) {
  const std::string text = ptx(R"(
      %a = load i16, ptr %q, !invariant.load !0
      store i16 %a, ptr %p)",
                               "!0 = !{}");
  for (const char* access : {"ld.param.u64", "ld.global.nc.u16", "st.global.u16"}) {
    EXPECT_TRUE(has(text, access));
  }
}

TEST_F(PtxTest, AGroupIsAWarpAndCalleesShareItsArgument) {
  const std::string text = ptx(kGroup, kGroupFunctions);
  for (const char* part : {"%laneid", "shfl.sync.idx", "cvta.param"}) EXPECT_TRUE(has(text, part));
  EXPECT_FALSE(has(text, "st.local"));
}

TEST_F(PtxTest, AtomicsOfEveryWidthAndOrderAreFenced) {
  for (const int bits : {8, 16, 32, 64}) {
    for (const char* access :
         {"load atomic i{0}, ptr %p acquire", "load atomic i{0}, ptr %p seq_cst",
          "store atomic i{0} 1, ptr %p release", "store atomic i{0} 1, ptr %p seq_cst",
          "atomicrmw add ptr %p, i{0} 1 seq_cst", "atomicrmw xchg ptr %p, i{0} 1 acq_rel",
          "cmpxchg ptr %p, i{0} 1, i{0} 2 seq_cst seq_cst"}) {
      EXPECT_TRUE(has(ptx(fmt::format(fmt::runtime(access), bits) + ", align 8"), "membar"));
    }
  }
  EXPECT_TRUE(has(ptx("fence seq_cst"), "membar"));
  EXPECT_FALSE(has(ptx("atomicrmw add ptr %p, i64 1 monotonic"), "membar"));
}

TEST_F(PtxTest, JavasIntrinsicsNeedNoLibrary) {
  std::string body = R"(
      %f32 = load float, ptr %p
      %f64 = load double, ptr %p
      %i32 = load i32, ptr %p
      %i64 = load i64, ptr %p
      call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %i64, i1 false)
      call void @llvm.memset.p0.i32(ptr %q, i8 0, i32 %i32, i1 false)
  )";
  int count = 0;
  const auto call = [&](std::string_view type, const std::string& callee) {
    body += fmt::format("%r{0} = call {1} @llvm.{2}\nstore volatile {1} %r{0}, ptr %p\n", count++,
                        type, callee);
  };
  for (const auto& [type, id] : {std::pair{"float", "f32"}, {"double", "f64"}}) {
    const std::string x = fmt::format("{} %{}", type, id);
    for (const char* name : {"floor", "ceil", "rint", "roundeven", "trunc", "fabs"}) {
      call(type, fmt::format("{}.{}({})", name, id, x));
    }
    for (const char* name : {"minimum", "maximum", "copysign"}) {
      call(type, fmt::format("{}.{}({} 1.0, {})", name, id, type, x));
    }
    call(type, fmt::format("fma.{0}({1}, {1}, {1})", id, x));
    for (const char* to : {"i32", "i64"}) call(to, fmt::format("fptosi.sat.{}.{}({})", to, id, x));
  }
  for (const char* type : {"i32", "i64"}) {
    for (const char* callee :
         {"ctlz.{0}({0} %{0}, i1 0)", "cttz.{0}({0} %{0}, i1 0)", "ctpop.{0}({0} %{0})",
          "bswap.{0}({0} %{0})", "bitreverse.{0}({0} %{0})", "fshl.{0}({0} 5, {0} 5, {0} %{0})"}) {
      call(type, fmt::format(fmt::runtime(callee), type));
    }
  }
  for (const int capability : {75, 90}) EXPECT_FALSE(has(ptx(body, "", capability), ".extern"));
}

TEST_F(PtxTest, SineAndCosineShareTheirWork) {
  const auto fmas = [&](std::string_view result) {
    const std::string text = ptx(fmt::format(R"(
        %a = load double, ptr %p
        %sine = call double @sunda_math_sin(double %a)
        %cosine = call double @sunda_math_cos(double %a)
        %both = fadd double %sine, %cosine
        store double {}, ptr %p)",
                                             result),
                                 std::string(kSine) + "declare double @sunda_math_cos(double)");
    int count = 0;
    for (size_t at = text.rfind(".entry"); (at = text.find("fma.", at + 1)) != std::string::npos;) {
      ++count;
    }
    return count;
  };
  EXPECT_EQ(fmas("%both"), fmas("%sine"));
}

}  // namespace
}  // namespace sunda::codegen
