// ITK images as Voxloom images, and back. Their axes are x, y, z and t, and the components of a
// pixel are c. `unit` is that of ITK's numbers. These throw voxloom::Error.
//
// Voxloom's pixels never change and ITK's may, so the plain functions copy. A view shares them, on
// the caller's promise that nothing writes.
#pragma once

#include <itkVoxloom/pixels.hpp>

namespace voxloom {

/// A copy of the buffered region. `image` is a plain or smart pointer.
template <class Pointer>
Image from_itk(const Pointer& image, const std::string& unit = "mm") {
  bridge::require_pixels(image == nullptr ? nullptr : &*image);
  return bridge::gather(*image, image->GetBufferedRegion(), unit);
}

/// The buffered region where it lies. The view keeps the pixels alive, even if the ITK image goes
/// or releases its data. While the view or a result computed from it lives, nothing may write to
/// the image, allocate it again, or make its source run again.
template <class Pointer>
  requires bridge::ScalarImage<std::remove_cvref_t<decltype(*std::declval<Pointer>())>>
Image view_from_itk(const Pointer& image, const std::string& unit = "mm") {
  bridge::require_pixels(image == nullptr ? nullptr : &*image);
  const auto owner = std::make_shared<itk::LightObject::ConstPointer>(image->GetPixelContainer());
  return Image::wrap(bridge::describe(*image, image->GetBufferedRegion(), unit),
                     image->GetBufferPointer(), owner);
}

/// A copy, whose components must have the image's type. Its first voxel gets the index `start`.
template <bridge::SupportedImage ItkImage>
typename ItkImage::Pointer to_itk(const Image& image,
                                  const typename ItkImage::IndexType& start = {},
                                  const std::string& unit = "mm") {
  auto result = ItkImage::New();
  bridge::place(*result, image.info(), start, unit);
  result->SetRequestedRegionToLargestPossibleRegion();
  bridge::scatter(image, *result, result->GetLargestPossibleRegion());
  return result;
}

/// The pixels where they lie, once they are in host memory. The view keeps them alive. ITK's
/// in-place filters write even to a const input, so give them a copy, or call InPlaceOff().
template <bridge::ScalarImage ItkImage>
typename ItkImage::ConstPointer view_to_itk(const Image& image,
                                            const typename ItkImage::IndexType& start = {},
                                            const std::string& unit = "mm") {
  const auto result = ItkImage::New();
  bridge::place(*result, image.info(), start, unit);
  result->SetRegions(result->GetLargestPossibleRegion());
  result->SetPixelContainer(bridge::Borrowed<typename ItkImage::PixelContainer>::from(image));
  return result.GetPointer();
}

}  // namespace voxloom
