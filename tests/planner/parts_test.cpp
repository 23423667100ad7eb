// A region of a result, from the parts of the inputs that it needs.
#include "support/devices.hpp"
#include "support/volume.hpp"

namespace {

using namespace support;
using testing::ElementsAre;
using voxloom::Image;
using voxloom::Region;

Image cut(const Image& image, const Region& region) {
  const Volume all(image);
  const auto value = [&](int64_t x, int64_t y, int64_t z) {
    return all.at(x + region.start[2], y + region.start[1], z + region.start[0]);
  };
  return Volume(region.shape).mapped(value).image(image.info().type);
}

voxloom::Pipeline pipeline_of(const std::string& steps) {
  return voxloom::Pipeline::parse("inputs: {a: }\nsteps: [" + steps + "]\noutputs: {b: }");
}

SUITE_ON_EVERY_DEVICE(Parts);

TEST_P(Parts, EqualThatRegionOfTheWholeResult) {
  const Image image = noise({23, 31, 37}, 0, 200).image(PixelType::uint16);
  voxloom::Options small = options();
  small.memory = 70'000;
  const voxloom::Context tiling(small);
  for (const char* steps :
       {"{op: gaussian, sigma: 1}, {id: b, op: median, radius: 1}",
        "{id: m, op: dilate, radius: 2, border: wrap}, {id: b, op: expr, code: 'm[1,0,-2]-a+z'}",
        "{op: threshold, lower: 150}, {op: label}, {id: b, op: erode, radius: 1}",
        "{op: threshold, lower: 5}, {id: b, op: distance}",
        "{op: resample, spacing: 0.7}, {id: b, op: threshold_otsu}",
        "{id: b, op: resample, spacing: 0.7}", "{id: b, op: set_geometry, spacing: 2}"}) {
    const voxloom::Pipeline pipeline = pipeline_of(steps);
    const auto whole = std::get<Image>(context().run(pipeline, {{"a", image}}).at("b"));
    for (const Region& region :
         {Region{{9, 0, 0}, {4, 31, 37}}, Region{{0, 11, 20}, {19, 20, 17}}}) {
      SCOPED_TRACE(steps);
      const Region needed =
          context().outline(pipeline, {{"a", image.info()}}, {{"b", region}}).needed.at("a");
      const voxloom::RunOptions part = {.regions = {{"b", region}},
                                        .parts = {{"a", {image.info(), needed.start}}}};
      for (const voxloom::Context& each : {context(), tiling}) {
        EXPECT_TRUE(identical(
            std::get<Image>(each.run(pipeline, {{"a", cut(image, needed)}}, part).at("b")),
            cut(whole, region)));
      }
    }
  }
}

TEST(Part, NeedsOnlyItsHaloAndKeepsItsPlace) {
  const voxloom::Context context({.device = "cpu"});
  const Image image = noise({23, 31, 37}, 0, 200)
                          .image(PixelType::uint8, {.spacing = {1, 2, 3}, .origin = {10, 10, 10}});
  const voxloom::Pipeline pipeline =
      pipeline_of("{op: median, radius: 1}, {id: b, op: erode, radius: 2}");
  const voxloom::Regions regions = {{"b", {{10, 1, 5}, {2, 3, 4}}}};
  const Region needed = context.outline(pipeline, {{"a", image.info()}}, regions).needed.at("a");
  EXPECT_THAT(needed.start, ElementsAre(7, 0, 2));
  EXPECT_THAT(needed.shape, ElementsAre(8, 7, 10));
  EXPECT_THAT(std::get<Image>(context.run(pipeline, {{"a", image}}, {.regions = regions}).at("b"))
                  .info()
                  .geometry.origin,
              ElementsAre(15, 12, 40));

  const voxloom::RunOptions short_part = {.regions = regions,
                                          .parts = {{"a", {image.info(), {10, 1, 5}}}}};
  EXPECT_THAT(error_of([&] {
                std::ignore =
                    context.run(pipeline, {{"a", cut(image, regions.at("b"))}}, short_part);
              }),
              testing::HasSubstr("too small"));
  EXPECT_THAT(error_of([&] {
                std::ignore = context.run(pipeline, {{"a", image}},
                                          {.regions = {{"b", {{22, 0, 0}, {2, 1, 1}}}}});
              }),
              testing::HasSubstr("is no part of 'b'"));
}

}  // namespace
