// A. Buades, B. Coll and J.-M. Morel, "A non-local algorithm for image denoising", 2005. Patches
// are compared an offset at a time (J. Darbon et al., 2008), by sums along each axis: an integral
// image would round differently from tile to tile.
#include "filters.hpp"
#include "patch_means.hpp"
#include "patch_sums.kernel.h"
#include "patch_weights.kernel.h"

namespace filters {
namespace {

Extent margin_of(const vx::Step& step) {
  Extent margin = step.per_axis<int64_t>("patch_radius");
  std::ranges::transform(margin, step.per_axis<int64_t>("search_radius"), margin.begin(),
                         std::plus());
  return margin;
}

Patches patches_of(const vx::Step& step) {
  Patches patches{step.per_axis<int64_t>("patch_radius"), step.per_axis<int64_t>("search_radius"),
                  2 * std::pow(step.number("noise"), 2), std::pow(step.number("h"), -2)};
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    patches.expected *= patches.taps(axis);
    patches.scale /= 2 * patches.radius[axis] + 1;
  }
  return patches;
}

class PatchKernels {
 public:
  PatchKernels(const vx::Call& call, const Patches& patches, const Padded& padded)
      : call_(call), patches_(patches), padded_(padded) {
    sums_.fill(0);
    weights_.fill(0);
  }

  void add(const Extent& steps, bool is_last) const {
    const int64_t offset = padded_.offset(steps);
    const bool is_deep = patches_.radius[VX_Z] > 0;
    sum_along(VX_X, {0, patches_.radius[VX_Y], patches_.radius[VX_Z]}, offset, padded_.values(),
              rows_);
    if (is_deep) {
      sum_along(VX_Y, {0, 0, patches_.radius[VX_Z]}, offset, rows_, planes_);
    }
    call_.launch(patch_weights_kernel, vx::voxel_grid(call_.region()),
                 padded_.bindings(call_.region()) + line(is_deep ? VX_Z : VX_Y, offset) +
                     vx::Bindings{{"is_last", is_last ? 1 : 0},
                                  {"expected", patches_.expected},
                                  {"scale", patches_.scale},
                                  {"steps_per_unit", Patches::steps_per_unit},
                                  {"values", padded_.values()},
                                  {"terms", is_deep ? planes_ : rows_},
                                  {"sums", sums_},
                                  {"weights", weights_},
                                  {"target", vx::output()}});
  }

 private:
  using Memory = vx::Scratch<std::byte>;

  [[nodiscard]] vx::Bindings line(int axis, int64_t offset) const {
    Extent one_step{};
    one_step[axis] = 1;
    return {{"offset", offset},
            {"first_tap", patches_.first_tap(axis)},
            {"last_tap", patches_.radius[axis]},
            {"apart", padded_.offset(one_step)}};
  }

  void sum_along(int axis, const Extent& margin, int64_t offset, const Memory& terms,
                 const Memory& sums) const {
    const vx_region part = grown(call_.region(), margin);
    call_.launch(
        patch_sums_kernel, vx::voxel_grid(part),
        padded_.bindings(part) + line(axis, offset) +
            vx::Bindings{{"COMPARES", axis == VX_X ? 1 : 0}, {"terms", terms}, {"sums", sums}});
  }

  const vx::Call& call_;
  const Patches& patches_;
  const Padded& padded_;
  Memory rows_ = call_.scratch<std::byte>(padded_.values().size());
  Memory planes_ = call_.scratch<std::byte>(patches_.radius[VX_Z] > 0 ? rows_.size() : 8);
  Memory sums_ = call_.scratch<std::byte>(vx::element_count(call_.region()) *
                                          vx::type_bytes(call_.output().type));
  Memory weights_ = call_.scratch<std::byte>(sums_.size());
};

void run(const vx::Call& call) {
  const Patches patches = patches_of(call);
  const Padded padded(call, margin_of(call));
  if (call.native()) {
    patch_means_on_host(call, patches, padded);
    return;
  }
  const PatchKernels means(call, patches, padded);
  const int64_t count = patches.offset_count();
  for (int64_t index = 0; index < count; ++index) {
    call.progress(static_cast<double>(index) / static_cast<double>(count));
    means.add(patches.offset(index), index == count - 1);
  }
}

int64_t scratch_bytes(const vx::Step& step, const vx_device_info& device, const vx_region& region) {
  if ((device.flags & VX_DEVICE_NATIVE) != 0) {
    return padded_bytes(step, region, margin_of(step), 1, 0);
  }
  const auto bytes = [&](const vx_region& part) {
    return padded_bytes(step, part, margin_of(step), 3, 2);
  };
  // Each tile takes hundreds of launches, so small ones are charged as one that repays them.
  constexpr int64_t least_bytes = 2 << 20;
  return std::max(bytes(region), std::min(bytes(vx::whole(step.input())), least_bytes));
}

vx::Parameter radius(const char* name, const char* help, const char* preset) {
  return {.name = name,
          .kind = VX_PARAMETER_LENGTH,
          .help = help,
          .default_value = preset,
          .minimum = 0,
          .maximum = 64,
          .flags = VX_PARAMETER_WHOLE};
}

}  // namespace

vx::Operation non_local_means() {
  return {
      .name = "non_local_means",
      .summary = "Averages the nearby voxels whose surroundings look alike.",
      .help =
          "As skimage.restoration.denoise_nl_means in its fast mode, whose border is "
          "mirror. The time grows with the voxels of the search window.",
      .parameters = {{.name = "h",
                      .help = "The strength, in the image's values: about the noise's deviation.",
                      .minimum = 1e-15,
                      .maximum = 1e15},
                     radius("patch_radius", "Of the patches that are compared.", "2"),
                     radius("search_radius", "Of the box in which they are sought.", "2"),
                     {.name = "noise",
                      .help = "The noise's standard deviation, which distances then discount.",
                      .default_value = "0",
                      .minimum = 0,
                      .maximum = 1e15},
                     vx::border_parameter()},
      .flags = vx::on_every_device,
      .infer = infer_real,
      .tiling = VX_TILING_LOCAL,
      .input_region =
          [](const vx::Step& step, uint32_t, const vx_region& region) {
            return vx::with_halo(region, margin_of(step), step.choice("border"));
          },
      .scratch_bytes = scratch_bytes,
      .cost =
          [](const vx::Step& step) {
            const auto [x, y, z] = step.per_axis("search_radius");
            return 4 * (2 * x + 1) * (2 * y + 1) * (2 * z + 1);
          },
      .run = run};
}

}  // namespace filters
