// Operations through ITK whose images are not what `vx::ItkCall` could take for granted.
#include <voxloom/sdk/itk.hpp>
#include <voxloom/sdk/plugin.hpp>

namespace {

using Plane = itk::Image<float, 2>;

template <uint32_t input>
void copy(const vx::Call& plain_call) {
  vx::ItkCall::run(plain_call, [](vx::ItkCall& call) { call.write(*call.read<Plane>(input)); });
}

void widen(const vx::Step&, vx::Outputs outputs) { outputs[0]->shape[VX_X] *= 2; }

vx::Needed with_margin(const vx::Step&, uint32_t, const vx_region& region) {
  return vx::with_halo(region, {1, 1, 0}, VX_BORDER_NEAREST);
}

}  // namespace

VX_PLUGIN("itk_copies", "1", plugin) {
  plugin.add({.name = "second_plane",
              .inputs = {{"first"}, {"second", "", VX_VALUE_IMAGE, VX_PORT_OWN_GRID}},
              .flags = VX_OPERATION_NATIVE,
              .run = copy<1>});
  plugin.add({.name = "too_wide", .flags = VX_OPERATION_NATIVE, .infer = widen, .run = copy<0>});
  plugin.add({.name = "first_plane",
              .inputs = {{"first"}, {"second"}},
              .flags = VX_OPERATION_NATIVE,
              .tiling = VX_TILING_LOCAL,
              .input_region = with_margin,
              .run = copy<0>});
}
