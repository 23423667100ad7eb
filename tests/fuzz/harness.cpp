#include "harness.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include <unistd.h>

#include "diagnostics/errors.hpp"

namespace fuzz {

namespace fs = std::filesystem;
using namespace voxloom::host;

void require(bool holds, std::string_view claim) {
  if (!holds) {
    dprintf(STDERR_FILENO, "FINDING: expected that %s\n", std::string(claim).c_str());
    std::abort();
  }
}

bool accepts(const std::function<void()>& body) {
  try {
    body();
    return true;
  } catch (...) {
    const voxloom::Error error = current_error();
    require(error.kind() == Kind::usage || error.kind() == Kind::file,
            fmt::format("the input is refused, but: {}", error.what()));
    return false;
  }
}

const fs::path& folder() {
  static const fs::path path = fs::temp_directory_path() / fmt::format("fuzz-{}", getpid());
  return path;
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  std::ofstream(path, std::ios::binary) << bytes;
}

std::vector<Part> parts_of(std::string_view input) {
  constexpr std::string_view mark = "\n==> ";
  std::vector<Part> parts;
  while (input.starts_with(mark.substr(1)) && input.find('\n') != std::string_view::npos) {
    const size_t start = input.find('\n') + 1;
    const size_t end = std::min(input.find(mark, start), input.size());
    const std::string_view name = input.substr(0, start - 1).substr(mark.size() - 1);
    parts.push_back({std::string(name), input.substr(start, end - start)});
    input.remove_prefix(std::min(end + 1, input.size()));
  }
  return parts;
}

void write_parts(const std::vector<Part>& parts) {
  for (const auto& [name, bytes] : parts) {
    const auto is_plain = [](char letter) { return letter >= ' ' && letter <= 'z'; };
    if (std::ranges::all_of(name, is_plain) && !name.starts_with('/') &&
        name.find("..") == std::string::npos && name.size() < 100) {
      write_file(folder() / name, bytes);
    }
  }
}

std::shared_ptr<Services> services() {
  static const auto shared =
      std::make_shared<Services>(1, fs::temp_directory_path(), [](uint32_t, const std::string&) {});
  return shared;
}

Registry& registry() {
  static Registry shared = [] {
    std::vector<fs::path> plugins;
    for (const fs::path& file : fs::directory_iterator(OPERATIONS_FOLDER)) {
      const std::string name = file.stem();
      if (file.extension() == ".so" && (!name.starts_with("backend_") || name == "backend_cpu")) {
        plugins.push_back(file);
      }
    }
    return Registry(plugins, services());
  }();
  return shared;
}

}  // namespace fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer gives the name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  fuzz::try_input({data, size});
  std::filesystem::remove_all(fuzz::folder());
  return 0;
}
