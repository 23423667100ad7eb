#include <itkRGBAPixel.h>
#include <itkRGBPixel.h>

#include "images.hpp"
#include "support/devices.hpp"

namespace itk_tests {
namespace {

using support::error_of;
using testing::ElementsAre;
using testing::HasSubstr;

template <class Image>
void expect_round_trip() {
  SCOPED_TRACE(typeid(Image).name());
  const auto image = placed_image<Image>();
  const voxloom::Image view = voxloom::view_from_itk(image);
  EXPECT_EQ(view.template pixels<typename Image::PixelType>().data(), image->GetBufferPointer());
  const auto back = voxloom::view_to_itk<Image>(view, image->GetBufferedRegion().GetIndex());
  EXPECT_EQ(back->GetBufferPointer(), image->GetBufferPointer());
  EXPECT_EQ(back->GetBufferedRegion(), image->GetBufferedRegion());
  expect_same_grid(*back, *image, std::min(Image::ImageDimension, 3U));
}

template <class... Pixel>
void expect_round_trips() {
  (expect_round_trip<itk::Image<Pixel, 3>>(), ...);
}

TEST(Views, share_the_pixels_of_every_type_and_dimension) {
  expect_round_trips<char, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t,
                     long long, float, double>();
  expect_round_trip<itk::Image<float, 2>>();
  expect_round_trip<itk::Image<short, 4>>();
}

using Plane = itk::Image<float, 2>;
using Series = itk::Image<short, 4>;

TEST(Views, start_at_the_first_buffered_voxel) {
  const auto image = placed_image<Series>();
  image->SetLargestPossibleRegion(Series::RegionType(Series::SizeType::Filled(99)));
  const voxloom::ImageInfo info = voxloom::view_from_itk(image).info();
  EXPECT_EQ(info.axes, "tzyx");
  EXPECT_THAT(info.shape, ElementsAre(3, 17, 11, 13));
  EXPECT_THAT(info.geometry.origin,
              testing::Pointwise(testing::DoubleNear(1e-12), {13.3, 3.65, 16.0}));
  EXPECT_THAT(info.geometry.direction, ElementsAre(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1));
  EXPECT_EQ(info.geometry.time_step, 1.25);
  EXPECT_EQ(info.geometry.unit, "mm");
}

TEST(Views, keep_the_pixels_alive_and_no_longer) {
  auto image = placed_image<Plane>();
  const auto expected = pixels_of(*image);
  bool freed = false;
  image->GetPixelContainer()->AddObserver(itk::DeleteEvent(),
                                          [&](const itk::EventObject&) { freed = true; });
  auto back = voxloom::view_to_itk<Plane>(voxloom::view_from_itk(image));
  image->ReleaseData();
  image = nullptr;
  ASSERT_FALSE(freed);
  EXPECT_EQ(pixels_of(*back), expected);
  back = nullptr;
  EXPECT_TRUE(freed);
}

TEST(Copies, are_apart_from_their_source) {
  const auto image = placed_image<Plane>();
  const auto expected = pixels_of(*image);
  const voxloom::Image copy = voxloom::from_itk(image);
  image->FillBuffer(-1);
  voxloom::to_itk<Plane>(copy)->FillBuffer(-2);
  EXPECT_EQ(pixels_of(*voxloom::to_itk<Plane>(copy)), expected);
}

TEST(Copies, turn_components_into_channels) {
  using Vectors = itk::VectorImage<short, 4>;
  const auto image = placed_image<Vectors>(2);
  const voxloom::Image copy = voxloom::from_itk(image);
  EXPECT_THAT(copy.info().shape, ElementsAre(3, 2, 17, 11, 13));
  EXPECT_FALSE(copy.info().color);
  EXPECT_EQ(copy.pixels<short>()[(((2 * 2 + 1) * 17 + 4) * 11 + 3) * 13 + 7],
            image->GetPixel({5 + 7, -3 + 3, 20 + 4, 2 + 2})[1]);
  EXPECT_EQ(pixels_of(*voxloom::to_itk<Vectors>(copy)), pixels_of(*image));
}

TEST(Copies, keep_colours) {
  using Rgb = itk::Image<itk::RGBPixel<uint8_t>, 2>;
  using Rgba = itk::Image<itk::RGBAPixel<uint8_t>, 2>;
  const auto rgb = placed_image<Rgb>();
  const auto rgba = placed_image<Rgba>();
  const voxloom::Image copy = voxloom::from_itk(rgb);
  EXPECT_TRUE(copy.info().color);
  EXPECT_EQ(copy.pixels<uint8_t>()[2 * 11 * 13 + 1], rgb->GetPixel({6, -3}).GetBlue());
  EXPECT_EQ(pixels_of(*voxloom::to_itk<Rgb>(copy)), pixels_of(*rgb));
  EXPECT_EQ(pixels_of(*voxloom::to_itk<Rgba>(voxloom::from_itk(rgba))), pixels_of(*rgba));
  EXPECT_THAT(error_of([&] { voxloom::to_itk<Rgba>(copy); }), HasSubstr("length of 3 along c"));
}

TEST(Copies, convert_units) {
  const voxloom::Image image = voxloom::from_itk(placed_image<Plane>(), "um");
  EXPECT_DOUBLE_EQ(voxloom::to_itk<Plane>(image)->GetSpacing()[0], 0.0005);
  EXPECT_EQ(voxloom::to_itk<Plane>(image, {}, "um")->GetSpacing()[0], 0.5);
}

TEST(Views, refuse_what_does_not_fit) {
  const auto series = placed_image<Series>();
  const voxloom::Image view = voxloom::view_from_itk(series);
  EXPECT_THAT(error_of([&] { voxloom::view_to_itk<itk::Image<short, 3>>(view); }),
              HasSubstr("use one of 4 dimensions"));
  EXPECT_THAT(
      error_of([&] {
        voxloom::view_to_itk<itk::Image<short, 3>>(voxloom::view_from_itk(placed_image<Plane>()));
      }),
      HasSubstr("holds float32, not int16"));
  EXPECT_THAT(error_of([] { voxloom::view_from_itk(Plane::New()); }), HasSubstr("no pixels"));
  EXPECT_THAT(error_of([] { voxloom::from_itk(Plane::Pointer()); }), HasSubstr("no pixels"));
  auto direction = series->GetDirection();
  direction(3, 0) = 0.5;
  series->SetDirection(direction);
  EXPECT_THAT(error_of([&] { voxloom::view_from_itk(series); }), HasSubstr("fourth axis is time"));
}

}  // namespace
}  // namespace itk_tests
