// ITK images for the tests.
#pragma once

#include <random>

#include <gmock/gmock.h>
#include <itkVoxloomImage.h>

namespace itk_tests {

template <class Image>
auto pixels_of(const Image& image) {
  return std::vector(image.GetBufferPointer(),
                     image.GetBufferPointer() + image.GetPixelContainer()->Size());
}

/// Odd, unequal lengths, indices that start off zero, and a turned, uneven grid.
template <class Image>
typename Image::Pointer placed_image(unsigned components = 1) {
  const auto image = Image::New();
  typename Image::RegionType region;
  auto spacing = image->GetSpacing();
  auto origin = image->GetOrigin();
  auto direction = image->GetDirection();
  for (unsigned axis = 0; axis < Image::ImageDimension; ++axis) {
    region.SetSize(axis, std::array{13, 11, 17, 3}[axis]);
    region.SetIndex(axis, std::array{5, -3, 20, 2}[axis]);
    spacing[axis] = 0.5 + 0.25 * axis;
    origin[axis] = 10.0 - 7 * axis;
  }
  direction(0, 0) = direction(1, 1) = 0.6;
  direction(0, 1) = -0.8;
  direction(1, 0) = 0.8;
  image->SetRegions(region);
  image->SetSpacing(spacing);
  image->SetOrigin(origin);
  image->SetDirection(direction);
  image->SetNumberOfComponentsPerPixel(components);
  image->Allocate();
  using Value = voxloom::bridge::Component<Image>;
  std::generate_n(reinterpret_cast<Value*>(image->GetBufferPointer()),
                  region.GetNumberOfPixels() * image->GetNumberOfComponentsPerPixel(),
                  [random = std::mt19937(components)]() mutable { return random() % 100; });
  return image;
}

template <unsigned Dimension>
void expect_same_grid(const itk::ImageBase<Dimension>& actual,
                      const itk::ImageBase<Dimension>& expected, unsigned origin_axes = Dimension) {
  EXPECT_EQ(actual.GetLargestPossibleRegion(), expected.GetLargestPossibleRegion());
  EXPECT_EQ(actual.GetSpacing(), expected.GetSpacing());
  EXPECT_EQ(actual.GetDirection(), expected.GetDirection());
  for (unsigned axis = 0; axis < origin_axes; ++axis) {
    EXPECT_NEAR(actual.GetOrigin()[axis], expected.GetOrigin()[axis], 1e-12);
  }
}

}  // namespace itk_tests
