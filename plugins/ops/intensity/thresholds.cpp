// Thresholds that follow the image.
#include "histogram.hpp"
#include "intensity.hpp"
#include "levels.hpp"

namespace intensity {
namespace {

constexpr std::array level_names = {"level0", "level1", "level2", "level3",
                                    "level4", "level5", "level6"};
constexpr const char* binning =
    "The histogram has a bin for each value of an 8- or 16-bit image, and else 256.";

/// A rounded mean would set the voxels of flat regions and ramps at random. So integers are
/// compared with sums, which stay exact in float32 a byte at a time, and floats must pass the
/// rounding error.
std::string above_local_mean(const vx::Step& step) {
  const vx_type type = step.input().type;
  int64_t voxels = 1;
  for (const int64_t radius : step.per_axis<int64_t>("radius")) {
    voxels *= 2 * radius + 1;
  }
  const auto sum = [](const char* name) {
    return vx::text("- {id: ", name, "_sum, op: box_sum, in: ", name,
                    ", radius: $radius, border: $border}\n");
  };
  const auto excess = [&](const char* name) {
    return vx::text('(', name, " * ", voxels, " - ", name, "_sum)");
  };
  const std::string compare =
      vx::text("- {id: compare, op: expr, code: '$offset * ", voxels, " + ");
  if (vx::type_bytes(type) == 2) {
    return vx::text(
        "- {id: high, op: expr, code: floor(image / 256)}\n- {id: low, op: expr, code: image - 256 "
        "* high}\n",
        sum("high"), sum("low"), compare, "(256 * ", excess("high"), " + ", excess("low"),
        ") > 0'}");
  }
  const char* error = type == VX_FLOAT32 ? "2e-6 * abs(image_sum)" : "4e-15 * abs(image_sum)";
  return vx::text(sum("image"), compare, excess("image"), " > ", vx::is_float(type) ? error : "0",
                  "'}");
}

Histogram histogram_of(const vx::Call& call) {
  return vx::StateReader(call.state()).get_array<uint64_t>();
}

template <double (*split)(Histogram)>
void set_level(const vx::Call& call) {
  call.set_scalar(0, level_of_bin(call, split(histogram_of(call))));
}

/// scikit-image stops within half a value of an integer image, and otherwise converges.
void set_li_level(const vx::Call& call) {
  const bool per_value = vx::type_bytes(call.input().type) <= 2;
  const double bin = li_split(histogram_of(call), per_value ? 0 : -0.5, per_value ? 0.5 : 0);
  call.set_scalar(0, level_of_bin(call, bin));
}

void set_class_levels(const vx::Call& call) {
  const auto splits = multi_otsu_splits(histogram_of(call), call.number<int>("classes"));
  for (size_t index = 0; index < level_names.size(); ++index) {
    // No value is above the greatest, so classes without a split stay empty.
    call.set_scalar(index, index < splits.size()
                               ? level_of_bin(call, static_cast<double>(splits[index]))
                               : call.input_scalar(2));
  }
}

struct Method {
  const char* threshold;
  const char* level;
  const char* summary;
  void (*set)(const vx::Call&);
};

constexpr std::array<Method, 4> methods = {
    {{"threshold_otsu", "otsu_level", "The mask of values above Otsu's threshold.",
      set_level<otsu_split>},
     {"threshold_li", "li_level",
      "The mask of values above Li's threshold, of least cross entropy.", set_li_level},
     {"threshold_yen", "yen_level", "The mask of values above Yen's threshold.",
      set_level<yen_split>},
     {"threshold_triangle", "triangle_level",
      "The mask of values above the triangle threshold, which suits one dominant peak.",
      set_level<triangle_split>}}};

std::string threshold_steps(const vx::Step& step) {
  return vx::text(
      "- {id: range, op: image_range}\n- {id: level, op: ", vx::data_of<Method>(step).level,
      ", in: [image, range.min, range.max]}\n", "- {id: compare, op: expr, code: image > level}");
}

std::string class_steps(const vx::Step& step) {
  std::string code;
  for (int above = step.number<int>("classes") - 1; above > 0; --above) {
    code += vx::text("where(image > levels.", level_names[above - 1], ", ", above, ", ");
  }
  code += '0' + std::string(step.number<int>("classes") - 1, ')');
  return "- {id: range, op: image_range}\n"
         "- {id: levels, op: multi_otsu_levels, in: [image, range.min, range.max], "
         "classes: $classes}\n"
         "- {id: compare, op: expr, code: \"" +
         code + "\"}";
}

}  // namespace

void add_thresholds(vx::Plugin& plugin) {
  for (const Method& method : methods) {
    plugin.add(from_histogram(
        {.name = method.level, .outputs = {scalar_port("level")}, .run = method.set}));
    plugin.add({.name = method.threshold,
                .summary = method.summary,
                .help = binning,
                .expand = threshold_steps,
                .data = &method});
  }
  const vx::Parameter classes = {.name = "classes",
                                 .kind = VX_PARAMETER_INTEGER,
                                 .help = "How many classes the values are split into.",
                                 .default_value = "3",
                                 .minimum = 2,
                                 .maximum = level_names.size() + 1};
  std::vector<vx::Port> levels(level_names.size());
  std::ranges::transform(level_names, levels.begin(), scalar_port);
  plugin.add(from_histogram({.name = "multi_otsu_levels",
                             .outputs = levels,
                             .parameters = {classes},
                             .run = set_class_levels}));
  plugin.add(
      {.name = "threshold_multi_otsu",
       .summary = "The index of each voxel's class by Otsu's criterion, from 0 for the darkest.",
       .help = binning,
       .parameters = {classes},
       .expand = class_steps});
  plugin.add({.name = "threshold_local",
              .summary = "The mask of values above the mean of their box, less an offset.",
              .parameters = {vx::radius_parameter(),
                             {.name = "offset",
                              .help = "Above 0 sets more voxels.",
                              .default_value = "0",
                              .minimum = -HUGE_VAL},
                             vx::border_parameter()},
              .expand = above_local_mean});
}

}  // namespace intensity
