// Regions of any alignment, from one writer or from several processes.
#include <random>

#include <sys/resource.h>
#include <sys/wait.h>

#include "format_calls.hpp"

namespace formats {
namespace {

namespace fs = std::filesystem;
using testing::ThrowsMessage;

class ZarrRegions : public FormatTest {
 protected:
  ZarrRegions() {
    for (int axis = VX_X; axis <= VX_C; ++axis) {
      vx::set_axis(info, axis, image.info().shape[VX_C - axis]);
    }
  }

  FormatCalls::Writer create(const char* chunk = "8x5x4") {
    return calls.create(folder / "a.zarr", info, {{"chunk", chunk}, {"levels", "3"}});
  }
  /// Writes every `step`th tile.
  void write_tiles(const FormatCalls::Writer& writer, const std::vector<vx_region>& tiles,
                   size_t first = 0, size_t step = 1) {
    for (size_t index = first; index < tiles.size(); index += step) {
      calls.write(writer, tiles[index], part_of(image.data(), info, tiles[index]));
    }
  }
  [[nodiscard]] std::map<std::string, std::string> files_of(const std::string& name) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder / name)) {
      files[entry.path().lexically_relative(folder / name)] =
          entry.is_directory() ? "" : support::read_file(entry);
    }
    return files;
  }
  void expect_the_bytes_of_one_write() const {
    write(image, "whole.zarr#chunk=8x5x4,levels=3");
    EXPECT_TRUE(files_of("a.zarr") == files_of("whole.zarr"));
    EXPECT_TRUE(identical(read("a.zarr"), image));
  }

  Image image = sample({PixelType::uint16, {2, 9, 11, 19}});
  vx_image_info info = vx::blank_info(VX_UINT16);
  FormatCalls calls{"zarr"};
};

TEST_F(ZarrRegions, AnyTilesInAnyOrderGiveTheSameBytes) {
  for (const std::array<int64_t, 5> size :
       {std::array<int64_t, 5>{7, 3, 5, 1, 1}, {19, 11, 1, 2, 1}, {8, 5, 4, 1, 1}}) {
    fs::remove_all(folder / "a.zarr");
    std::vector<vx_region> tiles = tiles_of(info, size);
    std::ranges::shuffle(tiles, std::mt19937(1));
    const FormatCalls::Writer writer = create();
    write_tiles(writer, tiles);
    calls.commit(writer);
    expect_the_bytes_of_one_write();
  }
}

TEST_F(ZarrRegions, ProcessesShareOneImage) {
  constexpr size_t processes = 4;
  const std::vector<vx_region> tiles = tiles_of(info, {11, 7, 5, 1, 1});
  std::vector<pid_t> children;
  for (size_t rank = 1; rank < processes; ++rank) {
    children.push_back(fork());
    if (children.back() == 0) {
      try {
        write_tiles(create(), tiles, rank, processes);
      } catch (...) {
        _exit(1);
      }
      _exit(0);
    }
  }
  const FormatCalls::Writer writer = create();
  write_tiles(writer, tiles, 0, processes);
  for (const pid_t child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  EXPECT_THAT(read_error("a.zarr"), HasSubstr("did not finish"));
  calls.commit(writer);
  expect_the_bytes_of_one_write();
}

TEST_F(ZarrRegions, CommitNamesWhatIsMissingAndAnotherWriterMaySupplyIt) {
  const std::vector<vx_region> tiles = tiles_of(info, {19, 11, 2, 2, 1});
  write_tiles(create(), tiles, 1);
  EXPECT_THAT([&] { calls.commit(create()); },
              ThrowsMessage<std::runtime_error>(HasSubstr("no writer wrote")));
  write_tiles(create(), tiles, 0, 2);
  calls.commit(create());
  expect_the_bytes_of_one_write();
}

TEST_F(ZarrRegions, AWriterThatComesAfterTheCommitLeavesNoTrace) {
  const FormatCalls::Writer slow = create();
  write_tiles(create(), {vx::whole(info)});
  calls.commit(create());
  const std::vector<vx_region> tiles = tiles_of(info, {7, 3, 5, 1, 1});
  EXPECT_THROW(write_tiles(slow, tiles), std::runtime_error);
  EXPECT_THAT([&] { write_tiles(create(), tiles); },
              ThrowsMessage<std::runtime_error>(HasSubstr("finished image")));
  calls.commit(create());
  expect_the_bytes_of_one_write();
}

TEST_F(ZarrRegions, WritersMustAgree) {
  write_tiles(create("4"), {vx::whole(info)});
  EXPECT_THAT([&] { calls.commit(create()); },
              ThrowsMessage<std::runtime_error>(HasSubstr("disagree")));
}

TEST_F(ZarrRegions, AFullDiskIsAnError) {
  const FormatCalls::Writer writer = create();
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small = {100, usual.rlim_max};
  const auto handler = signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  std::string message;
  try {
    write_tiles(writer, {vx::whole(info)});
  } catch (const std::runtime_error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  signal(SIGXFSZ, handler);
  EXPECT_THAT(message, HasSubstr("too large"));
}

TEST_F(ZarrRegions, ReadsAnyRegionAndListsItsMetadata) {
  write(image, "a.zarr#chunk=8x5x4");
  const FormatCalls::Reader reader = calls.open(folder / "a.zarr");
  for (const vx_region& tile : tiles_of(info, {6, 7, 2, 1, 1})) {
    EXPECT_EQ(calls.read(reader, tile), part_of(image.data(), info, tile));
  }
  EXPECT_THAT(calls.companions(reader), ElementsAre(".zattrs", ".zgroup", ".zarray"));
}

}  // namespace
}  // namespace formats
