// An entry is a file, named by a hash of the build and the key. It holds a hash of that name and
// the value, and then the value.
#include "codegen/disk_cache.h"

#include <fcntl.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <vector>

#include "codegen/build_id.h"

namespace sunda::codegen {
namespace {

namespace fs = std::filesystem;

constexpr size_t kHashLength = size_t{2} * LLVM_BLAKE3_OUT_LEN;
constexpr std::string_view kExtension = ".kernel";

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

File adopt(int descriptor, const char* mode) { return {fdopen(descriptor, mode), fclose}; }

std::string hash(std::string_view fixed_length_prefix, std::string_view rest) {
  llvm::BLAKE3 hasher;
  hasher.update(fixed_length_prefix);
  hasher.update(rest);
  return llvm::toHex(hasher.final(), /*LowerCase=*/true);
}

std::string name_of(std::string_view key) { return hash(build_id(), key).append(kExtension); }

/// Reads a file that only this user can have written, and marks it as used.
std::optional<std::string> read_private(const fs::path& path, uint64_t max_bytes) {
  const File file = adopt(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC), "r");
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0 || !S_ISREG(status.st_mode) ||
      status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0 ||
      static_cast<uint64_t>(status.st_size) > max_bytes) {
    return std::nullopt;
  }
  std::string contents(status.st_size, '\0');
  contents.resize(fread(contents.data(), 1, contents.size(), file.get()));
  futimens(fileno(file.get()), nullptr);
  return contents;
}

/// Readers see the old file or the whole new one.
void write_private(const fs::path& path, std::string_view contents) {
  std::string temporary = path.parent_path() / "XXXXXX";
  temporary += kExtension;
  const File file =
      adopt(mkostemps(temporary.data(), static_cast<int>(kExtension.size()), O_CLOEXEC), "w");
  if (!file) return;
  const bool written = fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size() &&
                       fflush(file.get()) == 0;
  if (!written || rename(temporary.c_str(), path.c_str()) != 0) unlink(temporary.c_str());
}

void create_private(const fs::path& folder) {
  if (mkdir(folder.c_str(), S_IRWXU) == 0 || errno != ENOENT || !folder.has_parent_path()) return;
  create_private(folder.parent_path());
  mkdir(folder.c_str(), S_IRWXU);
}

}  // namespace

std::optional<std::string> DiskCache::find(std::string_view key) const {
  const std::string name = name_of(key);
  const std::optional<std::string> contents = read_private(folder_ / name, capacity_);
  if (!contents || contents->size() < kHashLength) return std::nullopt;
  std::string value = contents->substr(kHashLength);
  if (!contents->starts_with(hash(name, value))) return std::nullopt;
  return value;
}

void DiskCache::store(std::string_view key, std::string_view value) const {
  if (build_id().empty()) return;
  const std::string name = name_of(key);
  create_private(folder_);
  write_private(folder_ / name, hash(name, value).append(value));
  evict();
}

void DiskCache::evict() const {
  struct Entry {
    fs::file_time_type used;
    uint64_t bytes;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator file(folder_, error), end; file != end; file.increment(error)) {
    if (file->path().extension() != kExtension) continue;
    const uint64_t bytes = file->file_size(error);
    if (!error) entries.push_back({file->last_write_time(error), bytes, file->path()});
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  uint64_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.bytes;
    if (total > capacity_) fs::remove(entry.path, error);
  }
}

}  // namespace sunda::codegen
