// Math, StrictMath, and the bits of numbers.
#include "frontend/calls.h"
#include "frontend/intrinsics/table.h"

namespace sunda::frontend::intrinsics {
namespace {

/// `detail` is the function for `Op::kMath`.
bool function(const Call& call) {
  std::vector<Value*> arguments;
  arguments.reserve(call.count());
  for (int k = 0; k < call.count(); k++) arguments.push_back(call.argument(k));
  const Type type = arguments[0]->type;
  Value* result = call.path.add(Op::kMath, type, std::move(arguments));
  result->function = call.detail;
  return call.give(call.path.convert(call.method.result, result));
}

bool absolute(const Call& call) {
  Path& path = call.path;
  Value* value = call.argument(0);
  if (!value->is_integer()) return function(call);
  return call.give(
      path.binary(Op::kMax, value, path.binary(Op::kSub, path.constant(value->type, 0), value)));
}

template <Op kOp>
bool binary(const Call& call) {
  return call.give(call.path.binary(kOp, call.argument(0), call.argument(1)));
}

bool bitcast(const Call& call) {
  return call.give(call.path.add(Op::kBitcast, call.method.result, {call.argument(0)}));
}

/// JDK 17 has no bytecode for these. `detail` is the stand-in, if its name differs.
bool strict_function(const Call& call) {
  if (!call.method.flags.is_native()) return false;
  call_stand_in(call.path, call.detail != nullptr ? call.detail : call.method.name,
                call.method.descriptor, "SundaStrictMath");
  return true;
}

}  // namespace

void add_math(Table& table) {
  table.insert({
      {"java/lang/Double.doubleToRawLongBits", {bitcast}},
      {"java/lang/Double.longBitsToDouble", {bitcast}},
      {"java/lang/Float.floatToRawIntBits", {bitcast}},
      {"java/lang/Float.intBitsToFloat", {bitcast}},
  });
  for (const std::string owner : {"java/lang/Math.", "java/lang/StrictMath."}) {
    table[owner + "abs"] = {absolute, "llvm.fabs"};
    table[owner + "ceil"] = {function, "llvm.ceil"};
    table[owner + "floor"] = {function, "llvm.floor"};
    table[owner + "fma"] = {function, "llvm.fma"};
    table[owner + "max"] = {binary<Op::kMax>};
    table[owner + "min"] = {binary<Op::kMin>};
    table[owner + "random"] = {stand_in, "random"};
    table[owner + "rint"] = {function, "llvm.rint"};
    table[owner + "sqrt"] = {function, "llvm.sqrt"};
  }
  table["java/lang/Math.copySign"] = {function, "llvm.copysign"};
  for (const char* name :
       {"sunda_math_sin", "sunda_math_cos", "sunda_math_tan", "sunda_math_asin", "sunda_math_acos",
        "sunda_math_atan", "sunda_math_atan2", "sunda_math_exp", "sunda_math_expm1",
        "sunda_math_sinh", "sunda_math_cosh", "sunda_math_tanh", "sunda_math_log",
        "sunda_math_log10", "sunda_math_log1p", "sunda_math_pow", "sunda_math_cbrt",
        "sunda_math_hypot"}) {
    const std::string_view method =
        std::string_view(name).substr(std::string_view(name).rfind('_') + 1);
    table["java/lang/Math." + std::string(method)] = {function, name};
  }
  table["java/lang/StrictMath.IEEEremainder"] = {strict_function, "ieeeRemainder"};
  for (const std::string name : {"acos", "asin", "atan", "atan2", "cos", "cosh", "expm1", "log",
                                 "log10", "log1p", "sin", "sinh", "tan", "tanh"}) {
    table["java/lang/StrictMath." + name] = {strict_function};
  }
  for (const std::string owner : {"java/lang/Integer.", "java/lang/Long."}) {
    table[owner + "bitCount"] = {function, "llvm.ctpop"};
    table[owner + "numberOfLeadingZeros"] = {function, "llvm.ctlz"};
    table[owner + "numberOfTrailingZeros"] = {function, "llvm.cttz"};
    table[owner + "reverse"] = {function, "llvm.bitreverse"};
    table[owner + "reverseBytes"] = {function, "llvm.bswap"};
  }
}

}  // namespace sunda::frontend::intrinsics
