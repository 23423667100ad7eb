// Reading numbered files as one image. A file is open only while it is read.
#include <cstring>

#include <voxloom/sdk/parallel.hpp>

#include "image/info.hpp"
#include "io/formats.hpp"
#include "io/numbering.hpp"
#include "io/readers.hpp"

namespace voxloom::host {
namespace {

int axis_in(FileName& name) {
  const std::string letter = name.take("axis").value_or("z");
  if (letter != "z" && letter != "c" && letter != "t") {
    fail(Kind::usage, "{}: the option 'axis' cannot be '{}'; the choices are z, c, t",
         name.path().string(), letter);
  }
  return static_cast<int>(vx::axis_letters.find(letter));
}

/// A region's pixels, also from a format that reads only whole images.
std::vector<std::byte> pixels_in(ImageReader& reader, const vx_region& region) {
  const int64_t width = vx::type_bytes(reader.info().type);
  const vx_region taken = reader.header().reads_regions ? region : vx::whole(reader.info());
  std::vector<std::byte> pixels(vx::element_count(taken) * width);
  reader.read(taken, pixels.data());
  const vx::Runs runs(taken, region);
  for (int64_t run = 0; run < runs.count(); ++run) {
    std::memmove(&pixels[run * runs.length() * width], &pixels[runs.start(run) * width],
                 runs.length() * width);
  }
  return pixels;
}

class SequenceReader : public ImageReader {
 public:
  SequenceReader(FileName name, Paths files, Registry& registry, Services& services)
      : name_(std::move(name)),
        axis_(axis_in(name_)),
        registry_(registry),
        services_(services),
        files_(in_number_order(std::move(files), name_.path())),
        header_{name_.path(), open(0)->info(), files_, true},
        part_(header_.info) {
    if (!vx::has_axis(part_, VX_Y) || part_.shape[axis_] > 1) {
      fail(Kind::file,
           "cannot stack {} along {}: {} is {}; name another axis, as in #axis=t, or use * to take "
           "each file as an item",
           header_.path.string(), vx::axis_letters[axis_], files_[0].filename().string(),
           shape_text(part_));
    }
    for (size_t index = 0; index < files_.size(); ++index) {
      std::ranges::copy(open_alike(index)->header().companions,
                        std::back_inserter(header_.companions));
    }
    if (axis_ == VX_Z && part_.unit != VX_UNIT_NONE) {
      services.warn(fmt::format(
          "{}: the distance between the planes is taken as {} {}; set_geometry gives another",
          header_.path.string(), part_.spacing[VX_Z], unit_name(part_.unit)));
    }
    vx::set_axis(header_.info, axis_, std::ssize(files_));
  }

  [[nodiscard]] const Header& header() const override { return header_; }

  void read(const vx_region& region, std::byte* pixels) override {
    const int64_t width = vx::type_bytes(part_.type);
    vx::parallel_for(services_.abi(), region.extent[axis_], [&](int64_t offset, int) {
      vx_region part = region;
      part.start[axis_] = 0;
      part.extent[axis_] = 1;
      const std::vector<std::byte> own = pixels_in(*open_alike(region.start[axis_] + offset), part);
      part.start[axis_] = region.start[axis_] + offset;
      const vx::Runs runs(region, part);
      for (int64_t run = 0; run < runs.count(); ++run) {
        std::memcpy(pixels + runs.start(run) * width, &own[run * runs.length() * width],
                    runs.length() * width);
      }
    });
  }

 private:
  [[nodiscard]] ReaderPointer open(size_t index) const {
    const vx_format* format = format_to_read(registry_, files_[index]);
    if (format == nullptr) {
      fail(Kind::file, "cannot read {}: it is a folder in no known image format",
           files_[index].string());
    }
    return open_file(name_.with_path(files_[index]), *format, services_);
  }

  [[nodiscard]] ReaderPointer open_alike(size_t index) const {
    ReaderPointer reader = open(index);
    if (reader->info().type != part_.type ||
        !std::ranges::equal(reader->info().shape, part_.shape)) {
      fail(Kind::file, "cannot read {} as one stack: {} is {}, but {} is {}", header_.path.string(),
           files_[0].filename().string(), shape_text(part_), files_[index].filename().string(),
           shape_text(reader->info()));
    }
    const auto alike = [&](int axis) {
      return std::abs(reader->info().spacing[axis] * vx::millimetres(reader->info().unit) /
                          (part_.spacing[axis] * vx::millimetres(part_.unit)) -
                      1) < 1e-3;
    };
    if (!alike(VX_X) || !alike(VX_Y)) {
      fail(Kind::file, "cannot read {} as one stack: the pixels of {} and {} differ in size",
           header_.path.string(), files_[0].filename().string(), files_[index].filename().string());
    }
    return reader;
  }

  FileName name_;
  int axis_;
  Registry& registry_;
  Services& services_;
  Paths files_;
  Header header_;
  /// The first file's.
  vx_image_info part_;
};

}  // namespace

ReaderPointer open_sequence(FileName name, Paths files, Registry& registry, Services& services) {
  return std::make_shared<SequenceReader>(std::move(name), std::move(files), registry, services);
}

}  // namespace voxloom::host
