#include "runtime/statistics.h"

#include <string_view>

namespace sunda {
namespace {

constexpr const char* kOwner = "java/util/stream/SundaStatistics";
const BootField kDispatches{kOwner, "dispatches", "J"};
const BootField kNeverRanItems{kOwner, "neverRanItems", "J"};
const BootField kAllocatedBytes{kOwner, "allocatedBytes", "J"};
const BootField kUploadedBytes{kOwner, "uploadedBytes", "J"};
const BootField kDownloadedBytes{kOwner, "downloadedBytes", "J"};
const BootField kRefills{kOwner, "refills", "J"};
const BootField kOverflows{kOwner, "overflows", "J"};
const BootField kTransferNanos{kOwner, "transferNanos", "J"};
const BootField kKernelNanos{kOwner, "kernelNanos", "J"};
const BootMethod kAddDeoptimizations{kOwner, "addDeoptimizations",
                                     "(Ljava/lang/String;Ljava/lang/String;J)V"};

}  // namespace

void Statistics::add_round(const RoundCosts& costs, int64_t never_ran_items,
                           bool pool_overflowed) const {
  add(kDispatches, costs.launches);
  add(kNeverRanItems, never_ran_items);
  add(kAllocatedBytes, costs.allocated_bytes);
  add(kUploadedBytes, costs.uploaded_bytes);
  add(kDownloadedBytes, costs.downloaded_bytes);
  add(kRefills, costs.refills);
  add(kOverflows, pool_overflowed ? 1 : 0);
  add(kTransferNanos, costs.transfer.count());
  add(kKernelNanos, costs.kernel.count());
}

void Statistics::add_exits(const ExitPoint& cause, int64_t count) const {
  const LocalFrame frame(env_);
  const std::string_view description = cause.description;
  const std::string_view line = description.substr(0, description.find(' ', description.find(':')));
  kAddDeoptimizations.call<void>(env_, statistics_, to_java_string(env_, name_of(cause.reason)),
                                 to_java_string(env_, line), jlong{count});
}

void Statistics::add(const BootField& field, int64_t amount) const {
  if (amount == 0) return;
  jfieldID id = field.id(env_);
  env_->SetLongField(statistics_, id, env_->GetLongField(statistics_, id) + amount);
}

}  // namespace sunda
