// Shapes as ITK's label shape filter has them. The surface follows from Crofton's formula, by
// counting where lines in 4 or 13 directions leave an object (Lehmann and Legland, 2012).
#include <iomanip>
#include <numbers>
#include <unordered_map>

#include <voxloom/sdk/labels.hpp>
#include <voxloom/sdk/table.hpp>

#include "runs.hpp"

namespace measurement {
namespace {

using Vector = std::array<double, 3>;
using Matrix = std::array<Vector, 3>;

/// In indices. Moments are kept about the centre, so that they lose no digits far from the origin.
struct Shape {
  uint64_t key = 0;
  double voxels = 0;
  double surface = 0;
  Vector centre{};
  Matrix spread{};

  void add(const Shape& other) {
    const double share = other.voxels / (voxels + other.voxels);
    Vector apart{};
    std::ranges::transform(other.centre, centre, apart.begin(), std::minus());
    for (int row = 0; row < 3; ++row) {
      centre[row] += share * apart[row];
      for (int column = 0; column < 3; ++column) {
        spread[row][column] +=
            other.spread[row][column] + voxels * share * apart[row] * apart[column];
      }
    }
    voxels += other.voxels;
    surface += other.surface;
  }
};

void partial(const vx::Call& call, const vx::StateWriter& state) {
  std::unordered_map<uint32_t, size_t> places;
  std::vector<Shape> shapes;
  for_each_run(call, {.values = 1}, [&](const Run& run) {
    const auto length = static_cast<double>(run.length);
    Shape line{run.first, length, run.sum};
    std::ranges::copy(run.start, line.centre.begin());
    line.centre[VX_X] += (length - 1) / 2;
    line.spread[VX_X][VX_X] = length * (length * length - 1) / 12;
    if (const auto [place, is_new] = places.try_emplace(run.first, shapes.size()); is_new) {
      shapes.push_back(line);
    } else {
      shapes[place->second].add(line);
    }
  });
  state.put_array(shapes);
}

/// Physical variances in ascending order, each with its direction.
using Axes = std::array<std::pair<double, Vector>, 3>;

/// By Jacobi's rotations.
Axes principal_axes(const Shape& shape, const vx_image_info& image) {
  const int rank = vx::spatial_rank(image);
  Matrix matrix{};
  for (int index = 0; index < 81; ++index) {
    const auto [row, column, from, to] =
        std::array{index / 27, index / 9 % 3, index / 3 % 3, index % 3};
    matrix[row][column] += image.direction[3 * row + from] * image.spacing[from] *
                           image.direction[3 * column + to] * image.spacing[to] *
                           shape.spread[from][to] / shape.voxels;
  }
  Matrix vectors = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (int turn = 0; turn < (rank == 3 ? 18 : 1); ++turn) {
    const int p = turn % 3;
    const int q = (p + 1) % 3;
    if (std::abs(matrix[p][q]) <= 1e-15 * (matrix[p][p] + matrix[q][q])) {
      continue;
    }
    const double angle = std::atan(2 * matrix[p][q] / (matrix[p][p] - matrix[q][q])) / 2;
    const auto rotate = [cosine = std::cos(angle), sine = std::sin(angle)](double& a, double& b) {
      std::tie(a, b) = std::pair(cosine * a + sine * b, cosine * b - sine * a);
    };
    for (int other = 0; other < 3; ++other) {
      rotate(matrix[p][other], matrix[q][other]);
      rotate(vectors[p][other], vectors[q][other]);
    }
    for (Vector& row : matrix) {
      rotate(row[p], row[q]);
    }
  }
  Axes axes{};
  const double noise = 1e-12 * (matrix[0][0] + matrix[1][1] + matrix[2][2]);
  for (int axis = 0; axis < rank; ++axis) {
    const double largest =
        std::ranges::max(vectors[axis], {}, [](double part) { return std::abs(part); });
    axes[axis].first = matrix[axis][axis] > noise ? matrix[axis][axis] : 0;
    std::ranges::transform(vectors[axis], axes[axis].second.begin(),
                           [&](double part) { return (largest < 0 ? -part : part) + 0.0; });
  }
  std::stable_sort(axes.begin(), axes.begin() + rank,
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  return axes;
}

void add_axes(vx::TableBuilder& table, std::span<const Shape> shapes, const vx_image_info& image) {
  const int rank = vx::spatial_rank(image);
  std::vector<Axes> all(shapes.size());
  std::ranges::transform(shapes, all.begin(),
                         [&](const Shape& shape) { return principal_axes(shape, image); });
  const auto add_ratio = [&](const char* name, int longer) {
    table.add(name, all, [&](const Axes& axes) {
      return axes[longer - 1].first > 0 ? std::sqrt(axes[longer].first / axes[longer - 1].first)
                                        : 0;
    });
  };
  add_ratio("elongation", rank - 1);
  add_ratio("flatness", 1);
  for (int axis = 0; axis < rank; ++axis) {
    table.add(vx::text("moment_", axis + 1), all,
              [&](const Axes& axes) { return axes[axis].first; });
  }
  for (int axis = 0; axis < rank; ++axis) {
    table.add(vx::text("length_", axis + 1), all,
              [&](const Axes& axes) { return 2 * std::sqrt((rank + 2) * axes[axis].first); });
  }
  for (int index = 0; index < rank * rank; ++index) {
    table.add(vx::text("axis_", index / rank + 1, '_', vx::axis_letters[index % rank]), all,
              [&](const Axes& axes) { return axes[index / rank].second[index % rank]; });
  }
}

/// The size of a face across x, in which `with_exposure` counts surface.
double unit_of_surface(const vx_image_info& image) {
  return voxel_size(image) / image.spacing[VX_X];
}

void finish(const vx::Call& call) {
  constexpr double pi = std::numbers::pi;
  const auto shapes = vx::StateReader(call.state()).get_array<Shape>();
  const bool is_solid = vx::spatial_rank(call.input()) == 3;
  const auto size = [each = voxel_size(call.input())](const Shape& shape) {
    return each * shape.voxels;
  };
  const auto surface = [unit = unit_of_surface(call.input())](const Shape& shape) {
    return unit * shape.surface;
  };
  const auto diameter = [&](const Shape& shape) {
    return is_solid ? std::cbrt(6 * size(shape) / pi) : std::sqrt(4 * size(shape) / pi);
  };
  vx::TableBuilder table;
  table.add("label", shapes, [](const Shape& shape) { return shape.key; });
  table.add("voxels", shapes, [](const Shape& shape) { return shape.voxels; });
  table.add("size", shapes, size);
  table.add(is_solid ? "surface" : "perimeter", shapes, surface);
  table.add("equivalent_diameter", shapes, diameter);
  table.add("sphericity", shapes, [&](const Shape& shape) {
    return pi * std::pow(diameter(shape), is_solid ? 2 : 1) / surface(shape);
  });
  add_axes(table, shapes, call.input());
  table.set(call);
}

/// Each voxel's share of the surface is a weighted count of its neighbours with another label.
std::string with_exposure(const vx::Step& step) {
  const vx_image_info& image = step.input();
  const int rank = vx::spatial_rank(image);
  if (rank < 2) {
    throw vx::invalid("shapes need a 2D or 3D image");
  }
  // The share of the sphere that is nearest to a direction along one, two or three axes.
  constexpr std::array shares = {0.0, 0.04577789120476, 0.03698062787608, 0.03519563978232};
  std::string code = "0";
  for (int place = 0; place < 27; ++place) {
    const std::array shift = {place % 3 - 1, place / 3 % 3 - 1, place / 9 - 1};
    const auto axes = 3 - std::ranges::count(shift, 0);
    if (axes > 0 && (rank == 3 || shift[VX_Z] == 0)) {
      const double length = std::hypot(shift[0] * image.spacing[0], shift[1] * image.spacing[1],
                                       shift[2] * image.spacing[2]);
      const double weight =
          (rank == 3 ? 4 * shares[axes] : std::numbers::pi / 8) * image.spacing[VX_X] / length;
      code += vx::text(" + ", std::setprecision(9), weight, " * (labels[", shift[0], ", ", shift[1],
                       ", ", shift[2], "] != labels)");
    }
  }
  return vx::text("[{id: exposure, op: expr, border: constant, code: '", code,
                  "'}, {id: table, op: shape_moments, in: [labels, exposure]}]");
}

}  // namespace

void add_shape(vx::Plugin& plugin) {
  plugin.add(over_runs({.name = "shape_moments",
                        .inputs = {{"labels"}, {"exposure"}},
                        .flags = VX_OPERATION_INTERNAL,
                        .partial = partial,
                        .merge = merge_by_key<Shape>,
                        .run = finish}));
  vx::add_with_checked_labels(
      plugin, {.name = "measure_shape",
               .summary = "A row for each label: its surface, sphericity and principal axes.",
               .help = "Columns: label, voxels, size, surface or perimeter, equivalent_diameter, "
                       "sphericity, elongation, flatness, and from the "
                       "shortest axis on moment_1.., length_1.. and axis_1_x... All are physical.",
               .inputs = {{"labels"}},
               .outputs = one_table(),
               .expand = with_exposure});
}

}  // namespace measurement
