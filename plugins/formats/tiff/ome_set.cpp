#include "ome_set.hpp"

#include "storage/paths.hpp"

namespace tiff_format::ome {
namespace {

namespace fs = std::filesystem;

/// The root's UUID, found without parsing the whole description in each file of a set.
std::string identifier_in(std::string_view description) {
  const size_t start = std::min(description.find("<OME"), description.find(":OME "));
  if (start == std::string_view::npos) {
    return "";
  }
  const std::string_view tag =
      description.substr(start + 1, description.find('>', start) - start - 1);
  pugi::xml_document root;
  root.load_string(vx::text('<', tag, "/>").c_str());
  return root.document_element().attribute("UUID").value();
}

template <class Read>
auto from_companion(const fs::path& file, const Read& read) {
  try {
    return read(file);
  } catch (const vx::Error& error) {
    throw vx::file_error("its companion " + file.string() + ": " + error.what());
  }
}

std::string text_of(const fs::path& file) {
  return storage::File(file, O_RDONLY | O_NONBLOCK).description();
}

}  // namespace

FileSet::FileSet(const fs::path& opened, const Listing& listing)
    : opened_(opened),
      described_in_(opened),
      listing_(listing),
      identifier_(identifier_in(listing.description)) {
  parse(listing.description);
  if (const auto binary = children(root(), "BinaryOnly"); !binary.empty()) {
    described_in_ = storage::companion_path(opened, binary[0].attribute("MetadataFile").value());
    require({described_in_});
    parse(storage::has_extension(described_in_, ".ome") ||
                  storage::has_extension(described_in_, ".xml")
              ? from_companion(described_in_, text_of)
              : from_companion(described_in_, list_pages).description);
  }
  for (const xml_node& image : children(root(), "Image")) {
    for (const xml_node& pixels : children(image, "Pixels")) {
      images_.push_back(pixels);
      for (const xml_node& run : children(pixels, "TiffData")) {
        for (const xml_node& file : children(run, "UUID")) {
          identifiers_.insert(file.child_value());
          names_.insert(file.attribute("FileName").value());
        }
      }
    }
  }
}

void FileSet::parse(const std::string& text) {
  if (const auto result = document_.load_buffer(text.data(), text.size()); !result) {
    throw damaged(result.description());
  }
}

fs::path FileSet::file_of(const xml_node& run) const {
  const std::vector<xml_node> files = children(run, "UUID");
  if (files.empty()) {
    return described_in_;
  }
  const std::string name = files[0].attribute("FileName").value();
  const std::string identifier = files[0].child_value();
  // A file that was renamed is known by its identifier, or as the only one.
  if (!names_.contains(opened_.filename()) && !listing_.pages.empty() &&
      (identifier_.empty() ? names_.size() == 1 && identifiers_.size() == 1
                           : identifier == identifier_)) {
    return opened_;
  }
  if (!name.empty()) {
    return name == opened_.filename() ? opened_ : storage::companion_path(described_in_, name);
  }
  if (identifier != root().attribute("UUID").value()) {
    throw damaged("it gives no name for the file " + identifier);
  }
  return described_in_;
}

const Pages& FileSet::pages_of(const xml_node& run) {
  const fs::path file = file_of(run);
  if (file == opened_) {
    return listing_.pages;
  }
  if (!others_.contains(file)) {
    Listing listing = from_companion(file, list_pages);
    const std::vector<xml_node> named = children(run, "UUID");
    const std::string found = identifier_in(listing.description);
    // Some programs put the same description into every file.
    if (!named.empty() && !found.empty() && found != named[0].child_value() &&
        found != identifier_) {
      throw vx::file_error("its companion " + file.string() +
                           " belongs to another set; keep each set in a folder of its own");
    }
    others_[file] = std::move(listing.pages);
  }
  return others_[file];
}

void FileSet::require(const std::set<fs::path>& files) {
  constexpr int most_named = 5;
  std::string names;
  int missing = 0;
  for (const fs::path& file : files) {
    std::error_code ignored;
    if (!fs::exists(file, ignored) && ++missing <= most_named) {
      names += vx::text(names.empty() ? "" : ", ", file.filename().string());
    }
  }
  if (missing > 0) {
    throw vx::file_error(
        vx::text("it is one file of an OME-TIFF set that lacks ", names,
                 missing > most_named ? vx::text(" and ", missing - most_named, " more") : "",
                 "; keep the set in one folder, under its original names"));
  }
}

std::vector<fs::path> FileSet::companions() const {
  std::set<fs::path> files = {described_in_};
  for (const auto& [file, pages] : others_) {
    files.insert(file);
  }
  files.erase(opened_);
  return {files.begin(), files.end()};
}

}  // namespace tiff_format::ome
