#include "codegen/disk_cache.h"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <fstream>
#include <thread>
#include <vector>

#include "codegen/temporary_folder.h"

namespace sunda::codegen {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class DiskCacheTest : public testing::Test {
 protected:
  std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

  TemporaryFolder root;
  fs::path folder = root.path() / "cache" / "kernels";
  DiskCache cache{folder};
};

TEST_F(DiskCacheTest, FindsWhatWasStoredUnderTheSameKey) {
  const std::string value("a\0b", 3);
  EXPECT_EQ(cache.find("key"), std::nullopt);
  cache.store("key", value);
  EXPECT_EQ(DiskCache(folder).find("key"), value);
  EXPECT_EQ(cache.find("other"), std::nullopt);
}

TEST_F(DiskCacheTest, IsPrivate) {
  cache.store("key", "value");
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(files()[0]).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  fs::permissions(files()[0], fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(cache.find("key"), std::nullopt);
}

TEST_F(DiskCacheTest, MissesAfterAnyDamageAndRecovers) {
  cache.store("key", "value");
  const fs::path file = files()[0];
  for (uintmax_t at = 0, size = fs::file_size(file); at < size; ++at) {
    std::fstream(file).seekp(static_cast<std::streamoff>(at)).put('#');
    EXPECT_EQ(cache.find("key"), std::nullopt) << "changed byte " << at;
    fs::resize_file(file, at);
    EXPECT_EQ(cache.find("key"), std::nullopt) << "cut at " << at;
    cache.store("key", "value");
    EXPECT_EQ(cache.find("key"), "value");
  }
}

TEST_F(DiskCacheTest, MissesAnEntryThatWasRenamed) {
  cache.store("first", "1");
  const fs::path first = files()[0];
  fs::remove(first);
  cache.store("second", "2");
  fs::rename(files()[0], first);
  EXPECT_EQ(cache.find("first"), std::nullopt);
}

TEST_F(DiskCacheTest, DoesNotWaitOnAPipe) {
  cache.store("key", "value");
  const fs::path file = files()[0];
  fs::remove(file);
  ASSERT_EQ(mkfifo(file.c_str(), S_IRWXU), 0);
  EXPECT_EQ(cache.find("key"), std::nullopt);
}

TEST_F(DiskCacheTest, CopesWithAFolderThatCannotBeMade) {
  std::ofstream(root.path() / "cache") << "a file is in the way";
  cache.store("key", "value");
  EXPECT_EQ(cache.find("key"), std::nullopt);
}

TEST_F(DiskCacheTest, EvictsWhatWasUsedLongestAgo) {
  const DiskCache small(folder, 2500);
  const std::string value(1000, 'x');
  small.store("used", value);
  small.store("unused", value);
  std::ofstream(folder / "notes.txt") << std::string(5000, 'x');
  for (const fs::path& file : files()) fs::last_write_time(file, fs::last_write_time(file) - 1h);
  ASSERT_EQ(small.find("used"), value);
  small.store("new", value);
  EXPECT_EQ(small.find("unused"), std::nullopt);
  EXPECT_EQ(small.find("used"), value);
  EXPECT_EQ(small.find("new"), value);
  EXPECT_TRUE(fs::exists(folder / "notes.txt"));
}

TEST_F(DiskCacheTest, GivesWholeEntriesUnderContention) {
  const std::string value(100'000, 'x');
  cache.store("key", value);
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&] {
      for (int round = 0; round < 20; ++round) {
        cache.store("key", value);
        EXPECT_TRUE(cache.find("key") == value);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(files().size(), 1U);
}

}  // namespace
}  // namespace sunda::codegen
