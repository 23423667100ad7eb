// The small parsers. Each part's name says which one takes it.
#include "batch/records.hpp"

#include <map>

#include "api/settings.hpp"
#include "batch/journal.hpp"
#include "device/selector.hpp"
#include "files/entry_file.hpp"
#include "harness.hpp"
#include "plugin/elf_file.hpp"
#include "transform_file.hpp"

namespace {

namespace fs = std::filesystem;
using namespace voxloom::host;
using fuzz::folder;

/// The bytes follow what a sound record starts with, and get a right checksum.
void try_record(const std::string& bytes) {
  const PipelineFile file = parse_pipeline(start_of("", "{inputs: {a: a}, outputs: {a: b}}"));
  Record record(file, {{}, {folder() / "a"}}, {{Pattern("b", folder())}});
  record.note_companions({{}});
  record.save({}, {}, *fuzz::services());
  const fs::path records = folder() / ".voxloom-resume";
  const std::string key = "\"a\" \"../b\"\n";
  const std::string sound = read_entry(records, key);
  fuzz::require(!sound.empty(), "the target knows the record's key");
  constexpr size_t bytes_of_empty_listings = 32;
  const size_t listings = bytes.size() % 16 < 8 ? 0 : bytes_of_empty_listings;
  write_entry(records, key, sound.substr(0, sound.size() - listings) + bytes);
  SourceFiles sources;
  static_cast<void>(record.load(sources));
}

void try_journal(const std::string& bytes) {
  fuzz::write_file(folder() / "journal", bytes);
  std::optional<Journal> journal;
  try {
    journal.emplace(folder() / "journal");
  } catch (const voxloom::Error&) {
    return;  // Of whatever kind: a crash outside any item counts as internal.
  }
  voxloom::ItemReport report;
  std::vector<voxloom::Table> tables;
  journal->recall(0, report, tables);
}

void try_transform(const std::string& bytes) {
  fuzz::write_file(folder() / "a.tfm", bytes);
  for (int rank = 1; rank <= 3; ++rank) {
    try {
      geometry::read_transform(folder() / "a.tfm", rank);
    } catch (const vx::Error& error) {
      fuzz::require(error.status() == VX_ERROR_INVALID, error.what());
    }
  }
}

void try_entry(const std::string& bytes) {
  write_entry(folder() / "entries", "key", "");
  fuzz::write_file(*fs::directory_iterator(folder() / "entries"), bytes);
  read_entry(folder() / "entries", "key");
}

void try_manifest(const std::string& bytes) {
  fuzz::write_file(folder() / "a.manifest", bytes);
  read_manifest(folder() / "a.so");
}

void try_library(const std::string& bytes) {
  fuzz::write_file(folder() / "a.so", bytes);
  try {
    ElfFile(folder() / "a.so").needed_libraries();
  } catch (const voxloom::Error& error) {
    fuzz::require(error.kind() == Kind::plugin, error.what());
  }
}

void try_settings(const std::string& bytes) {
  fuzz::write_file(folder() / ".voxloom.yaml", bytes);
  completed({.project_folder = folder()});
}

void try_selector(const std::string& bytes) {
  static DeviceList devices(fuzz::registry(), fuzz::services(), {});
  fuzz::require(!select_devices(devices, bytes).empty(), "a selector gives a device");
}

void try_size(const std::string& bytes) {
  fuzz::require(voxloom::parse_size(bytes) > 0, "a size is positive");
}

}  // namespace

void fuzz::try_input(std::string_view input) {
  static const std::map<std::string, void (*)(const std::string&)> parsers = {
      {"record", try_record},   {"entry", try_entry},       {"manifest", try_manifest},
      {"library", try_library}, {"settings", try_settings}, {"selector", try_selector},
      {"size", try_size},       {"journal", try_journal},   {"transform", try_transform}};
  for (const Part& part : parts_of(input)) {
    if (const auto parser = parsers.find(part.name); parser != parsers.end()) {
      accepts([&] { parser->second(std::string(part.bytes)); });
    }
  }
}
