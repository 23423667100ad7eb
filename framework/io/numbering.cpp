#include "io/numbering.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "diagnostics/errors.hpp"
#include "diagnostics/wording.hpp"
#include "io/file_name.hpp"

namespace voxloom::host {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view digits = "0123456789";

/// Text and runs of digits in turn, starting with text.
Names runs_of(const std::string& name) {
  Names runs;
  for (size_t at = 0; at < name.size();) {
    const size_t end =
        runs.size() % 2 == 0 ? name.find_first_of(digits, at) : name.find_first_not_of(digits, at);
    runs.push_back(name.substr(at, end - at));
    at = end;
  }
  return runs;
}

/// Each file's number.
std::vector<int64_t> numbers_of(const Paths& files, const fs::path& subject) {
  const Names first = runs_of(files.front().filename());
  std::optional<size_t> counting;
  for (const fs::path& file : files) {
    const Names runs = runs_of(file.filename());
    for (size_t index = 0; index < std::max(runs.size(), first.size()); ++index) {
      const bool comparable = runs.size() == first.size();
      if (comparable && runs[index] == first[index]) {
        continue;
      }
      if (!comparable || index % 2 == 0 || counting.value_or(index) != index) {
        fail(Kind::file,
             "cannot read {} as one stack: names such as {} and {} differ in more than one number; "
             "put %d in a file's name for the number that counts the planes, or * to take each "
             "file as an item",
             subject.string(), files.front().filename().string(), file.filename().string());
      }
      counting = index;
    }
  }
  std::vector<int64_t> numbers(files.size());
  for (size_t index = 0; counting && index < files.size(); ++index) {
    const std::string run = runs_of(files[index].filename())[*counting];
    if (std::from_chars(run.data(), run.data() + run.size(), numbers[index]).ec != std::errc()) {
      fail(Kind::file, "cannot read {} as one stack: {} is too large to number a plane",
           subject.string(), run);
    }
  }
  return numbers;
}

}  // namespace

std::optional<NumberField> number_field(std::string_view name) {
  for (size_t at = name.find('%'); at != std::string_view::npos; at = name.find('%', at + 1)) {
    const size_t end = name.find_first_not_of(digits, at + 1);
    if (end != std::string_view::npos && name[end] == 'd') {
      return NumberField{at, end + 1 - at};
    }
  }
  return std::nullopt;
}

std::string fault_in_output_name(const std::string& typed) {
  const fs::path path = typed.substr(0, start_of_options(typed));
  const std::string name = (path.has_filename() ? path : path.parent_path()).filename();
  const std::optional<NumberField> field = number_field(name);
  if (!field) {
    return "";
  }
  return fmt::format(
      "'{}' in an output's name stands for a numbered sequence, and those are read but not "
      "written; name one file, such as a TIFF stack",
      name.substr(field->start, field->length));
}

Paths files_numbered_like(const fs::path& pattern) {
  const std::string model = pattern.filename();
  const std::optional<NumberField> field = number_field(model);
  if (!field) {
    return {};
  }
  const std::string before = model.substr(0, field->start);
  const std::string after = model.substr(field->start + field->length);
  Paths files;
  std::error_code ignored;
  for (const auto& entry :
       fs::directory_iterator(pattern.has_parent_path() ? pattern.parent_path() : ".", ignored)) {
    const std::string name = entry.path().filename();
    if (name.size() > before.size() + after.size() && name.starts_with(before) &&
        name.ends_with(after) &&
        name.find_first_not_of(digits, before.size()) >= name.size() - after.size()) {
      files.push_back(pattern.parent_path() / name);
    }
  }
  return files;
}

Paths in_number_order(Paths files, const fs::path& subject) {
  std::ranges::sort(files);
  const std::vector<int64_t> numbers = numbers_of(files, subject);
  std::vector<size_t> order(files.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t index) { return numbers[index]; });
  // Every tenth frame is a sequence too, so the smallest step is the rule.
  int64_t step = INT64_MAX;
  for (size_t rank = 1; rank < order.size(); ++rank) {
    step = std::min(step, numbers[order[rank]] - numbers[order[rank - 1]]);
  }
  step = files.size() == 2 ? std::min<int64_t>(step, 1) : step;  // Two files show no rule.
  Paths sorted = {files[order.front()]};
  for (size_t rank = 1; rank < order.size(); ++rank) {
    const fs::path& file = files[order[rank]];
    const int64_t gap = numbers[order[rank]] - numbers[order[rank - 1]];
    if (gap == 0 || (gap != step && step > 0)) {
      fail(Kind::file, "cannot read {} as one stack: {} {} and {}", subject.string(),
           gap == 0 ? "the same number is in" : "a file is missing between",
           sorted.back().filename().string(), file.filename().string());
    }
    sorted.push_back(file);
  }
  return sorted;
}

}  // namespace voxloom::host
