// The work of the decoder process. These functions fail by throwing, when GDCM lets them.
#pragma once

#include "messages.hpp"

namespace dicom {

class Attributes;

Header describe(const std::string& path);

/// Adds geometry, scaling and times to the header's frames.
void describe_frames(const Attributes& file, Header& header);

/// Adds `count` frames with their ranges. The pixel data's value starts at `offset`.
void locate_frames(const std::string& path, int64_t offset, int64_t count, Header& header);

/// For Storage::whole: the value of the pixel data, valid until the next call.
std::string_view whole_pixel_data(const std::string& path);

/// Throws if the first compressed frame is not of the size that the header promises.
void check_first_frame(const std::string& path, const Header& header);

/// The samples of one frame, in the machine's byte order.
std::string decode(const Request& request);
std::string decode_rle(std::string_view compressed, const Encoding& encoding);

}  // namespace dicom
