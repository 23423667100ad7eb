// Which voxels count as neighbours.
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace vx {

inline Parameter connectivity_parameter(const char* preset = "face") {
  return {"connectivity",
          VX_PARAMETER_CHOICE,
          "What neighbours share, or how many a voxel has.",
          preset,
          {"face", "edge", "full", "4", "8", "6", "18", "26"}};
}

/// The number of axes along which a neighbour may differ. Throws if the choice does not suit the
/// image.
inline int neighbour_reach(const Step& step) {
  constexpr std::array reaches = {1, 2, 3, 1, 2, 1, 2, 3};
  const uint32_t choice = step.choice("connectivity");
  // A count for 3D has one meaning in a plane, but 4 or 8 in a volume may mean slice by slice.
  if ((choice == 3 || choice == 4) && step.input().shape[VX_Z] > 1) {
    throw invalid("4 and 8 count neighbours in 2D, but the image is 3D; use face, edge or full",
                  "connectivity");
  }
  return reaches.at(choice);
}

}  // namespace vx
