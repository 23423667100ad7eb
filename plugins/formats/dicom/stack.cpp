#include "stack.hpp"

#include <algorithm>

namespace dicom {
namespace {

bool belong_together(const Slice& first, const Slice& second) {
  constexpr double tolerance = 1e-3;
  const Frame& a = *first.frame;
  const Frame& b = *second.frame;
  const auto kind = [](const Slice& slice) {
    return std::tuple(slice.encoding().rows, slice.encoding().columns, slice.encoding().samples,
                      slice.frame->placed, slice.frame->localizer);
  };
  return kind(first) == kind(second) && length(difference(a.along_row, b.along_row)) < tolerance &&
         length(difference(a.along_column, b.along_column)) < tolerance &&
         std::abs(a.spacing[0] / b.spacing[0] - 1) < tolerance &&
         std::abs(a.spacing[1] / b.spacing[1] - 1) < tolerance;
}

/// The largest first, and localizers last.
std::vector<Stack> stacks_of(const std::vector<Instance>& series) {
  std::vector<Stack> stacks;
  for (const Instance& file : series) {
    for (const Frame& frame : file.header.frames) {
      const Slice slice{&file, &frame};
      const auto found = std::ranges::find_if(
          stacks, [&](const Stack& stack) { return belong_together(stack[0], slice); });
      (found != stacks.end() ? *found : stacks.emplace_back()).push_back(slice);
    }
  }
  std::ranges::stable_sort(stacks, {}, [](const Stack& stack) {
    return std::pair(stack[0].frame->localizer, -std::ssize(stack));
  });
  return stacks;
}

/// Not every scanner marks its localizers, but they are a few planes across the main stack.
bool is_beside(const Stack& stack, const Stack& main) {
  constexpr size_t most_unmarked = 3;
  const Frame& frame = *stack[0].frame;
  const bool crosses = std::abs(dot(frame.normal(), main[0].frame->normal())) < 0.99;
  const bool unlike = crosses || !frame.placed || stack[0].encoding().samples > 1;
  return !main[0].frame->localizer &&
         (frame.localizer ||
          (unlike && stack.size() <= most_unmarked && 2 * stack.size() < main.size()));
}

std::string table_of(const std::vector<Stack>& stacks) {
  constexpr size_t most_listed = 24;
  std::string table;
  for (size_t index = 0; index < std::min(stacks.size(), most_listed); ++index) {
    const Slice& slice = stacks[index][0];
    const Vector normal = slice.frame->normal();
    table += vx::text("\n  stack ", index + 1, ": ", stacks[index].size(), " of ",
                      slice.encoding().columns, " x ", slice.encoding().rows, " pixels, spacing ",
                      slice.frame->spacing[0], ", normal (", normal[0] + 0.0, ", ", normal[1] + 0.0,
                      ", ", normal[2] + 0.0, "), such as ", slice.name());
  }
  return table;
}

}  // namespace

Stack choose_stack(const std::vector<Instance>& series, const vx::File& file,
                   const vx_sink* warnings) {
  const std::vector<Stack> stacks = stacks_of(series);
  if (const auto number = file.integer("stack", 1, std::ssize(stacks))) {
    return stacks[*number - 1];
  }
  std::vector<std::string> others;
  for (size_t index = 1; index < stacks.size(); ++index) {
    if (!is_beside(stacks[index], stacks[0])) {
      throw vx::file_error(vx::text("its slices form ", stacks.size(),
                                    " stacks of different size or orientation; choose one by "
                                    "adding #stack= and its number to the path:",
                                    table_of(stacks)));
    }
    for (const Slice& slice : stacks[index]) {
      others.push_back(slice.name());
    }
  }
  if (!others.empty()) {
    vx::warn(warnings,
             "localizers and other slices outside its stack are left out: " + listed(others));
  }
  return stacks[0];
}

}  // namespace dicom
