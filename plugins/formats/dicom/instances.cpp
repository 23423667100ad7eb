#include "instances.hpp"

#include <voxloom/sdk/parallel.hpp>

#include "decoders.hpp"
#include "storage/file.hpp"
#include "storage/paths.hpp"

namespace dicom {
namespace {

namespace fs = std::filesystem;
using Instances = std::vector<Instance>;

constexpr int64_t signature_bytes = 132;

bool is_dicom(const fs::path& path) {
  return has_signature(storage::File(path, O_RDONLY | O_NONBLOCK).head(signature_bytes));
}

bool has_dicom_extension(const fs::path& path) {
  return std::ranges::any_of(std::array{".dcm", ".dicom", ".ima"}, [&](const char* extension) {
    return storage::has_extension(path, extension);
  });
}

/// Like IM0001 or 1.2.840.1, and unlike README or scan2.png.
bool has_name_of_slice(const fs::path& path) {
  constexpr const char* digits = "0123456789";
  return path.filename().string().find_first_of(digits) != std::string::npos &&
         path.extension().string().find_first_not_of(digits, 1) == std::string::npos;
}

bool is_index(const fs::path& path) { return strcasecmp(path.filename().c_str(), "DICOMDIR") == 0; }
bool is_hidden(const fs::path& path) { return path.filename().string().starts_with('.'); }

/// The files of a disc with a DICOMDIR lie in the folders below it.
void list_files(const fs::path& folder, bool descend, std::vector<fs::path>& files) {
  const std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
  descend = descend || std::ranges::any_of(entries, is_index, &fs::directory_entry::path);
  for (const fs::directory_entry& entry : entries) {
    if (is_hidden(entry) || is_index(entry)) {
      continue;
    }
    if (entry.is_regular_file() || !entry.exists()) {
      files.push_back(entry);
    } else if (descend && entry.is_directory() && !entry.is_symlink()) {
      list_files(entry, descend, files);
    }
  }
}

Header describe(const fs::path& path) {
  if (!is_dicom(path)) {
    throw vx::file_error("it is not DICOM, or its start is damaged");
  }
  return ask_decoder({.path = path}).header;
}

Instances images_in(const vx_host* host, const fs::path& folder, const vx_sink* warnings) {
  std::vector<fs::path> paths;
  try {
    list_files(folder, false, paths);
  } catch (const fs::filesystem_error& error) {
    throw vx::file_error(vx::text(error.path1().string(), ": ", error.code().message()));
  }
  std::ranges::sort(paths);
  Instances files(paths.size());
  std::vector<char> suspect(paths.size(), 0);
  vx::parallel_for(host, std::ssize(paths), [&](int64_t index, int) {
    Instance& file = files[index] = {paths[index], paths[index].lexically_relative(folder)};
    try {
      if (has_dicom_extension(file.path) || is_dicom(file.path)) {
        file.header = describe(file.path);
      } else {
        suspect[index] = has_name_of_slice(file.path) ? 1 : 0;
      }
    } catch (const vx::Error& error) {
      throw vx::file_error(file.about(error.what()) + "; restore it, or move it out of the folder");
    }
  });
  std::vector<std::string> suspects;
  for (size_t index = 0; index < files.size(); ++index) {
    if (suspect[index] != 0) {
      suspects.push_back(files[index].name);
    }
  }
  if (!suspects.empty()) {
    vx::warn(warnings, "files that are named like slices but are not DICOM are left out: " +
                           listed(suspects));
  }
  std::erase_if(files, [](const Instance& file) { return !file.header.is_image; });
  if (files.empty()) {
    throw vx::file_error("it holds no DICOM image; name the folder that holds the slices");
  }
  return files;
}

}  // namespace

std::string listed(const std::vector<std::string>& names) {
  constexpr size_t most = 8;
  std::string list;
  for (size_t index = 0; index < std::min(names.size(), most); ++index) {
    list += (index == 0 ? "" : ", ") + names[index];
  }
  return names.size() > most ? vx::text(list, " and ", names.size() - most, " more") : list;
}

bool has_signature(std::string_view head) {
  if (head.size() < signature_bytes) {
    return false;
  }
  // Without a preamble, a file starts with a short, early element of group 2 or 8.
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  const bool early = (head[0] == 2 || head[0] == 8) && head[1] == 0 &&
                     static_cast<uint8_t>(head[2]) <= 0x20 && head[3] == 0;
  const bool is_explicit = is_capital(head[4]) && is_capital(head[5]);
  const bool is_implicit = head[4] != 0 && head[5] == 0 && head[6] == 0;
  return head.substr(128, 4) == "DICM" || (early && (is_explicit || is_implicit) && head[7] == 0);
}

bool holds_dicom(const fs::path& folder) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != end(entry); entry.increment(error)) {
    try {
      if (!is_hidden(*entry) && entry->is_regular_file() &&
          (has_dicom_extension(*entry) || is_dicom(*entry))) {
        return true;
      }
    } catch (const std::exception&) {
      continue;
    }
  }
  return false;
}

Instances find_images(const vx_host* host, const fs::path& path, const vx_sink* warnings) {
  if (fs::is_directory(path)) {
    return images_in(host, path, warnings);
  }
  Header header = describe(path);
  if (!header.is_image) {
    throw vx::file_error(
        is_index(path) ? "it is an index of images; name its folder instead"
                       : vx::text("it holds no image: its modality is '", header.modality, "'"));
  }
  return {{path, "", std::move(header)}};
}

}  // namespace dicom
