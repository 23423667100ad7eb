// Names that are more than a file's: numbered sequences, folders and options.
#include "batch.hpp"

namespace batches {
namespace {

class Names : public Batch {
 protected:
  [[nodiscard]] std::string read_error(
      const std::string& name, voxloom::Error::Kind kind = voxloom::Error::Kind::file) const {
    return error_of([&] { std::ignore = context_.read(folder_ / name); }, kind);
  }
};

TEST_F(Names, ASequenceIsOneStackInTheOrderOfItsNumbers) {
  for (const int number : {9, 10, 11}) {
    add_image("s/day2_" + std::to_string(number) + ".png", number);
  }
  write_file(folder_ / "s/notes.txt", "");
  for (const char* name : {"s/day2_%d.png", "s/day2_%03d.png", "s", "s/"}) {
    const voxloom::Image stack = context_.read(folder_ / name);
    EXPECT_EQ(stack.info().axes, "zyx");
    EXPECT_THAT(Volume(stack).values, ElementsAre(9, 9, 9, 9, 10, 10, 10, 10, 11, 11, 11, 11));
  }
  EXPECT_EQ(context_.describe(folder_ / "s#axis=t").axes, "tyx");
}

TEST_F(Names, ASequenceOfColourPlanesIsReadInTiles) {
  const Volume all = noise({3, 5, 90, 110}, 0, 255);
  const auto pixels = values_of<uint8_t>(all.image(PixelType::uint8));
  constexpr int64_t plane = int64_t{90} * 110;
  for (int64_t z = 0; z < 5; ++z) {
    std::vector<uint8_t> own;
    for (int64_t channel = 0; channel < 3; ++channel) {
      std::copy_n(&pixels[(channel * 5 + z) * plane], plane, std::back_inserter(own));
    }
    context_.write(voxloom::Image::copy({.shape = {3, 90, 110}, .axes = "cyx"}, own.data()),
                   folder_ / ("s/" + std::to_string(z) + ".png"));
  }
  context_ = voxloom::Context({.device = "cpu", .memory = 100'000});
  const auto report =
      run_file("inputs: {a: s}\nsteps: [{id: b, op: median, radius: 1}]\noutputs: {b: b.npy}");
  ASSERT_EQ(report.items.at(0).error, "");
  const voxloom::Context ample({.device = "cpu"});
  EXPECT_TRUE(identical(ample.read(folder_ / "b.npy"),
                        std::get<voxloom::Image>(ample.apply(
                            "median", {all.image(PixelType::uint8)}, {{"radius", "1"}}))));
}

TEST_F(Names, WildcardsMakeAnItemOfEachSequence) {
  for (const char* name : {"A1_z00.npy", "A1_z01.npy", "B1_z00.npy", "B1_z01.npy", "B1_z02.npy"}) {
    add_image(name);
  }
  const auto report =
      run("a: '{well}_z%02d.npy#axis=t', b: '{well}_z00.npy'", "sum: 'out/{stem}.npy'");
  EXPECT_THAT(statuses(report), ElementsAre(Status::done, Status::done));
  EXPECT_EQ(context_.read(folder_ / "out/B1_z.npy").pixel_count(), 12);
}

TEST_F(Names, AFaultySequenceSaysWhatIsWrong) {
  for (const char* name : {"gap/1.npy", "gap/2.npy", "gap/4.npy", "two/z1_c1.npy", "two/z2_c2.npy",
                           "same/1.npy", "same/01.npy", "size/1.npy"}) {
    add_image(name);
  }
  context_.write(Volume({3, 2, 2}).image(PixelType::uint8), folder_ / "size/2.npy");
  EXPECT_THAT(read_error("gap"), HasSubstr("a file is missing between 2.npy and 4.npy"));
  std::filesystem::remove(folder_ / "gap/1.npy");
  EXPECT_THAT(read_error("gap"), HasSubstr("a file is missing between 2.npy and 4.npy"));
  for (const int size : {1, 2}) {
    context_.write(
        Volume({2, 2}).image(PixelType::uint8, {.spacing = {1.0 * size, 1, 1}, .unit = "um"}),
        folder_ / ("scale/" + std::to_string(size) + ".tif"));
  }
  EXPECT_THAT(read_error("scale"), HasSubstr("differ in size"));
  EXPECT_THAT(read_error("two"), HasSubstr("differ in more than one number"));
  EXPECT_THAT(read_error("same"), HasSubstr("the same number is in 01.npy and 1.npy"));
  EXPECT_THAT(read_error("size"), HasSubstr("but 2.npy is uint8 zyx 3x2x2"));
  EXPECT_THAT(read_error("none_%d.npy"), HasSubstr("no file has that name with a number in place"));
  EXPECT_THAT(read_error("."), HasSubstr("no image directly in it"));
}

TEST_F(Names, OptionsAreCheckedAgainstTheFormat) {
  add_image("a.npy");
  constexpr auto usage = voxloom::Error::Kind::usage;
  EXPECT_THAT(read_error("a.npy#level=1", usage), HasSubstr("has no option 'level' for reading"));
  EXPECT_THAT(read_error("a.npy#a=1,a=2", usage), HasSubstr("'a' is given twice"));
  EXPECT_THAT(refusal("a: a.npy, b: a.npy", "sum: 's.tif#compresion=zstd'"),
              HasSubstr("did you mean 'compression'?"));
  EXPECT_THAT(refusal("a: a.npy, b: a.npy", "sum: 'a.npy#x=1'"),
              HasSubstr("would overwrite the input"));
}

TEST_F(Names, ThatOnlyLookLikeOptionsOrSequencesAreFiles) {
  add_image("plain.npy", 3);
  std::filesystem::rename(folder_ / "plain.npy", folder_ / "10%dmso #t=1_A1.npy");
  const auto report = run("a: '10%dmso #t=1_{well}.npy', b: '*_A1.npy'", "sum: 'out/{stem}.npy'");
  EXPECT_THAT(statuses(report), ElementsAre(Status::done));
  EXPECT_EQ(first_value("out/10%dmso #t=1_A1.npy"), 6);
}

TEST_F(Names, AFolderOutputReplacesOnlyItsOwnKind) {
  add_image("a.zarr", 1);
  add_image("a.zarr/", 2);
  EXPECT_EQ(first_value("a.zarr"), 2);
  write_file(folder_ / "b.zarr/thesis.txt", "precious");
  EXPECT_THAT(error_of([&] { add_image("b.zarr"); }), HasSubstr("it holds 'thesis.txt'"));
  add_image("series.zarr/0/inner.zarr");
  write_file(folder_ / "series.zarr/.zgroup", "{}");
  EXPECT_THAT(error_of([&] { add_image("series.zarr"); }), HasSubstr("it holds '0'"));
  add_image("a.zarr/labels/inner.npy", 3);
  EXPECT_THAT(error_of([&] { add_image("a.zarr"); }), HasSubstr("it holds 'labels'"));
  EXPECT_EQ(first_value("a.zarr/labels/inner.npy"), 3);
}

}  // namespace
}  // namespace batches
