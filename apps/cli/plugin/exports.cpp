// Reads a library's dynamic symbols without loading it.
#include <link.h>

#include "plugin/checks.hpp"
#include "whole_files.hpp"

namespace cli {

void check_exports(const std::filesystem::path& file) {
  const std::string bytes = contents_of(file);
  const auto read = [&]<class T>(T part, uint64_t table, uint64_t index) {
    bytes.copy(reinterpret_cast<char*>(&part), sizeof(T),
               std::min(table + index * sizeof(T), bytes.size()));
    return part;
  };
  const auto header = read(ElfW(Ehdr){}, 0, 0);
  Words extra;
  for (uint64_t section = 0; section < header.e_shnum; ++section) {
    const auto symbols = read(ElfW(Shdr){}, header.e_shoff, section);
    const uint64_t names = read(ElfW(Shdr){}, header.e_shoff, symbols.sh_link).sh_offset;
    for (uint64_t index = 0;
         symbols.sh_type == SHT_DYNSYM && index < symbols.sh_size / sizeof(ElfW(Sym)); ++index) {
      const auto symbol = read(ElfW(Sym){}, symbols.sh_offset, index);
      const std::string name = &bytes[std::min(names + symbol.st_name, bytes.size())];
      // Weak symbols are the standard library's templates, and the linker adds the rest.
      const bool is_own = symbol.st_shndx != SHN_UNDEF && symbol.st_shndx != SHN_ABS &&
                          ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL;
      const Words usual = {"voxloom_plugin_v1", "_init", "_fini", "_end", "_edata", "__bss_start"};
      if (is_own && std::ranges::count(usual, name) == 0) {
        extra.push_back(name);
      }
    }
  }
  if (!extra.empty()) {
    throw std::runtime_error(fmt::format(
        "it also exports {}{}, which another library's could replace; "
        "build it with voxloom_add_plugin() or -fvisibility=hidden",
        extra[0], extra.size() > 1 ? fmt::format(" and {} more", extra.size() - 1) : ""));
  }
}

}  // namespace cli
