// The files that share one OME description.
#pragma once

#include <map>
#include <set>

#include "ome_xml.hpp"

namespace tiff_format::ome {

class FileSet {
 public:
  /// `listing` is that of the opened file, and must outlive the set.
  FileSet(const std::filesystem::path& opened, const Listing& listing);

  /// Their Pixels elements.
  [[nodiscard]] const std::vector<xml_node>& images() const { return images_; }
  /// The file that a TiffData element names, and all its pages.
  [[nodiscard]] std::filesystem::path file_of(const xml_node& run) const;
  const Pages& pages_of(const xml_node& run);
  /// The files that have been read besides the opened one.
  [[nodiscard]] std::vector<std::filesystem::path> companions() const;

  /// Names the files that are missing.
  static void require(const std::set<std::filesystem::path>& files);

 private:
  [[nodiscard]] xml_node root() const { return document_.document_element(); }
  void parse(const std::string& text);

  std::filesystem::path opened_;
  std::filesystem::path described_in_;
  const Listing& listing_;
  /// Of the opened file.
  std::string identifier_;
  pugi::xml_document document_;
  std::vector<xml_node> images_;
  /// Of all the files that the description names.
  std::set<std::string> names_;
  std::set<std::string> identifiers_;
  std::map<std::filesystem::path, Pages> others_;
};

}  // namespace tiff_format::ome
