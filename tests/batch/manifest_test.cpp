// Items from CSV and TSV files, however they were saved.
#include "batch.hpp"

namespace batches {
namespace {

class Manifest : public Batch {
 protected:
  void SetUp() override {
    add_image("in/a.npy", 2);
    add_image("in/b.NPY", 4);
  }

  [[nodiscard]] voxloom::Report run_with(const std::string& manifest) const {
    write_file(folder_ / "items.csv", manifest);
    return run_file(
        "manifest: items.csv\nparams: {gain: 10}\ninputs: {a: }\n"
        "steps: [{id: b, op: expr, code: a * $gain, type: uint8}, {id: t, op: measure}]\n"
        "outputs: {b: 'out/{well}.npy', t: all.csv}");
  }
  [[nodiscard]] std::string error_with(const std::string& manifest) const {
    return error_of([&] { std::ignore = run_with(manifest); });
  }
};

std::string utf16(const std::string& ascii) {
  std::string wide = "\xff\xfe";
  for (const char letter : ascii) {
    wide += {letter, '\0'};
  }
  return wide;
}

TEST_F(Manifest, GivesTheSameItemsHoweverItWasSaved) {
  const std::vector<std::string> spellings = {
      "well,a,gain\nA1,in/a.npy,1.5\nB2,in/b.NPY,\n",
      "\xef\xbb\xbfwell,a,gain\r\nA1,in\\a.npy,1.5\r\nB2,in\\b.NPY,\r\n",
      "WELL;A;Gain\n;;\nA1;in/a.npy;1,5\n\nB2;in/b.NPY\n;;\n",
      "\"well\",\"a\",\"gain\",,\n\"A1\", in/a.npy ,\"1,5\",,\nB2,in/b.NPY,,,",
      "sep=;\r\nwell;a;gain\r\nA1;in/a.npy;1,5\r\nB2;in/b.NPY;\r\n",
      utf16("well\ta\tgain\r\nA1\tin/a.npy\t1.5\r\nB2\tin/b.NPY\t\r\n")};
  for (const std::string& text : spellings) {
    SCOPED_TRACE(text);
    EXPECT_THAT(statuses(run_with(text)), ElementsAre(Status::done, Status::done));
    EXPECT_THAT(rows_of("all.csv", 2), ElementsAre("well,label", "A1,3", "B2,40"));
  }
}

TEST_F(Manifest, TheCallersValueWinsAndTheReportHasEachRows) {
  EXPECT_EQ(run_with("well,a,gain\nA1,in/a.npy,3\n").items.at(0).parameters.at("gain"), "3");
  std::ignore =
      context_.run_batch(voxloom::Pipeline::load(folder_ / "p.yaml").set_parameter("gain", "7"));
  EXPECT_EQ(first_value("out/A1.npy"), 14);
}

TEST_F(Manifest, ABadRowFailsAloneAndIsNamed) {
  const auto report = run_with("well,a,gain\nA1,in/a.npy,2\nB2,in/c.npy,2\nC3,in/a.npy,high\n");
  EXPECT_THAT(statuses(report), ElementsAre(Status::done, Status::failed, Status::failed));
  EXPECT_THAT(report.items[1].error, HasSubstr("c.npy: No such file"));
  EXPECT_THAT(report.items[2].error, HasSubstr("high"));
}

TEST_F(Manifest, MistakesNameTheirCause) {
  EXPECT_THAT(error_with("well,a,gain\nA1,in/a.npy,\"1,500\"\n"),
              HasSubstr("could mark decimals or thousands"));
  EXPECT_THAT(error_with("well;a;gain\nA1;in/a.npy;1.500\nB2;in/a.npy;2,5"),
              HasSubstr("could mark decimals or thousands"));
  EXPECT_THAT(error_with("well,a\n"), HasSubstr("a row for each item"));
  EXPECT_THAT(error_with("well,path\nA1,in/a.npy\n"),
              HasSubstr("no column is named after the input 'a'"));
  EXPECT_THAT(error_with("well,a,gain\nA1,in/a.npy,1,5\n"),
              HasSubstr("items.csv:2:15: this cell has no column name"));
  EXPECT_THAT(error_with("well,a\nA1,in/a.npy\nA1,in/a.npy\n"),
              HasSubstr("repeats an earlier one"));
  EXPECT_THAT(error_with("well,a\n../x,in/a.npy\n"), HasSubstr("leads to another folder"));
}

}  // namespace
}  // namespace batches
