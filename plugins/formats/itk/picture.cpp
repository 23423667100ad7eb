#include "picture.hpp"

#include "image_io.hpp"
#include "storage/geometry.hpp"

// These come after image_io.hpp.
#include <itkJPEGImageIO.h>
#include <itkPNGImageIO.h>

namespace itk_formats {
namespace {

itk::ImageIOBase::Pointer new_writer(PictureKind kind) {
  if (kind == PictureKind::png) {
    const auto io = itk::PNGImageIO::New();
    io->SetUseCompression(true);
    io->SetCompressionLevel(2);
    return io.GetPointer();
  }
  const auto io = itk::JPEGImageIO::New();
  io->SetQuality(95);
  io->SetProgressive(false);
  return io.GetPointer();
}

}  // namespace

vx_image_info picture_info(vx_type type, int64_t width, int64_t height, int64_t samples) {
  vx_image_info info = vx::blank_info(type);
  vx::set_axis(info, VX_X, width);
  vx::set_axis(info, VX_Y, height);
  if (samples > 1) {
    vx::set_axis(info, VX_C, samples);
  }
  info.flags = samples >= 3 ? VX_IMAGE_COLOR : 0U;
  return info;
}

void check_picture(PictureKind kind, const vx_image_info& info, const vx_sink* warnings) {
  const bool png = kind == PictureKind::png;
  const char* const name = png ? "PNG" : "JPEG";
  if (info.type != VX_UINT8 && (!png || info.type != VX_UINT16)) {
    throw vx::file_error(vx::text(
        name, " cannot hold ", vx::type_name(info.type),
        "; write .tif, or give the step 'type: ", png ? "uint16" : "uint8", "' if its values fit"));
  }
  for (const int axis : {VX_Z, VX_T}) {
    if (info.shape[axis] > 1) {
      throw vx::file_error(vx::text(name, " holds one plane, and the image has ", info.shape[axis],
                                    " along ", vx::axis_letters[axis], "; write .tif"));
    }
  }
  const int64_t channels = info.shape[VX_C];
  if (png ? channels > 4 : channels != 1 && channels != 3) {
    throw vx::file_error(vx::text(name, " cannot hold ", channels, " channels; write .tif"));
  }
  const int64_t longest = png ? 1'000'000 : 65'500;
  if (std::max(info.shape[VX_X], info.shape[VX_Y]) > longest) {
    throw vx::file_error(vx::text(name, " holds at most ", longest, " pixels a side; write .tif"));
  }
  if (channels % 2 == 0 && !storage::is_picture(info)) {
    vx::warn(warnings, "PNG shows the last channel as transparency; .tif keeps channels apart");
  }
  storage::warn_of_lost_direction(name, info, warnings);
}

std::string encode_picture(PictureKind kind, const vx_image_info& info,
                           std::string_view interleaved) {
  itk::ImageIOBase::Pointer io = new_writer(kind);
  io->SetNumberOfDimensions(2);
  for (const int axis : {VX_X, VX_Y}) {
    io->SetDimensions(axis, info.shape[axis]);
    io->SetSpacing(axis, 1);
  }
  return encode(std::move(io), info, interleaved);
}

}  // namespace itk_formats
