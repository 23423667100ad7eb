// A run's report as one self-contained page.
#pragma once

#include <mutex>

#include "printing.hpp"

namespace cli {

class ReportPage {
 public:
  explicit ReportPage(const voxloom::Context& context) : context_(context) {}

  /// Several threads may call it at once.
  void add_thumbnails(size_t item, const std::vector<voxloom::Thumbnail>& thumbnails);
  [[nodiscard]] std::string text(const voxloom::Report& report) const;

 private:
  const voxloom::Context& context_;
  std::mutex mutex_;
  /// As HTML, by item.
  std::map<size_t, std::string> figures_;
};

}  // namespace cli
