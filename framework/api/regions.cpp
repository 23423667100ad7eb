#include "api/regions.hpp"

#include "image/info.hpp"

namespace voxloom::host {

vx_region abi_region(const Region& region, const vx_image_info& info, const std::string& subject) {
  const std::string axes = vx::axes_text(info);
  vx_region result = vx::whole(info);
  bool fits = region.start.size() == axes.size() && region.shape.size() == axes.size();
  for (size_t index = 0; fits && index < axes.size(); ++index) {
    const size_t axis = vx::axis_letters.find(axes[index]);
    const int64_t start = result.start[axis] = region.start[index];
    const int64_t extent = result.extent[axis] = region.shape[index];
    fits = start >= 0 && extent > 0 && extent <= info.shape[axis] - start;
  }
  if (!fits) {
    fail(Kind::usage, "the region of {} voxels at ({}) is no part of '{}', which is {}",
         fmt::join(region.shape, "x"), fmt::join(region.start, ", "), subject, shape_text(info));
  }
  return result;
}

Region public_region(const vx_region& region, const vx_image_info& info) {
  Region result;
  for (const char letter : vx::axes_text(info)) {
    result.start.push_back(region.start[vx::axis_letters.find(letter)]);
    result.shape.push_back(region.extent[vx::axis_letters.find(letter)]);
  }
  return result;
}

std::vector<Endpoint> wanted_outputs(const Graph& graph, const Regions& regions) {
  std::vector<Endpoint> outputs(graph.outputs.size());
  for (const auto& [name, region] : regions) {
    const auto output = std::ranges::find(graph.outputs, name, &GraphOutput::name);
    if (output == graph.outputs.end() || output->symbol.kind != VX_VALUE_IMAGE) {
      fail(Kind::usage, "the pipeline has no image output '{}'{}", name,
           suggestion(name, names_of(graph.outputs)));
    }
    outputs[output - graph.outputs.begin()].part = abi_region(region, output->symbol.info, name);
  }
  return outputs;
}

}  // namespace voxloom::host
