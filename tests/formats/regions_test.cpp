// Reading and writing by regions gives what reading and writing at once does.
#include <numeric>
#include <random>

#include "formats.hpp"
#include "storage/pixel_writer.hpp"

namespace formats {
namespace {

using Regions = FormatTest;

constexpr std::array streamed = {"a.tif",
                                 "a.ome.tif",
                                 "a.tif#compression=deflate",
                                 "a.tif#compression=lzw",
                                 "a.ome.tif#compression=zstd",
                                 "a.nii",
                                 "a.nii.gz",
                                 "a.nrrd",
                                 "a.nrrd#compression=gzip",
                                 "a.nhdr#compression=gzip",
                                 "a.mhd",
                                 "a.mha#compression=gzip"};

std::string without_options(const std::string& name) { return name.substr(0, name.find('#')); }

TEST_F(Regions, GiveTheSameFileAsAWholeImage) {
  const voxloom::Context small({.device = "cpu", .threads = 1, .memory = 64 << 10});
  for (const Image& image : {sample({PixelType::uint16, {2, 3, 4, 43, 71}}),
                             sample({PixelType::uint8, {3, 2, 141, 153}, "", {}, true}),
                             sample({PixelType::float32, {245, 367}})}) {
    for (const std::string name : streamed) {
      SCOPED_TRACE(name);
      const std::string file = without_options(name);
      write(image, "whole/" + name);
      small.convert(folder / ("whole/" + file), folder / ("parts/" + name));
      EXPECT_TRUE(bytes_of("parts/" + file) == bytes_of("whole/" + file));
      EXPECT_TRUE(identical(read("parts/" + file), image));
    }
  }
  EXPECT_THAT(folder.contents(), testing::Each(testing::Not(HasSubstr(".voxloom"))));
}

TEST_F(Regions, GiveTheSameStatisticsInMrc) {
  const Image image = sample({PixelType::float32, {5, 243, 271}});
  write(image, "whole.mrc");
  voxloom::Context({.device = "cpu", .memory = 64 << 10})
      .convert(folder / "whole.mrc", folder / "parts.mrc");
  EXPECT_TRUE(bytes_of("parts.mrc") == bytes_of("whole.mrc"));
  EXPECT_TRUE(identical(read("parts.mrc"), image));
}

TEST_F(Regions, CompressionShrinksAnImageOfManyBlocks) {
  const Image image = support::Volume({3, 701, 903})
                          .mapped([](int64_t x, int64_t y, int64_t z) {
                            return static_cast<double>((x >> 3) + (y >> 3) * z);
                          })
                          .image(PixelType::uint16);
  for (const std::string name :
       {"a.tif#compression=deflate", "a.tif#compression=lzw", "a.tif#compression=zstd",
        "a.nrrd#compression=gzip", "a.mha#compression=gzip"}) {
    write(image, name);
    EXPECT_LT(bytes_of(without_options(name)).size(), 3 * 701 * 903) << name;
    EXPECT_TRUE(identical(read(without_options(name)), image)) << name;
  }
}

TEST_F(Regions, AChecksumThatFailsIsAnError) {
  write(sample({PixelType::uint8, {130, 170}}), "a.nii.gz");
  std::string bytes = bytes_of("a.nii.gz");
  bytes[bytes.size() - 6] ^= 1;
  const voxloom::Context small({.device = "cpu", .memory = 64 << 10});
  EXPECT_THAT(
      support::error_of([&] { small.convert(folder / put("a.nii.gz", bytes), folder / "b.npy"); },
                        voxloom::Error::Kind::file),
      HasSubstr("damaged"));
}

vx_host serial_host() {
  vx_host host{};
  host.parallel_for = [](void*, int64_t count, vx_task task, void* data) {
    for (int64_t index = 0; index < count; ++index) {
      task(data, index, 0);
    }
  };
  return host;
}

/// Cuts the region at random places, and gives the parts in random order.
std::vector<vx_region> random_parts(const vx_region& all, std::mt19937& random) {
  std::vector<vx_region> parts = {all};
  for (int cut = 0; cut < 12; ++cut) {
    vx_region& part = parts[random() % parts.size()];
    const size_t axis = random() % VX_AXIS_COUNT;
    if (part.extent[axis] > 1) {
      vx_region rest = part;
      part.extent[axis] = 1 + static_cast<int64_t>(random() % (part.extent[axis] - 1));
      rest.start[axis] += part.extent[axis];
      rest.extent[axis] -= part.extent[axis];
      parts.push_back(rest);
    }
  }
  std::ranges::shuffle(parts, random);
  return parts;
}

/// Each value is its own place in a file of that order.
std::vector<uint32_t> places_in(const vx_region& part, const vx_image_info& info,
                                const storage::AxisOrder& order) {
  std::vector<uint32_t> places(vx::element_count(part));
  for (size_t index = 0; index < places.size(); ++index) {
    std::array<int64_t, VX_AXIS_COUNT> at{};
    auto rest = static_cast<int64_t>(index);
    for (int axis = 0; axis < VX_AXIS_COUNT; rest /= part.extent[axis++]) {
      at[axis] = part.start[axis] + rest % part.extent[axis];
    }
    for (int place = VX_AXIS_COUNT - 1; place >= 0; --place) {
      places[index] = places[index] * info.shape[order[place]] + at[order[place]];
    }
  }
  return places;
}

TEST_F(Regions, ComeInAnyOrderAndAlignment) {
  const vx_host host = serial_host();
  std::mt19937 random(1);
  vx_image_info info = vx::blank_info(VX_UINT32);
  std::ranges::copy(std::array{701, 43, 3, 3, 2}, info.shape);
  std::vector<uint32_t> counting(vx::element_count(vx::whole(info)));
  std::iota(counting.begin(), counting.end(), 0);
  storage::AxisOrder order = storage::interleaved_order;
  for (int round = 0; round < 12; ++round, std::ranges::shuffle(order, random)) {
    const auto file = storage::nameless_file(folder.path());
    file->append("head");
    storage::PixelWriter writer(&host, info, order);
    writer.store_in(*file, 4);
    for (const vx_region& part : random_parts(vx::whole(info), random)) {
      writer.write(part, places_in(part, info, order).data());
    }
    EXPECT_TRUE(file->contents() == "head" + raw(counting)) << round;
    for (const vx_region& part : random_parts(vx::whole(info), random)) {
      std::vector<uint32_t> values(vx::element_count(part));
      storage::RawPixels(&host, *file, 4, info, order).read(part, values.data());
      EXPECT_TRUE(values == places_in(part, info, order)) << round;
    }
  }
}

}  // namespace
}  // namespace formats
