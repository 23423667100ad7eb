// The commands for single images: info and convert.
#include "printing.hpp"

namespace cli {

ExitStatus info(const CommandLine& line, const voxloom::Context& context) {
  const voxloom::ImageInfo image = context.describe(line.arguments[0]);
  const voxloom::Geometry& geometry = image.geometry;
  const size_t rank = std::ranges::count_if(image.axes, [](char axis) { return axis >= 'x'; });
  Json spacing = Json::object();
  std::vector<std::vector<double>> direction;
  for (size_t axis = 0; axis < rank; ++axis) {
    spacing[std::string(1, "xyz"[axis])] = geometry.spacing[axis];
    direction.emplace_back(&geometry.direction[3 * axis], &geometry.direction[3 * axis] + rank);
  }
  const Json json = {
      {"axes", image.axes},
      {"shape", image.shape},
      {"dtype", to_string(image.type)},
      {"spacing", spacing},
      {"unit", text_or_null(geometry.unit)},
      {"origin", std::vector(geometry.origin.begin(), geometry.origin.begin() + rank)},
      {"direction", direction},
      {"time_step", geometry.time_step > 0 ? Json(geometry.time_step) : Json()},
      {"color", image.color}};
  if (line.json) {
    print_json(json);
    return all_done;
  }
  const auto numbers = [&](const double* first) {
    return fmt::format("{:.8g}", fmt::join(first, first + rank, ", "));
  };
  std::vector<Words> rows = {{"image", shape_text(image) + (image.color ? ", in colour" : "")},
                             {"spacing", numbers(geometry.spacing.data()) + " " + geometry.unit},
                             {"origin", numbers(geometry.origin.data())}};
  for (const auto& row : direction) {
    rows.push_back({&row == direction.data() ? "direction" : "", numbers(row.data())});
  }
  if (geometry.time_step > 0) {
    rows.push_back({"time step", fmt::format("{:.8g} s", geometry.time_step)});
  }
  print_rows(rows);
  return all_done;
}

ExitStatus convert(const CommandLine& line, const voxloom::Context& context) {
  context.convert(line.arguments[0], line.arguments[1]);
  return all_done;
}

}  // namespace cli
