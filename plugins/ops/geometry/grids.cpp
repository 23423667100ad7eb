#include "grids.hpp"

namespace geometry {
namespace {

/// A plane that is oblique to the physical axes that it keeps has no direction among them.
void reset_oblique_direction(vx_image_info& image) {
  const double* m = image.direction;
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    if (std::abs(std::hypot(m[axis], m[3 + axis], m[6 + axis]) - 1) > 1e-6) {
      std::ranges::copy(vx::blank_info().direction, image.direction);
    }
  }
}

}  // namespace

Point Affine::operator()(const Point& point) const {
  Point result = offset;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      result[row] += matrix[row][column] * point[column];
    }
  }
  return result;
}

Affine operator*(const Affine& second, const Affine& first) {
  Affine product{{}, second(first.offset)};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      for (int inner = 0; inner < 3; ++inner) {
        product.matrix[row][column] += second.matrix[row][inner] * first.matrix[inner][column];
      }
    }
  }
  return product;
}

Affine point_to_index(const vx_image_info& image) {
  const Affine map = index_to_point(image);
  const auto cofactor = [&m = map.matrix](int row, int column) {
    return m[(row + 1) % 3][(column + 1) % 3] * m[(row + 2) % 3][(column + 2) % 3] -
           m[(row + 1) % 3][(column + 2) % 3] * m[(row + 2) % 3][(column + 1) % 3];
  };
  double determinant = 0;
  for (int index = 0; index < 3; ++index) {
    determinant += map.matrix[0][index] * cofactor(0, index);
  }
  Affine result;
  for (int index = 0; index < 9; ++index) {
    result.matrix[index % 3][index / 3] = cofactor(index / 3, index % 3) / determinant;
  }
  result.offset = result({-map.offset[0], -map.offset[1], -map.offset[2]});
  return result;
}

Affine index_to_point(const vx_image_info& image, uint32_t unit) {
  const bool converts = unit != VX_UNIT_NONE && image.unit != VX_UNIT_NONE;
  const double scale = converts ? vx::millimetres(image.unit) / vx::millimetres(unit) : 1;
  Affine map;
  for (int index = 0; index < 9; ++index) {
    map.matrix[index / 3][index % 3] = image.direction[index] * image.spacing[index % 3] * scale;
    map.offset[index / 3] = image.origin[index / 3] * scale;
  }
  return map;
}

void move_origin(vx_image_info& image, const Point& index) {
  std::ranges::copy(index_to_point(image)(index), image.origin);
}

vx_image_info rearranged(const vx_image_info& input, const Sources& sources, uint32_t axes) {
  vx_image_info result = vx::blank_info(input.type);
  result.unit = input.unit;
  result.flags = sources[VX_C] == VX_C ? input.flags : 0;
  result.time_step = sources[VX_T] == VX_T && (axes & vx::axis_bit(VX_T)) ? input.time_step : 0;
  std::vector<int> spatial;
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    if ((axes & vx::axis_bit(axis)) != 0) {
      vx::set_axis(result, axis, input.shape[sources[axis]]);
      if (std::max(axis, sources[axis]) <= VX_Z) {
        result.spacing[axis] = input.spacing[sources[axis]];
        spatial.push_back(axis);
      }
    }
  }
  const int rank = vx::spatial_rank(input);
  if (std::ssize(spatial) == rank && vx::spatial_rank(result) == rank) {
    std::ranges::copy(input.origin, result.origin);
    for (int index = 0; index < 9; ++index) {
      const int axis = index % 3;
      result.direction[index] =
          input.direction[index - axis + (axis < rank ? sources[axis] : axis)];
    }
    return result;
  }
  for (const int row : spatial) {
    result.origin[row] = input.origin[sources[row]];
    for (const int axis : spatial) {
      result.direction[3 * row + axis] = input.direction[3 * sources[row] + sources[axis]];
    }
  }
  reset_oblique_direction(result);
  return result;
}

Sources sources_without(int axis) {
  Sources sources = {VX_X, VX_Y, VX_Z, VX_C, VX_T};
  if (axis <= VX_Z) {
    std::rotate(sources.begin() + axis, sources.begin() + axis + 1, sources.begin() + VX_C);
  }
  return sources;
}

vx_image_info without_axis(const vx_image_info& input, int axis) {
  const int lost = axis <= VX_Z ? vx::spatial_rank(input) - 1 : axis;
  if (lost == VX_X) {
    throw vx::invalid("x is the image's only spatial axis, and cannot be dropped", "axis");
  }
  return rearranged(input, sources_without(axis), input.axes & ~vx::axis_bit(lost));
}

vx::Parameter axis_parameter(const char* help, const char* preset) {
  return {"axis", VX_PARAMETER_CHOICE, help, preset, {"x", "y", "z", "c", "t"}};
}

int present_axis(const vx::Step& step) {
  const auto axis = static_cast<int>(step.choice("axis"));
  if (!vx::has_axis(step.input(), axis)) {
    throw vx::invalid(vx::text("`axis` is ", vx::axis_letters[axis], ", but the image's axes are ",
                               vx::axes_text(step.input())),
                      "axis");
  }
  return axis;
}

vx_scalar voxel_value(const vx::Step& step, const char* parameter, vx_type type) {
  const vx_scalar& given = step.argument(parameter).number;
  const vx_scalar voxel = vx::converted(given, type);
  if (!vx::is_float(type) && vx::value_of<double>(voxel) != vx::value_of<double>(given)) {
    throw vx::invalid(vx::text('`', parameter, "` is ", vx::value_of<double>(given), ", which ",
                               vx::type_name(type), " cannot hold; cast the image first"),
                      parameter);
  }
  return voxel;
}

}  // namespace geometry
