#include "diagnostics/wording.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace voxloom::host {
namespace {

/// Insertions, deletions, replacements and swaps of neighbours (Damerau, 1964).
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return result;
}

std::string trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(blanks) + 1));
}

std::string joined(const Names& names, std::string_view separator) {
  std::string result;
  for (size_t index = 0; index < names.size(); ++index) {
    result += index == 0 ? "" : separator;
    result += names[index];
  }
  return result;
}

std::string size_text(int64_t bytes) {
  constexpr std::array<const char*, 6> units = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
  auto size = static_cast<double>(bytes);
  size_t unit = 0;
  for (; size >= 1024 && unit + 1 < units.size(); ++unit) {
    size /= 1024;
  }
  return fmt::format("{:.{}f} {}", size, unit == 0 ? 0 : 1, units[unit]);
}

std::string suggestion(std::string_view wrong, const Names& choices) {
  constexpr size_t longest = 100;
  const std::string typed = lower_case(wrong.substr(0, longest));
  const size_t tolerated = std::max<size_t>(1, (typed.size() + 1) / 3);
  const std::string* best = nullptr;
  std::pair<bool, size_t> best_rank;
  for (const std::string& choice : choices) {
    if (choice.size() > 2 * longest) {
      continue;
    }
    const std::string known = lower_case(choice);
    const size_t distance = edit_distance(typed, known);
    const bool overlaps = std::min(typed.size(), known.size()) >= 3 &&
                          (known.find(typed) != std::string::npos || typed.starts_with(known));
    const bool close = distance <= tolerated && distance < std::max(typed.size(), known.size());
    const std::pair rank(!close, distance);
    if ((close || overlaps) && (best == nullptr || rank < best_rank)) {
      best = &choice;
      best_rank = rank;
    }
  }
  if (best != nullptr) {
    return fmt::format("; did you mean '{}'?", *best);
  }
  if (choices.empty() || choices.size() > 16) {
    return "";
  }
  return fmt::format("; the choices are {}", joined(choices));
}

}  // namespace voxloom::host
