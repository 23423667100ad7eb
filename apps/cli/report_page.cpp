#include "report_page.hpp"

#include "presentation/html.hpp"
#include "report.hpp"
#include "temporary_folder.hpp"
#include "whole_files.hpp"

namespace cli {
namespace {

/// Later items get JPEG, whose outlines are softer, to keep a large batch's page within reason.
constexpr size_t lossless_items = 200;

constexpr std::string_view style = R"(
body { font: 15px system-ui, sans-serif; margin: 2em; color: #1c2430; background: #fff }
main { display: flex; flex-wrap: wrap; gap: 1em; margin: 1em 0 }
article { border: 1px solid #c9d1dc; padding: .7em; width: min-content; min-width: 320px }
article.failed { border: 2px solid #b91c1c } .failed pre, .error { color: #b91c1c }
h2 { font-size: 1em; margin: 0 } h2, pre, td { overflow-wrap: anywhere; white-space: pre-wrap }
.figures { display: flex; gap: .5em } figure { margin: .5em 0 } img { display: block }
th { text-align: left; vertical-align: top; padding-right: 1em }
th, figcaption, summary, .facts { color: #56657a; font-weight: normal }
)";

std::string table_of(const Json& entries) {
  std::string rows;
  for (const auto& [name, value] : entries.items()) {
    rows += fmt::format("<tr><th>{}<td>{}", escaped(name), escaped(value.get<std::string>()));
  }
  return fmt::format("<table>{}</table>", rows);
}

std::string card_of(const Json& item, std::string_view figures) {
  Words title;
  for (const auto& [name, value] :
       item[item["wildcards"].empty() ? "inputs" : "wildcards"].items()) {
    title.push_back(fmt::format("{}={}", name, value.get<std::string>()));
  }
  const std::string status = item["status"];
  const std::string where =
      item["device"].is_null()
          ? ""
          : fmt::format(" on {} in {:.3g} s", item["device"].get<std::string>(),
                        item["seconds"].get<double>());
  return fmt::format(
      "<article class='{0}'><h2>{1}</h2><div class='facts'>{0}{2}</div><div "
      "class='figures'>{3}</div>{4}"
      "<details><summary>Files</summary>{5}{6}{7}</details></article>\n",
      status, escaped(joined(title)), escaped(where), figures,
      item["error"].is_null() ? "" : "<pre>" + escaped(item["error"].get<std::string>()) + "</pre>",
      table_of(item["inputs"]), table_of(item["outputs"]), table_of(item["parameters"]));
}

}  // namespace

void ReportPage::add_thumbnails(size_t item, const std::vector<voxloom::Thumbnail>& thumbnails) {
  const TemporaryFolder folder;
  const std::string format = item < lossless_items ? "png" : "jpeg";
  const std::filesystem::path file = folder.path() / ("thumbnail." + format);
  std::string figures;
  for (const auto& [caption, picture] : thumbnails) {
    context_.write(picture, file);
    figures += fmt::format(
        "<figure><img loading='lazy' alt='{0}' src='{1}'><figcaption>{0}</figcaption></figure>",
        escaped(caption), data_url("image/" + format, contents_of(file)));
  }
  const std::lock_guard lock(mutex_);
  figures_[item] = std::move(figures);
}

std::string ReportPage::text(const voxloom::Report& report) const {
  const Json json = report_json(report, context_);
  std::string page = fmt::format(
      "<!DOCTYPE html>\n<html lang='en'><meta charset='utf-8'><title>Voxloom "
      "report</title><style>{}</style>\n"
      "<h1>{}</h1><p class='facts'>Voxloom {}, {:.3g} s</p>{}\n",
      style, summary_of(report), voxloom::version(), report.seconds, table_of(json["devices"]));
  for (const std::string& error : report.errors) {
    page += fmt::format("<pre class='error'>{}</pre>\n", escaped(error));
  }
  page += fmt::format("<details><summary>Pipeline</summary><pre>{}</pre></details>\n<main>\n",
                      escaped(json_text(json["pipeline"])));
  for (size_t index = 0; index < report.items.size(); ++index) {
    page += card_of(json["items"][index],
                    figures_.contains(index) ? std::string_view(figures_.at(index)) : "");
  }
  return page + "</main></html>\n";
}

}  // namespace cli
