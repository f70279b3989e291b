#include "runtime/exited_items.h"

#include <gtest/gtest.h>

#include <cstring>

namespace sunda {
namespace {

constexpr int kWords = abi::kRecordHeaderWords + 1;

void append(std::vector<int64_t>& words, int64_t item, uint16_t exit, int64_t value) {
  const abi::RecordHeader header{.item = item, .exit = exit, .cause = exit, .class_id = 0};
  words.resize(words.size() + kWords, value);
  std::memcpy(&words[words.size() - kWords], &header, sizeof header);
}

TEST(ExitedItems, NoRecordsMeanNoItems) {
  EXPECT_EQ(ExitedItems().size(), 0);
  EXPECT_EQ(ExitedItems({}, kWords).size(), 0);
}

TEST(ExitedItems, SortsItemsAndKeepsTheOrderOfEachOnesRecords) {
  std::vector<int64_t> words;
  append(words, int64_t{1} << 40, 1, 10);
  append(words, -3, 2, 20);
  append(words, int64_t{1} << 40, 0, 30);
  append(words, 7, 4, 40);
  const ExitedItems items(words, kWords);

  ASSERT_EQ(items.size(), 3);
  EXPECT_EQ(header_of(items[0].front()).item, -3);
  EXPECT_EQ(header_of(items[1].front()).exit, 4);
  ASSERT_EQ(items[2].size(), 2);
  EXPECT_EQ(items[2].front().back(), 10);
  EXPECT_EQ(items[2].back().back(), 30);
}

}  // namespace
}  // namespace sunda
