// The eigenvalues of the Hessian, and Frangi's vesselness: A. Frangi et al., "Multiscale vessel
// enhancement filtering", 1998.
#include "derivatives.hpp"
#include "filters.hpp"

namespace filters {
namespace {

constexpr uint32_t most_scales = 32;

/// Of the symmetric matrix hij, in descending order.
constexpr std::array<const char*, 3> eigenvalue_code = {
    "e0 = h00; ",
    "middle = (h00 + h11) / 2; gap = sqrt(((h00 - h11) / 2) ** 2 + h01 ** 2); "
    "e0 = middle + gap; e1 = middle - gap; ",
    // The cubic's closed form loses half the digits of two equal eigenvalues, which a tube has.
    // So Newton's method finds only the one that lies apart, for the matrix b without trace and
    // with the characteristic polynomial v^3 - 3 v - det. The other two differ by the norm of what
    // is left of b when that eigenvalue's projector, b^2 + v b + v^2 - 3 scaled, is taken away.
    "middle = (h00 + h11 + h22) / 3; a0 = h00 - middle; a1 = h11 - middle; a2 = h22 - middle; "
    "size = sqrt((a0 ** 2 + a1 ** 2 + a2 ** 2 + 2 * (h01 ** 2 + h02 ** 2 + h12 ** 2)) / 6); "
    "scale = 1 / where(size > 0, size, 1); b00 = a0 * scale; b11 = a1 * scale; b22 = a2 * scale; "
    "b01 = h01 * scale; b02 = h02 * scale; b12 = h12 * scale; "
    "det = b00 * (b11 * b22 - b12 ** 2) - b01 * (b01 * b22 - b12 * b02) + "
    "b02 * (b01 * b12 - b11 * b02); d = min(abs(det), 2); v0 = 1.74 + 0.134 * d; "
    "v1 = (2 * v0 * v0 * v0 + d) / (3 * v0 * v0 - 3); "
    "v2 = (2 * v1 * v1 * v1 + d) / (3 * v1 * v1 - 3); "
    "v3 = (2 * v2 * v2 * v2 + d) / (3 * v2 * v2 - 3); "
    "v = where(det < 0, -v3, v3); k = v / (2 * v * v - 2); m = 1 - k * v; "
    "n = v / 2 - k * (v * v - 3); "
    "r00 = m * b00 + n - k * (b00 ** 2 + b01 ** 2 + b02 ** 2); "
    "r11 = m * b11 + n - k * (b01 ** 2 + b11 ** 2 + b12 ** 2); "
    "r22 = m * b22 + n - k * (b02 ** 2 + b12 ** 2 + b22 ** 2); "
    "r01 = m * b01 - k * (b02 * b12 - b01 * b22); r02 = m * b02 - k * (b01 * b12 - b02 * b11); "
    "r12 = m * b12 - k * (b01 * b02 - b12 * b00); "
    "gap = sqrt((r00 ** 2 + r11 ** 2 + r22 ** 2) / 2 + r01 ** 2 + r02 ** 2 + r12 ** 2); "
    "upper = gap - v / 2; lower = -gap - v / 2; e0 = middle + size * max(v, upper); "
    "e1 = middle + size * where(det < 0, lower, upper); e2 = middle + size * min(v, lower); "};

/// Calls `body(name, row's axis, column's axis)` for the upper triangle.
template <class Body>
void for_each_element(const std::vector<int>& axes, const Body& body) {
  for (size_t row = 0; row < axes.size(); ++row) {
    for (size_t column = row; column < axes.size(); ++column) {
      body(vx::text('h', row, column), axes[row], axes[column]);
    }
  }
}

std::string eigenvalue_steps(const vx::Step& step) {
  const std::vector<int> axes = blurred_axes(step);
  std::string steps;
  for_each_element(axes, [&](const std::string& name, int first, int second) {
    steps += derivative_steps(step, name, moved(moved({}, first, 1), second, 1));
  });
  std::string names;
  for (size_t index = 0; index < axes.size(); ++index) {
    const std::string id = vx::text("eigenvalue", index);
    steps += expression_step(id, vx::text(eigenvalue_code[axes.size() - 1], 'e', index));
    names += (index == 0 ? "" : ", ") + id;
  }
  return steps + "- {id: channels, op: interleave_channels, in: [" + names + "]}";
}

std::vector<int> long_axes(const vx_image_info& image) {
  std::vector<int> axes;
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    if (image.shape[axis] > 1) {
      axes.push_back(axis);
    }
  }
  if (axes.size() < 2) {
    throw vx::invalid("vesselness needs a 2D or 3D image, and this one is a line");
  }
  return axes;
}

std::array<double, 3> in_voxels(const vx::Step& step, double sigma) {
  const vx_image_info& image = step.input();
  const uint32_t unit = step.choice("unit");
  if (unit != VX_UNIT_NONE && image.unit == VX_UNIT_NONE) {
    throw vx::invalid("the image has no unit; give `sigmas` in voxels, or add a set_geometry step",
                      "unit");
  }
  std::array<double, 3> voxels{};
  for (const int axis : long_axes(image)) {
    const double voxel = image.spacing[axis] * vx::millimetres(image.unit) / vx::millimetres(unit);
    voxels[axis] = unit == VX_UNIT_NONE ? sigma : sigma / voxel;
    if (std::isnan(sigma) || sigma <= 0 || voxels[axis] > largest_sigma) {
      throw vx::invalid(vx::text("each of `sigmas` must be above 0 and at most ", largest_sigma,
                                 " voxels, not ", voxels[axis]),
                        "sigmas");
    }
  }
  return voxels;
}

/// Makes `shapeN`, the measure's geometric factors, and `strengthN`, the Hessian's squared norm.
std::string scale_steps(const vx::Step& step, uint32_t scale) {
  const std::vector<int> axes = long_axes(step.input());
  const auto sigma = in_voxels(step, step.argument("sigmas").numbers[scale]);
  const double sign = step.choice("ridges") == 0 ? -1 : 1;  // Across a ridge, it is then positive.
  std::string steps;
  std::string locals;
  std::string norm = "0";
  for_each_element(axes, [&](const std::string& name, int first, int second) {
    steps += vx::text("- {id: ", name, '_', scale,
                      ", op: blurred_difference, in: lowered, sigma: ", per_axis_text(sigma),
                      ", order: ", per_axis_text(moved(moved({}, first, 1), second, 1)),
                      ", border: $border}\n");
    locals +=
        code_text(name, " = ", name, '_', scale, " * ", sign * sigma[first] * sigma[second], "; ");
    norm += vx::text(first == second ? " + " : " + 2 * ", name, " ** 2");
  });
  const char* shape =
      axes.size() == 2 ? "where(e0 > abs(e1), exp((e1 / e0) ** 2 * (-0.5 / $beta ** 2)), 0)"
                       : "where(e1 > abs(e2), (1 - exp((e1 / e0) ** 2 * (-0.5 / $alpha ** 2))) * "
                         "exp((e2 / e0) * (e2 / e1) * (-0.5 / $beta ** 2)), 0)";
  return steps +
         expression_step(vx::text("shape", scale),
                         locals + eigenvalue_code[axes.size() - 1] + shape) +
         expression_step(vx::text("strength", scale), locals + norm);
}

std::string vesselness_steps(const vx::Step& step) {
  const uint32_t scales = step.argument("sigmas").count;
  if (scales == 0 || scales > most_scales) {
    throw vx::invalid(vx::text("`sigmas` must list 1 to ", most_scales, " scales"), "sigmas");
  }
  // Without its background, an image keeps more digits through the blur. The level is the range's
  // nearest to zero, so that an outlier costs none. A constant border would see it.
  const char* lowered = step.choice("border") == VX_BORDER_CONSTANT
                            ? "image"
                            : "image - min(max(values.min, 0), values.max)";
  std::string steps =
      "- {id: values, op: image_range, in: image}\n" + expression_step("lowered", lowered);
  std::string strengths = "0";
  std::string responses = "0";
  for (uint32_t scale = 0; scale < scales; ++scale) {
    steps += scale_steps(step, scale);
    strengths += vx::text(", strength", scale);
    responses += vx::text(", shape", scale, " * (1 - exp(strength", scale, " * rate))");
  }
  std::string rate = "rate = -0.5 / $gamma ** 2; ";
  if (!step.has("gamma")) {
    steps += expression_step("strength", "max(" + strengths + ")") +
             "- {id: strongest, op: image_range}\n";
    // The floor keeps the rounding errors of a smooth ramp from counting as structure.
    rate =
        "rate = -0.5 / max(strongest.max / 4, "
        "(1e-4 * (values.max - values.min)) ** 2, 1e-36); ";
  }
  return steps + expression_step("response", rate + "max(" + responses + ")");
}

vx::Parameter sensitivity(const char* name, const char* help, const char* preset) {
  return {.name = name,
          .help = help,
          .default_value = preset,
          .minimum = 1e-15,
          .maximum = 1e15,
          .flags = preset == nullptr ? uint32_t{VX_PARAMETER_OPTIONAL} : 0};
}

}  // namespace

void add_hessian_filters(vx::Plugin& plugin) {
  plugin.add({.name = "hessian_eigenvalues",
              .summary = "The eigenvalues of a blur's Hessian along c, from greatest to least.",
              .help = "They are per unit length squared if sigma is physical. An axis whose sigma "
                      "is 0 takes no part. Each channel gives one channel for each eigenvalue.",
              .parameters = {sigma_parameter(), vx::border_parameter()},
              .expand = eigenvalue_steps});
  plugin.add(
      {.name = "vesselness",
       .summary = "Frangi's measure of tubes, from 0 to 1: the greatest over some scales.",
       .help = "The Hessian is scale-normalised, so thick and thin vessels respond alike.",
       .parameters = {{"sigmas", VX_PARAMETER_NUMBERS, "The scales, each near a vessel's radius."},
                      {"unit",
                       VX_PARAMETER_CHOICE,
                       "The unit of sigmas. A physical one allows for unequal spacing.",
                       "voxel",
                       {"voxel", "mm", "um", "nm"}},
                      {"ridges",
                       VX_PARAMETER_CHOICE,
                       "Whether vessels are brighter or darker than what surrounds them.",
                       "bright",
                       {"bright", "dark"}},
                      sensitivity("alpha", "Larger rejects plates more strictly.", "0.5"),
                      sensitivity("beta", "Smaller rejects blobs more strictly.", "0.5"),
                      sensitivity("gamma",
                                  "The Hessian's norm below which structure fades; by default half "
                                  "of the greatest over all scales.",
                                  nullptr),
                      vx::border_parameter()},
       .expand = vesselness_steps});
}

}  // namespace filters
