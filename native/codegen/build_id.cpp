#include "codegen/build_id.h"

#include <elf.h>

#include <span>

/// The linker defines it as the start of the loaded file.
extern "C" [[gnu::visibility("hidden")]] const char file_start[] asm("__ehdr_start");

namespace sunda::codegen {
namespace {

constexpr size_t padded(size_t bytes) { return (bytes + 3) & ~size_t{3}; }

std::string_view find_in_notes(std::string_view notes) {
  while (notes.size() >= sizeof(Elf64_Nhdr)) {
    const auto* note = reinterpret_cast<const Elf64_Nhdr*>(notes.data());
    const size_t contents = sizeof(Elf64_Nhdr) + padded(note->n_namesz);
    if (note->n_type == NT_GNU_BUILD_ID) return notes.substr(contents, note->n_descsz);
    notes = notes.substr(contents + padded(note->n_descsz));
  }
  return {};
}

}  // namespace

std::string_view build_id() {
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(file_start);
  const auto* segments = reinterpret_cast<const Elf64_Phdr*>(file_start + header->e_phoff);
  for (const Elf64_Phdr& segment : std::span(segments, header->e_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    // Notes lie in the first loaded segment, which starts with the file.
    const std::string_view id = find_in_notes({file_start + segment.p_offset, segment.p_filesz});
    if (!id.empty()) return id;
  }
  return {};
}

}  // namespace sunda::codegen
