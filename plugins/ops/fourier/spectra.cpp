// Transforms of whole volumes. A complex channel is two: its real and then its imaginary part.
#include "folded.hpp"
#include "fourier.hpp"
#include "transform.hpp"

namespace fourier {
namespace {

int64_t volume_count(const vx_region& region) { return region.extent[VX_C] * region.extent[VX_T]; }

void set_channels(const vx::Step& step, vx_image_info& output, int64_t channels) {
  output.type = real_type_of(step);
  output.flags &= ~uint32_t{VX_IMAGE_COLOR};
  vx::set_axis(output, VX_C, channels);
  output.axes &= channels == 1 ? ~vx::axis_bit(VX_C) : ~0U;
}

void infer_forward(const vx::Step& step, vx::Outputs outputs) {
  set_channels(step, *outputs[0], 2 * step.input().shape[VX_C]);
}

void infer_back(const vx::Step& step, vx::Outputs outputs) {
  const int64_t channels = step.input().shape[VX_C];
  if (channels % 2 != 0 && channels != 1) {
    throw vx::invalid(
        vx::text("ifft needs pairs of real and imaginary parts along c, as fft makes "
                 "them, but the image has ",
                 channels, " channels"));
  }
  set_channels(step, *outputs[0], vx::divide_up(channels, 2) * (step.choice("complex") + 1));
}

Field spectrum_of(const vx::Call& call, const Source& source) {
  Field field = real_field(call, source.size, embedded(call, source, source.size));
  transform(call, field);
  return field;
}

void run_forward(const vx::Call& call) {
  for (int64_t volume = 0; volume < volume_count(call.input_region()); ++volume) {
    const Source source = whole_input(call, 0, volume);
    if (const auto folding = exact_folding(source.size)) {
      extract_unfolded_spectrum(call, folded_spectrum(call, source, *folding), *folding,
                                2 * volume);
      continue;
    }
    const Field field = spectrum_of(call, source);
    extract(call, field.reals, field.shape, {.volume = 2 * volume});
    extract(call, field.imaginaries, field.shape, {.volume = 2 * volume + 1});
  }
}

void run_back(const vx::Call& call) {
  const Shape shape = shape_of(call.region());
  const bool is_real = call.input().shape[VX_C] == 1;
  const int64_t parts = call.choice("complex") + 1;
  const double scale = 1 / static_cast<double>(size_of(shape));
  const auto part = [&](int64_t volume) {
    return embedded(call, whole_input(call, 0, volume), shape);
  };
  for (int64_t volume = 0; volume < volume_count(call.region()) / parts; ++volume) {
    Field field = is_real ? real_field(call, shape, part(volume))
                          : Field{shape, part(2 * volume), part(2 * volume + 1)};
    transform_back(call, field);
    extract(call, field.reals, shape, {.volume = parts * volume, .scale = scale});
    if (parts == 2) {
      extract(call, field.imaginaries, shape, {.volume = parts * volume + 1, .scale = scale});
    }
  }
}

// C. Kuglin and D. Hines, "The phase correlation image alignment method", 1975.
void correlate_phases(const vx::Call& call) {
  Field field = spectrum_of(call, whole_input(call, 0));
  subtract_phases(call, field, spectrum_of(call, whole_input(call, 1)));
  transform_back(call, field);
  extract(call, field.reals, field.shape, {.scale = 1 / static_cast<double>(size_of(field.shape))});
}

/// With a CPU's converted copy of each input.
int64_t scratch_bytes(const vx::Step& step, const vx_device_info& device, const vx_region& region) {
  const vx_type type = step.output().type;
  const int64_t copies = (device.flags & VX_DEVICE_NATIVE) != 0 ? 2 * volume_count(region) : 0;
  return (2 * step.input_count() + copies) * size_of(shape_of(region)) * vx::type_bytes(type) +
         transform_bytes(shape_of(region), type, device);
}

/// A call gets all channels of some time points.
vx::Operation over_channels(vx::Operation operation) {
  operation.flags = vx::on_every_device | VX_OPERATION_ALL_AXES;
  operation.tiling = VX_TILING_LINES;
  operation.line_axes = [](const vx::Step&) { return vx::axis_bit(VX_T) - 1; };
  operation.input_region = [](const vx::Step& step, uint32_t, const vx_region& region) {
    vx::Needed needed{region};
    needed.region.extent[VX_C] = step.input().shape[VX_C];
    return needed;
  };
  operation.scratch_bytes = scratch_bytes;
  operation.cost = vx::fixed_cost<10>;
  return operation;
}

}  // namespace

void add_spectra(vx::Plugin& plugin) {
  plugin.add(over_channels(
      {.name = "fft",
       .summary = "The Fourier transform, with its real and imaginary parts along c.",
       .help = "As numpy.fft.fftn, of any size: unscaled, with the zero frequency first.",
       .infer = infer_forward,
       .run = run_forward}));
  plugin.add(over_channels(
      {.name = "ifft",
       .summary = "The inverse of fft.",
       .help = "As numpy.fft.ifftn. A spectrum of one channel is real.",
       .parameters = {{"complex", VX_PARAMETER_BOOLEAN,
                       "Whether the result keeps its imaginary parts, along c.", "false"}},
       .infer = infer_back,
       .run = run_back}));
  plugin.add({.name = "phase_correlation",
              .summary = "An image that peaks at the shift of an image from a reference.",
              .help = "The peak's indices are the shift, modulo the size, and its height is 1 for "
                      "a perfect match.",
              .inputs = {{"image"}, {"reference"}},
              .flags = vx::on_every_device,
              .infer = [](const vx::Step& step,
                          vx::Outputs outputs) { outputs[0]->type = real_type_of(step); },
              .scratch_bytes = scratch_bytes,
              .cost = vx::fixed_cost<70>,
              .run = correlate_phases});
}

}  // namespace fourier
