// Wildcards, pairing, gathered tables, and what a batch refuses.
#include "batch.hpp"

namespace batches {

TEST_F(Batch, PairsInputsByTheirWildcardsAndGathersOneTable) {
  add_image("p2/A1.npy", 3);
  add_image("p1/B1.npy", 2);
  add_image("p1/A1.npy", 1);
  add_image("p1/.hidden.npy");
  add_image("flat_p1.npy", 10);
  add_image("flat_p2.npy", 20);
  const auto report = run("a: 'p{plate}/{well}.npy', b: 'flat_p{plate}.npy'",
                          "sum: 'out/{well}_{plate}.npy', table: out/all.csv");
  EXPECT_THAT(statuses(report), ElementsAre(Status::done, Status::done, Status::done));
  EXPECT_THAT(rows_of("out/all.csv", 3),
              ElementsAre("plate,well,label", "1,A1,11", "1,B1,12", "2,A1,23"));
  EXPECT_EQ(Volume(context_.read(folder_ / "out/A1_2.npy")).values[0], 23);
}

TEST_F(Batch, StarsPairAndGiveTheStem) {
  add_image("raw/x.y.npy", 1);
  add_image("masks/x.y_mask.npy", 2);
  std::ignore = run("a: 'raw/*', b: 'masks/*_mask.npy'", "sum: '{stem}_sum.npy', table: all.csv");
  EXPECT_THAT(rows_of("all.csv", 2), ElementsAre("stem,label", "x.y,3"));
  EXPECT_THAT(folder_.contents(), testing::Contains("x.y_sum.npy"));
}

TEST_F(Batch, AMissingPartnerFailsByNameAndTheRestGoOn) {
  for (const char* name : {"1_a.npy", "2_a.npy", "2_b.npy", "3_b.npy"}) {
    add_image(name);
  }
  const auto report = run("a: '{n}_a.npy', b: '{n}_b.npy'", "sum: 'out/{n}.npy'");
  EXPECT_THAT(statuses(report), ElementsAre(Status::failed, Status::done, Status::failed));
  EXPECT_THAT(report.items[0].error, HasSubstr("1_b.npy: No such file"));
  EXPECT_THAT(report.items[2].error, HasSubstr("3_a.npy: No such file"));
}

TEST_F(Batch, AnItemThatFailsWhileItRunsWritesNothing) {
  context_.write(Volume({2, 2}, 0.5).image(PixelType::float32), folder_ / "a.npy");
  write_file(folder_ / "p.yaml",
             "inputs: {a: a.npy}\nsteps: [{id: b, op: abs}, {id: t, op: measure}]\n"
             "outputs: {b: b.npy, t: t.csv}");
  const auto report = context_.run_batch(voxloom::Pipeline::load(folder_ / "p.yaml"));
  EXPECT_THAT(report.items.at(0).error, HasSubstr("labels must be whole numbers"));
  EXPECT_THAT(folder_.contents(), ElementsAre("a.npy", "p.yaml"));
}

TEST_F(Batch, RefusesBeforeAnyWork) {
  add_image("in/1.npy");
  add_image("in/2.npy");
  std::filesystem::create_directory_symlink(folder_ / "in", folder_ / "link");
  const std::string inputs = "a: 'in/{n}.npy', b: 'in/{n}.npy'";
  EXPECT_THAT(refusal(inputs, "sum: 'link/{n}.npy'"), HasSubstr("would overwrite the input"));
  EXPECT_THAT(refusal(inputs, "sum: out.npy"), HasSubstr("several items would write"));
  EXPECT_THAT(refusal(inputs, "a: '{n}.npy', sum: './{n}.npy'"), HasSubstr("would both write"));
  EXPECT_THAT(refusal(inputs, "sum: '{m}.npy'"), HasSubstr("no input has the wildcard {m}"));
  EXPECT_THAT(refusal(inputs, "sum: '{n}.csv'"), HasSubstr("cannot write an image to"));
  EXPECT_THAT(refusal(inputs, "table: t.npy"), HasSubstr("cannot write a table to"));
  EXPECT_THAT(refusal(inputs, "sum: "), HasSubstr("give it with -o sum=PATH"));
  EXPECT_THAT(refusal(inputs, ""), HasSubstr("the pipeline has no outputs"));
  EXPECT_THAT(refusal("a: 'in/*.tif', b: in/1.npy", "sum: s.npy"), HasSubstr("no file matches"));
  EXPECT_THAT(folder_.contents(), ElementsAre("in", "in/1.npy", "in/2.npy", "link", "p.yaml"));
}

TEST_F(Batch, AStopEndsTheRestAndGathersNothing) {
  for (int index = 0; index < 100; ++index) {
    add_image(std::to_string(index) + ".npy");
  }
  std::stop_source source;
  const auto stop = [&](const voxloom::ItemReport&, size_t, size_t) { source.request_stop(); };
  const auto report =
      run("a: '{n}.npy', b: '{n}.npy'", "table: all.csv", {stop, source.get_token()});
  EXPECT_THAT(statuses(report), testing::Contains(Status::done));
  EXPECT_TRUE(report.items.back().cancelled);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "all.csv"));
}

TEST_F(Batch, FailFastStartsNothingAfterAFailure) {
  add_image("1.npy");
  write_file(folder_ / "2.npy", "damaged");
  add_image("3.npy");
  const auto report = run("a: '{n}.npy', b: '{n}.npy'", "sum: 'out/{n}.npy'", {.fail_fast = true});
  EXPECT_THAT(statuses(report), ElementsAre(Status::done, Status::failed, Status::failed));
  EXPECT_TRUE(report.items[2].cancelled);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "out/3.npy"));
}

TEST_F(Batch, AnImageWithoutObjectsAddsNoRows) {
  add_image("1.npy", 0);
  const auto report = run("a: '{n}.npy', b: '{n}.npy'", "table: all.csv");
  EXPECT_THAT(statuses(report), ElementsAre(Status::done));
  EXPECT_THAT(rows_of("all.csv", 2), ElementsAre("n,label"));
}

TEST_F(Batch, AWildcardWithAColumnsNameGetsAnotherHeading) {
  add_image("x.npy");
  std::ignore = run("a: '{label}.npy', b: '{label}.npy'", "table: all.csv");
  EXPECT_THAT(rows_of("all.csv", 2), ElementsAre("item_label,label", "x,2"));
}

TEST_F(Batch, ExtensionsMatchInAnyLetterCase) {
  add_image("1_a.npy");
  add_image("2_a.NPY");
  EXPECT_THAT(statuses(run("a: '{n}_a.npy', b: '{n}_a.Npy'", "sum: 'out/{n}.npy'")),
              ElementsAre(Status::done, Status::done));
}

TEST_F(Batch, SaysWhichOutputsAreLeftFromAnEarlierRun) {
  add_image("in/1.npy");
  const std::string inputs = "a: 'in/{n}.npy', b: 'in/{n}.npy'";
  std::ignore = run(inputs, "sum: 'out/{n}.npy', table: all.csv");
  write_file(folder_ / "in/1.npy", "damaged");
  const auto report = run(inputs, "sum: 'out/{n}.npy', table: all.csv");
  EXPECT_THAT(report.items.at(0).error, HasSubstr("out/1.npy was there before"));
  EXPECT_THAT(report.errors, ElementsAre(HasSubstr("all.csv is still that of an earlier run")));
}

TEST_F(Batch, WarnsOfATableInMixedUnits) {
  std::string warnings;
  context_ =
      voxloom::Context({.device = "cpu", .log = [&](voxloom::LogLevel, const std::string& text) {
                          warnings += text;
                        }});
  for (const std::string unit : {"um", "nm"}) {
    context_.write(Volume({2, 2}).image(PixelType::uint8, {.unit = unit}),
                   folder_ / (unit + ".tif"));
  }
  std::ignore = run("a: '{n}.tif', b: '{n}.tif'", "table: all.csv");
  EXPECT_THAT(warnings, HasSubstr("differ in their units (nm, um)"));
}

TEST_F(Batch, ATableThatCannotBeWrittenIsRefusedBeforeAnyWork) {
  add_image("1.npy");
  EXPECT_THAT(error_of(
                  [&] {
                    std::ignore = run("a: '{n}.npy', b: '{n}.npy'",
                                      "sum: 'out/{n}.npy', table: /proc/all.csv");
                  },
                  voxloom::Error::Kind::file),
              HasSubstr("cannot write /proc/all.csv"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "out"));
}

TEST_F(Batch, PathsTakeParameters) {
  add_image("day3/a.npy", 4);
  std::ignore = run_file(
      "params: {day: day3}\ninputs: {a: $day/a.npy}\nsteps: [{id: b, op: abs}]\noutputs: {b: "
      "$day.npy}");
  EXPECT_EQ(first_value("day3.npy"), 4);
}

TEST_F(Batch, TheCallersOwnFilesAreRefusedAsOutputsAre) {
  add_image("a.npy");
  for (const char* name : {"a.npy", "sum.npy", "p.yaml"}) {
    EXPECT_THAT(error_of([&] {
                  std::ignore = run("a: a.npy, b: a.npy", "sum: sum.npy",
                                    {.other_outputs = {folder_ / name}});
                }),
                HasSubstr("would overwrite"));
  }
}

TEST_F(Batch, AnOutputKeepsOffAnInputsDataFile) {
  add_image("a.mhd", 5);
  std::filesystem::rename(folder_ / "a.mhd", folder_ / "renamed.mhd");
  const auto report = run("a: renamed.mhd, b: renamed.mhd", "sum: a.mhd");
  EXPECT_THAT(report.items.at(0).error, HasSubstr("would overwrite a file of the input"));
  EXPECT_EQ(first_value("renamed.mhd"), 5);
}

}  // namespace batches
