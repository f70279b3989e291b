#include "hook/stored_zip.h"

namespace sunda {
namespace {

constexpr uint32_t kLocalHeader = 0x04034b50, kCentralHeader = 0x02014b50;
constexpr uint32_t kSizeFollowsData = 1 << 3;

uint32_t little_endian(ByteReader& reader, int size) {
  uint32_t value = 0;
  for (int i = 0; i < size; ++i) value |= uint32_t{reader.u1()} << (8 * i);
  return value;
}

ZipEntry read_entry(ByteReader& reader) {
  reader.take(2);  // The version.
  const uint32_t flags = little_endian(reader, 2);
  const uint32_t method = little_endian(reader, 2);
  reader.take(12);  // The time, the checksum and the compressed size.
  const uint32_t size = little_endian(reader, 4);
  const uint32_t name_length = little_endian(reader, 2);
  const uint32_t extra_length = little_endian(reader, 2);
  if (method != 0 || (flags & kSizeFollowsData) != 0) {
    throw ClassFormatError("the bridge's jar is compressed");
  }
  const Bytes name = reader.take(name_length);
  reader.take(extra_length);
  return {{reinterpret_cast<const char*>(name.data()), name.size()}, reader.take(size)};
}

}  // namespace

std::vector<ZipEntry> read_stored_zip(Bytes archive) {
  ByteReader reader(archive);
  std::vector<ZipEntry> entries;
  for (uint32_t header = little_endian(reader, 4); header != kCentralHeader;
       header = little_endian(reader, 4)) {
    if (header != kLocalHeader) throw ClassFormatError("the bridge's jar is damaged");
    entries.push_back(read_entry(reader));
  }
  return entries;
}

}  // namespace sunda
