#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sunda::codegen {

/// Keeps machine code between runs. Any number of threads and processes may share a folder.
///
/// Nothing here reports failure: an entry that is damaged, that another user could have written, or
/// that another build of Sunda wrote is a miss, and one that cannot be written is dropped.
class DiskCache {
 public:
  static constexpr uint64_t kDefaultCapacity = uint64_t{64} << 20;

  /// Once the entries exceed `capacity` bytes, those used longest ago go.
  explicit DiskCache(std::filesystem::path folder, uint64_t capacity = kDefaultCapacity)
      : folder_(std::move(folder)), capacity_(capacity) {}

  std::optional<std::string> find(std::string_view key) const;
  void store(std::string_view key, std::string_view value) const;

 private:
  void evict() const;

  std::filesystem::path folder_;
  uint64_t capacity_;
};

}  // namespace sunda::codegen
