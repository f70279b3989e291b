// Adds to a SundaStatistics, the report's record of one stream.
#pragma once
#include <jni.h>

#include <chrono>
#include <cstdint>

#include "execution/round.h"
#include "jvm/jni_support.h"
#include "program/exit_point.h"

namespace sunda {

class Statistics {
 public:
  Statistics(JNIEnv* env, jobject statistics) : env_(env), statistics_(statistics) {}

  void add_round(const RoundCosts& costs, int64_t never_ran_items, bool pool_overflowed) const;
  /// Throws JavaException.
  void add_exits(const ExitPoint& cause, int64_t count) const;

 private:
  void add(const BootField& field, int64_t amount) const;

  JNIEnv* env_;
  jobject statistics_;
};

}  // namespace sunda
