#include "io/formats.hpp"

#include <fstream>

#include "io/file_name.hpp"
#include "io/numbering.hpp"
#include "plugin/sink.hpp"

namespace voxloom::host {
namespace {

namespace fs = std::filesystem;

struct Match {
  std::string format;
  size_t length = 0;
};

Match by_extension(Registry& registry, const fs::path& file) {
  const std::string name = lower_case(file.filename().string());
  Match best;
  for (const Offer& offer : registry.offers(Offer::Kind::format)) {
    for (const std::string& extension : offer.words) {
      if (name.ends_with(extension) && extension.size() > best.length) {
        best = {offer.name, extension.size()};
      }
    }
  }
  return best;
}

template <class Function>
std::string extensions_with(Registry& registry, Function vx_format::* ability) {
  Names extensions;
  for (const vx_format* format : usable_formats(registry)) {
    if (format->*ability != nullptr) {
      std::ranges::copy(strings_of(format->extensions), std::back_inserter(extensions));
    }
  }
  return joined(extensions, " ");
}

const vx_format* by_contents(Registry& registry, const fs::path& file) {
  std::string head(1024, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.read(head.data(), std::ssize(head));
  head.resize(stream.gcount());
  for (const vx_format* format : usable_formats(registry)) {
    if (format->probe != nullptr && format->open != nullptr && format->probe(bytes_of(head)) != 0) {
      return format;
    }
  }
  return nullptr;
}

const vx_format* of_folder(Registry& registry, const fs::path& folder) {
  const auto knows_it = [&](const vx_format* format) {
    return format->open != nullptr && format->probe_folder != nullptr &&
           format->probe_folder(folder.c_str()) != 0;
  };
  if (const Match match = by_extension(registry, folder); match.length > 0) {
    if (const vx_format* format = registry.format(match.format); format->probe_folder != nullptr) {
      return format;
    }
  }
  const std::vector<const vx_format*> formats = usable_formats(registry);
  const auto found = std::ranges::find_if(formats, knows_it);
  return found != formats.end() ? *found : nullptr;
}

}  // namespace

std::vector<const vx_format*> usable_formats(Registry& registry) {
  std::vector<const vx_format*> formats;
  for (const Offer& offer : registry.offers(Offer::Kind::format)) {
    try {
      formats.push_back(registry.format(offer.name));
    } catch (const Error&) {
      continue;
    }
  }
  return formats;
}

bool has_image_extension(Registry& registry, const fs::path& file) {
  const Match match = by_extension(registry, file);
  return match.length > 0 && registry.format(match.format)->open != nullptr;
}

const vx_format* format_to_read(Registry& registry, const fs::path& file) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (error) {
    fail(Kind::file, "cannot read {}: {}", file.string(), error.message());
  }
  if (fs::is_directory(status)) {
    return of_folder(registry, file);
  }
  if (!fs::is_regular_file(status)) {
    fail(Kind::file, "cannot read {}: it is not a regular file", file.string());
  }
  const Match match = by_extension(registry, file);
  const vx_format* format =
      match.length > 0 ? registry.format(match.format) : by_contents(registry, file);
  if (format == nullptr || format->open == nullptr) {
    fail(Kind::file, "cannot read {}: it is in no known image format; the image formats are {}",
         file.string(), extensions_with(registry, &vx_format::open));
  }
  return format;
}

const vx_format& format_to_write(Registry& registry, const fs::path& file, uint32_t kind) {
  const Match match = by_extension(registry, file);
  const vx_format* format = match.length > 0 ? registry.format(match.format) : nullptr;
  if (kind == VX_VALUE_IMAGE && (format == nullptr || format->create == nullptr)) {
    fail(Kind::usage, "cannot write an image to {}: its name must end with one of {}",
         file.string(), extensions_with(registry, &vx_format::create));
  }
  if (kind != VX_VALUE_IMAGE && (format == nullptr || format->write_table == nullptr)) {
    fail(Kind::usage, "cannot write a table to {}: its name must end with one of {}", file.string(),
         extensions_with(registry, &vx_format::write_table));
  }
  return *format;
}

std::string stem_of(Registry& registry, const fs::path& file) {
  const fs::path path = FileName(file).path();
  std::string name = path.filename().string();
  std::error_code ignored;
  if (const size_t length = by_extension(registry, path).length; length > 0) {
    name.resize(name.size() - length);
  } else if (!fs::is_directory(path, ignored) &&
             path.extension().string().find_first_not_of(".0123456789") != std::string::npos) {
    name = path.stem().string();  // The numbers of a DICOM UID are no extension.
  }
  if (const auto field = number_field(name); field && !fs::exists(path, ignored)) {
    name.erase(field->start, field->length);
    name.resize(name.find_last_not_of("_-. ") + 1);
    return name.empty() ? fs::absolute(path).lexically_normal().parent_path().filename().string()
                        : name;
  }
  return name;
}

}  // namespace voxloom::host
