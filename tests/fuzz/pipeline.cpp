// A pipeline file as far as its graph: YAML, parameters, steps, lengths and units. Lines that start
// with "#-p " set parameters as the command line does.
#include <sstream>

#include <voxloom/sdk/image.hpp>

#include "batch/records.hpp"
#include "graph/graph.hpp"
#include "harness.hpp"
#include "pipeline/packed_pipeline.hpp"

namespace {

using namespace voxloom::host;

void set_parameters(std::string_view input, PipelineFile& file) {
  std::istringstream lines{std::string(input)};
  for (std::string line; std::getline(lines, line);) {
    if (const size_t sign = line.find('='); line.starts_with("#-p ") && sign != std::string::npos) {
      const std::string name = line.substr(4, sign - 4);
      file.parameters.set(scalar_node(name), parse_setting(name, line.substr(sign + 1)));
    }
  }
}

void check_packing(const PipelineFile& file) {
  Packer packer;
  pack(packer, file);
  const std::string bytes = packer.take();
  Unpacker unpacker(bytes);
  fuzz::require(resolved_text(unpack_pipeline_file(unpacker)) == resolved_text(file),
                "a pipeline is the same in another process");
}

vx_image_info image(bool has_slices) {
  vx_image_info info = vx::blank_info(VX_UINT16);
  vx::set_axis(info, VX_X, 31);
  vx::set_axis(info, VX_Y, 17);
  if (has_slices) {
    vx::set_axis(info, VX_Z, 9);
    vx::set_axis(info, VX_C, 3);
  }
  info.unit = VX_UNIT_UM;
  info.spacing[VX_X] = 0.3;
  return info;
}

}  // namespace

void fuzz::try_input(std::string_view input) {
  accepts([&] {
    PipelineFile file = parse_pipeline(start_of("a.yaml", std::string(input)), folder() / "a.yaml");
    set_parameters(input, file);
    file = with_full_paths(file);
    const StepList steps = resolve_pipeline(file, registry());
    check_packing(file);
    const std::vector inputs(file.inputs.size(), image(input.size() % 2 == 0));
    build_graph(file, steps, inputs, registry(), *services());
  });
}
