// The segments of a shared library, and the libraries that it needs.
#pragma once

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <vector>

#include <link.h>

#include "diagnostics/errors.hpp"

namespace voxloom::host {

/// What must be known of a library before it is loaded.
class ElfFile {
 public:
  /// The loader maps a library's segments unseen, and faults on one that lies past the file's end.
  explicit ElfFile(const std::filesystem::path& file) : stream_(file, std::ios::binary) {
    ElfW(Ehdr) header{};
    if (!read(header, 0) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_phentsize != sizeof(Segment)) {
      return;  // The loader says what is wrong with these.
    }
    const uint64_t size = std::filesystem::file_size(file);
    for (uint64_t index = 0; index < header.e_phnum; ++index) {
      Segment& segment = segments_.emplace_back();
      if (!read(segment, header.e_phoff + index * sizeof(segment)) ||
          segment.p_offset + segment.p_filesz > size) {
        fail(Kind::plugin, "it is cut short at {} bytes; copy it again", size);
      }
    }
  }

  std::vector<std::string> needed_libraries() {
    const auto dynamic = std::ranges::find(segments_, PT_DYNAMIC, &Segment::p_type);
    if (dynamic == segments_.end()) {
      return {};
    }
    uint64_t strings = 0;
    std::vector<uint64_t> offsets;
    ElfW(Dyn) entry{};
    for (uint64_t at = dynamic->p_offset; read(entry, at) && entry.d_tag != DT_NULL;
         at += sizeof(entry)) {
      if (entry.d_tag == DT_STRTAB) {
        strings = position_of(entry.d_un.d_ptr);
      } else if (entry.d_tag == DT_NEEDED) {
        offsets.push_back(entry.d_un.d_val);
      }
    }
    std::vector<std::string> names;
    for (const uint64_t offset : offsets) {
      std::getline(stream_.seekg(static_cast<std::streamoff>(strings + offset)),
                   names.emplace_back(), '\0');
    }
    return names;
  }

 private:
  using Segment = ElfW(Phdr);

  template <class Part>
  bool read(Part& part, uint64_t position) {
    stream_.seekg(static_cast<std::streamoff>(position))
        .read(reinterpret_cast<char*>(&part), sizeof(part));
    return !stream_.fail();
  }

  [[nodiscard]] uint64_t position_of(uint64_t address) const {
    for (const Segment& segment : segments_) {
      if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz) {
        return address - segment.p_vaddr + segment.p_offset;
      }
    }
    return 0;
  }

  std::ifstream stream_;
  std::vector<Segment> segments_;
};

}  // namespace voxloom::host
