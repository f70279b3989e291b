// Compiles the body of a Java lambda as the whole of a stream's item.
#pragma once
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "compiler/footprint.h"
#include "compiler/translate.h"
#include "ir/ir.h"
#include "support/test_jvm.h"

namespace sunda::test {

/// Gives the boot loader the least that the compiler expects of a job.
inline void define_job_class() {
  const JavaProgram stub("");
  stub.compile({{"SundaJob.java", R"java(
    package java.util.stream;
    class SundaJob {
      final Object prototype = new Object();
      final java.util.function.IntConsumer body;
      SundaJob(java.util.function.IntConsumer body) { this.body = body; }
      void item(long index) { body.accept((int) index); }
    })java"}},
               {"--patch-module", "java.base=" + stub.folder().string(), "-implicit:none"});
  std::ifstream file(stub.folder() / "java/util/stream/SundaJob.class", std::ios::binary);
  const std::vector<jbyte> bytes(std::istreambuf_iterator<char>(file), {});
  test_env()->DefineClass(nullptr, nullptr, bytes.data(), static_cast<jsize>(bytes.size()));
}

class Compiled {
 public:
  static constexpr int kLength = 1000;

  /// `body` sees the item `i`, the arrays `a`, `b` and `m[][]` of `kLength` ints, and `n`, which
  /// is 10. `members` join its class. Throws Refusal.
  explicit Compiled(std::string_view body, std::string_view members = "")
      : java_(fmt::format(R"java(
          class Test {{
            static int[] a = new int[{0}], b = new int[{0}];
            static int[][] m = new int[{0}][{0}];
            static int n = 10;
            static java.util.function.IntConsumer body() {{ return i -> {{ {1} }}; }}
            {2}
          }})java",
                          kLength, body, members)) {
    [[maybe_unused]] static const bool defined = (define_job_class(), true);
    static const BootMethod new_job{"java/util/stream/SundaJob", "<init>",
                                    "(Ljava/util/function/IntConsumer;)V"};
    request_.job = heap_.hold(new_job.construct(test_env(), java_.call("Test", "body").object));
    program = translate(request_, heap_);
  }

  /// Compiles again, as if each exit that can teach the compiler something had been taken often.
  void learn_from_exits() {
    for (const ExitPoint& exit : program.exits) {
      if (exit.may_be_caught) request_.profile.frequent_throws.insert(exit.position);
      if (exit.reason == ExitReason::kHoistedCheck) {
        request_.profile.failed_hoists.insert(exit.position);
      }
    }
    program = translate(request_, heap_);
  }

  int count(ir::Op op) const {
    int found = 0;
    program.ir->for_each_value([&](const ir::Value& value) { found += value.is(op) ? 1 : 0; });
    return found;
  }

  int64_t exits(ExitReason reason) const {
    return std::ranges::count(program.exits, reason, &ExitPoint::reason);
  }

  Footprint footprint(Range items) const {
    std::vector<int64_t> values;
    for (const Root& root : program.roots) values.push_back(root.kind == Kind::kRef ? kLength : 10);
    return footprint_of(program, values, items);
  }

  KernelTraits traits(Range items) const { return traits_of(program, footprint(items).proofs); }

  /// The index in `Program::arrays` of the array in this field.
  size_t array(std::string_view name) const {
    const auto is_named = [&](const ArrayUse& use) {
      return program.roots[use.root].field->name == name;
    };
    return std::ranges::find_if(program.arrays, is_named) - program.arrays.begin();
  }

  Program program;

 private:
  JavaProgram java_;
  JvmHeap heap_;
  Request request_;
};

}  // namespace sunda::test
