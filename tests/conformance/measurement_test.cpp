#include <numeric>

#include "cases.hpp"

namespace conformance {
namespace {

SUITE_ON_EVERY_DEVICE(Measure);

using Row = std::vector<std::pair<std::string, double>>;
using voxloom::Table;

struct Object {
  std::array<std::vector<double>, 3> indices;
  std::vector<double> values;
};

double sum_of(const std::vector<double>& values) {
  return static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L));
}

double mean_of(const std::vector<double>& values) { return sum_of(values) / std::ssize(values); }

void add_places(Row& row, const Object& object, const voxloom::ImageInfo& info) {
  const voxloom::Geometry& grid = info.geometry;
  const size_t rank = info.shape.size();
  const auto voxels = static_cast<double>(object.indices[0].size());
  row.emplace_back("voxels", voxels);
  row.emplace_back("size", std::accumulate(grid.spacing.begin(), grid.spacing.begin() + rank,
                                           voxels, std::multiplies()));
  const auto add = [&](const std::string& prefix, const std::function<double(size_t)>& value) {
    for (size_t axis = 0; axis < rank; ++axis) {
      row.emplace_back(prefix + "xyz"[axis], value(axis));
    }
  };
  add("centroid_", [&](size_t axis) { return mean_of(object.indices[axis]); });
  add("position_", [&](size_t axis) {
    double position = grid.origin[axis];
    for (size_t along = 0; along < rank; ++along) {
      position +=
          grid.direction[3 * axis + along] * grid.spacing[along] * mean_of(object.indices[along]);
    }
    return position;
  });
  add("bbox_min_", [&](size_t axis) { return std::ranges::min(object.indices[axis]); });
  add("bbox_max_", [&](size_t axis) { return std::ranges::max(object.indices[axis]); });
}

void add_intensities(Row& row, std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  const double mean = mean_of(values);
  std::vector<double> squares = values;
  for (double& value : squares) {
    value = (value - mean) * (value - mean);
  }
  row.emplace_back("mean", mean);
  row.emplace_back("std", std::sqrt(mean_of(squares)));
  row.emplace_back("min", values.empty() ? not_a_number : std::ranges::min(values));
  row.emplace_back("max", values.empty() ? not_a_number : std::ranges::max(values));
  row.emplace_back("sum", sum_of(values));
}

std::vector<Row> measured(const std::vector<Image>& inputs) {
  const Volume labels(inputs.front());
  const Volume image(inputs.back());
  std::map<double, Object> objects;
  for (int64_t index = 0; index < std::ssize(labels.values); ++index) {
    Object& object = objects[labels.values[index]];
    int64_t rest = index;
    for (int axis = 0; axis < 3; rest /= labels.length(axis++)) {
      object.indices[axis].push_back(static_cast<double>(rest % labels.length(axis)));
    }
    object.values.push_back(image.values[index]);
  }
  objects.erase(0);
  std::vector<Row> rows;
  for (const auto& [label, object] : objects) {
    Row& row = rows.emplace_back(Row{{"label", label}});
    add_places(row, object, inputs[0].info());
    if (inputs.size() > 1) {
      add_intensities(row, object.values);
    }
  }
  return rows;
}

void expect_table(const voxloom::Context& context, const std::vector<Image>& inputs) {
  const PixelType type = inputs.back().info().type;
  SCOPED_TRACE(described(to_string(type), inputs[0].info().shape));
  const auto table = std::get<Table>(context.apply("measure", inputs));
  const std::vector<Row> rows = measured(inputs);
  ASSERT_EQ(table.row_count(), rows.size());
  ASSERT_EQ(table.columns().size(), rows.at(0).size());
  for (size_t column = 0; column < rows[0].size(); ++column) {
    const std::string& name = rows[0][column].first;
    ASSERT_EQ(table.columns()[column].name, name);
    const bool exact = name == "label" || name == "voxels" || name.starts_with("bbox") ||
                       name == "min" || name == "max" ||
                       (name == "sum" && type <= PixelType::int32);
    for (size_t row = 0; row < rows.size(); ++row) {
      const double expected = rows[row][column].second;
      const double slack =
          exact || !std::isfinite(expected) ? 0 : 1e-5 * std::abs(expected) + 1e-12;
      ASSERT_THAT(table.numbers(name)[row], testing::NanSensitiveDoubleNear(expected, slack))
          << name << " in row " << row;
    }
  }
}

/// Runs of one id, with background between some.
Volume patches(const Shape& shape) {
  return Volume(shape).mapped(
      [](int64_t x, int64_t y, int64_t z) { return (x / 5 + y / 3 * 7 + z / 2 * 3) % 11 * 3; });
}

Image ids(const Volume& labels) { return labels.image(PixelType::uint32); }

TEST_P(Measure, EveryColumnFollowsTheGeometry) {
  for (const Shape& shape : odd_shapes()) {
    voxloom::Geometry grid{.spacing = {0.5, 1.25, 3}, .origin = {-40, 7, 100}, .unit = "mm"};
    if (shape.size() > 1) {
      grid.direction = {0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1};
    }
    const Image labels = patches(shape).image(PixelType::uint32, grid);
    expect_table(context(), {labels});
    expect_table(context(), {labels, noise(shape, -9, 99).image(PixelType::float32, grid)});
  }
}

TEST_P(Measure, EachPixelType) {
  const Shape shape = {7, 23, 61};
  for (const PixelType type : exact_types(context(), GetParam(),
                                          {PixelType::int8, PixelType::uint16, PixelType::int32,
                                           PixelType::uint64, PixelType::float64})) {
    expect_table(context(), {ids(patches(shape)), random_image(shape, type)});
  }
}

TEST_P(Measure, EachLabelType) {
  for (const PixelType type :
       exact_types(context(), GetParam(), {PixelType::uint8, PixelType::float32})) {
    expect_table(context(), {patches({19, 41}).image(type)});
  }
}

TEST_P(Measure, NansAreSkippedAndInfinitiesAreNot) {
  Volume labels({2, 6});
  labels.values = {1, 1, 1, 2, 2, 0, 3, 3, 4, 4, 5, 5};
  Volume image({2, 6});
  image.values = {1, not_a_number, 4,         not_a_number, not_a_number, 7,
                  1, infinity,     -infinity, infinity,     3e38,         3e38};
  expect_table(context(), {ids(labels), image.image(PixelType::float32)});
}

TEST_P(Measure, ASmallSpreadAroundALargeMean) {
  const Shape shape = {9, 41, 67};
  const Image labels = ids(patches(shape));
  expect_table(context(), {labels, noise(shape, 1e6, 1e6 + 1).image(PixelType::float32)});
  expect_table(context(), {labels, noise(shape, 2e9, 2e9 + 3).image(PixelType::int32)});
  expect_table(context(), {labels, noise(shape, 1e11, 1e11 + 9).image(PixelType::uint64)});
  expect_table(context(), {labels, Volume(shape, 0.1).image(PixelType::float32)});
}

TEST_P(Measure, LargeObjectsWithValuesOfManyMagnitudes) {
  const Shape shape = {23, 97, 131};
  const Volume values = noise(shape, -1, 1);
  const Image labels = ids(values.mapped([](int64_t x, int64_t, int64_t) { return x / 50 + 1; }));
  Volume image = values.mapped([&](auto... at) {
    return std::pow(values.at(at...), 9) + 1e-3 * std::abs(values.at(at...));
  });
  image.values[777] = not_a_number;
  expect_table(context(), {labels, image.image(PixelType::float32)});
  expect_table(context(), {labels, random_image(shape, PixelType::uint16)});
}

TEST_P(Measure, AnyIdAndMoreOfThemThanTheFirstTableHolds) {
  Volume labels = noise({5, 37, 61}, 0, 0x1p32);
  labels.values[3] = labels.values[999] = UINT32_MAX;
  labels.values[4] = 0x1p31;
  expect_table(context(), {ids(labels), random_image(labels.shape, PixelType::uint16)});
  const Shape few = {9, 61};
  expect_table(context(), {ids(noise(few, 0, 0x1p32)), random_image(few, PixelType::uint64)});
}

TEST_P(Measure, NoLabelsGiveColumnsWithoutRows) {
  const auto table = std::get<Table>(context().apply("measure", {ids(Volume({5, 7}))}));
  EXPECT_EQ(table.row_count(), 0);
  EXPECT_EQ(table.columns().size(), 11);
}

TEST_P(Measure, BadLabelsAreRefused) {
  for (const Image& labels :
       {row_of<float>({1, 1.5}), row_of<float>({1, NAN}), row_of<float>({-1, 0}),
        row_of<float>({0x1p32, 0}), row_of<int64_t>({2, -1}), row_of<int64_t>({1, 1LL << 32})}) {
    EXPECT_THAT(error_of([&] { std::ignore = context().apply("measure", {labels}); }),
                HasSubstr("whole numbers from 0 to 4294967295"));
  }
}

TEST_P(Measure, TimePointsAndChannelsGetColumns) {
  Volume labels({1, 1, 3});
  labels.values = {7, 0, 7};
  Volume image({2, 2, 1, 1, 3});
  std::iota(image.values.begin(), image.values.end(), 0);
  const auto table =
      std::get<Table>(context().apply("measure", {ids(labels), image.image(PixelType::uint16)}));
  EXPECT_THAT(table.numbers("t"), ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(table.numbers("c"), ElementsAre(0, 1, 0, 1));
  EXPECT_THAT(table.numbers("label"), ElementsAre(7, 7, 7, 7));
  EXPECT_THAT(table.numbers("mean"), ElementsAre(1, 4, 7, 10));
}

}  // namespace
}  // namespace conformance
