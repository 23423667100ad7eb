// Between images and the headers of ITK's NrrdIO library. NrrdImageIO, which wraps that library,
// cannot tell time from space and drops units.
#pragma once

#include <mutex>

#include <NrrdIO.h>

#include "headed_file.hpp"

namespace itk_formats {

using NrrdPointer = std::unique_ptr<Nrrd, Nrrd* (*)(Nrrd*)>;
using NrrdStatePointer = std::unique_ptr<NrrdIoState, NrrdIoState* (*)(NrrdIoState*)>;

/// NrrdIO keeps its messages and its parser's state in globals, so one thread uses it at a time.
std::unique_lock<std::mutex> lock_nrrd_library();
/// Throws the library's message if a call's result is not 0.
void check_nrrd(int result);

/// Describes the image, and gives the order in which its axes are stored.
storage::AxisOrder read_nrrd_header(const Nrrd& nrrd, vx_image_info& info, const vx_sink* warnings);

struct NrrdHeader {
  static constexpr const char* detached_extension = ".nhdr";
  static constexpr const char* compressed_extension = ".raw.gz";
  static constexpr storage::Framing framing = storage::Framing::gzip;

  static std::string text(const vx_image_info& info, const DataPlace& data);
};

}  // namespace itk_formats
