// The parallel slices of one size that make an image, out of a series.
#pragma once

#include "series.hpp"

namespace dicom {

struct Slice {
  const Instance* file;
  const Frame* frame;

  [[nodiscard]] const Encoding& encoding() const { return file->header.encoding; }
  [[nodiscard]] std::string name() const {
    return file->header.frames.size() > 1 ? file->about(vx::text("frame ", frame->index + 1))
                                          : file->name;
  }
};

using Stack = std::vector<Slice>;

/// Leaves out localizers, with a warning. The slices borrow from `series`.
Stack choose_stack(const std::vector<Instance>& series, const vx::File& file,
                   const vx_sink* warnings);

}  // namespace dicom
