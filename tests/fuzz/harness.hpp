// What the fuzz targets share. Any input may be refused, but only with an error that is meant for
// the user.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "plugin/registry.hpp"

namespace fuzz {

/// Each target defines it.
void try_input(std::string_view input);

/// Ends the process, which makes the input a finding.
void require(bool holds, std::string_view claim);

/// Whether `body` succeeds. Any exception but a refusal is a finding.
bool accepts(const std::function<void()>& body);

/// Empty as each input starts.
const std::filesystem::path& folder();
void write_file(const std::filesystem::path& path, std::string_view bytes);

struct Part {
  std::string name;
  std::string_view bytes;
};

/// An input with several parts has a line "==> name" before each.
std::vector<Part> parts_of(std::string_view input);
/// Writes the parts whose names are plain paths into the folder.
void write_parts(const std::vector<Part>& parts);

std::shared_ptr<voxloom::host::Services> services();
/// With the operations, formats and CPU backend of the ordinary build.
voxloom::host::Registry& registry();

}  // namespace fuzz
