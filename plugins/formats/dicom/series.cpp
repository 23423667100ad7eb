#include "series.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <strings.h>

#include "storage/numbers.hpp"

namespace dicom {
namespace {

using Series = std::vector<Instance>;

/// In the order of their numbers.
std::vector<Series> grouped(Series files) {
  std::map<std::pair<std::string, std::string>, Series> by_identity;
  for (Instance& file : files) {
    by_identity[{file.header.series_uid, file.header.series_number}].push_back(std::move(file));
  }
  std::vector<Series> all;
  all.reserve(by_identity.size());
  for (auto& [identity, series] : by_identity) {
    all.push_back(std::move(series));
  }
  std::ranges::stable_sort(all, {}, [](const Series& series) {
    return storage::number_in<int64_t>(series[0].header.series_number);
  });
  return all;
}

std::string table_of(const std::vector<Series>& all) {
  std::string table;
  for (const Series& series : all) {
    const Header& header = series[0].header;
    table += vx::text("\n  series ", header.series_number.empty() ? "?" : header.series_number,
                      " \"", header.description, "\": ", header.modality, ", ", series.size(),
                      series.size() == 1 ? " file" : " files", ", UID ", header.series_uid);
  }
  return table;
}

Series chosen(std::vector<Series> all, const std::optional<std::string>& name) {
  if (!name) {
    if (all.size() > 1) {
      throw vx::file_error(vx::text("it holds ", all.size(),
                                    " series; choose one by adding #series= and its number, "
                                    "description or UID to the path:",
                                    table_of(all)));
    }
    return std::move(all[0]);
  }
  const auto number = storage::number_in<int64_t>(*name);
  const auto by_identity = [&](const Series& series) {
    const Header& header = series[0].header;
    return header.series_uid == *name ||
           (number && storage::number_in<int64_t>(header.series_number) == number);
  };
  const bool identified = std::ranges::any_of(all, by_identity);
  const std::string table = table_of(all);
  std::erase_if(all, [&](const Series& series) {
    return identified ? !by_identity(series)
                      : strcasecmp(series[0].header.description.c_str(), name->c_str()) != 0;
  });
  if (all.empty()) {
    throw vx::file_error(vx::text("it has no series '", *name, "'; it has:", table));
  }
  if (all.size() > 1) {
    throw vx::file_error(
        vx::text("'", *name, "' fits ", all.size(), " series; choose by UID:", table_of(all)));
  }
  return std::move(all[0]);
}

/// Some anonymizers give every slice one UID, so that alone does not make a copy.
void drop_copies(Series& series, const vx_sink* warnings) {
  std::set<std::tuple<std::string, double, Vector, double, double>> seen;
  std::vector<std::string> copies;
  Series originals;
  for (Instance& file : series) {
    const Frame& frame = file.header.frames[0];
    const std::string& uid = file.header.instance_uid;
    if (uid.empty() ||
        seen.emplace(uid, frame.instance, frame.position, frame.clock, frame.delay).second) {
      originals.push_back(std::move(file));
    } else {
      copies.push_back(file.name);
    }
  }
  series = std::move(originals);
  if (!copies.empty()) {
    vx::warn(warnings, "copies of other files are left out: " + listed(copies));
  }
}

}  // namespace

Series open_series(const vx_host* host, const vx::File& file, const vx_sink* warnings) {
  Series series = chosen(grouped(find_images(host, file.path(), warnings)), file.option("series"));
  std::set<std::string> warned = {""};
  for (const Instance& instance : series) {
    if (!instance.header.fault.empty()) {
      throw vx::file_error(instance.about(instance.header.fault));
    }
    if (warned.insert(instance.header.warning).second) {
      vx::warn(warnings, instance.about(instance.header.warning));
    }
  }
  drop_copies(series, warnings);
  return series;
}

}  // namespace dicom
