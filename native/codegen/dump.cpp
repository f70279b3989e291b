#include "codegen/dump.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>

#include "support/refusal.h"
#include "support/settings.h"

namespace sunda::codegen {

Dump::Dump() {
  const std::string& folder = settings().test.dump_folder;
  if (folder.empty()) return;
  static std::atomic<int> count = 0;
  std::error_code reported_by_write;
  std::filesystem::create_directories(folder, reported_by_write);
  stem_ = fmt::format("{}/kernel-{}-{}", folder, getpid(), count++);
}

void Dump::write(std::string_view suffix, std::string_view contents) const {
  if (!enabled()) return;
  const std::string path = fmt::format("{}.{}", stem_, suffix);
  std::ofstream file(path, std::ios::binary);
  if (!(file << contents << std::flush)) throw Refusal("sunda.test.dump: cannot write " + path);
}

}  // namespace sunda::codegen
