// Wildcards, pairing, gathered tables, and what a batch refuses.
#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/volume.hpp"

namespace {

using namespace support;
using testing::ElementsAre;
using testing::HasSubstr;
using Status = voxloom::ItemReport::Status;

class Batch : public testing::Test {
 protected:
  void add_image(const std::string& name, double value = 1) const {
    context_.write(Volume({2, 2}, value).image(PixelType::uint8), folder_ / name);
  }

  [[nodiscard]] voxloom::Report run(const std::string& inputs, const std::string& outputs,
                                    const voxloom::BatchOptions& options = {}) const {
    write_file(
        folder_ / "p.yaml",
        "inputs: {" + inputs +
            "}\n"
            "steps: [{id: sum, op: add, in: [a, b], type: uint8}, {id: table, op: measure}]\n"
            "outputs: {" +
            outputs + "}");
    return context_.run_batch(voxloom::Pipeline::load(folder_ / "p.yaml"), options);
  }

  [[nodiscard]] std::string refusal(const std::string& inputs, const std::string& outputs) const {
    return error_of([&] { std::ignore = run(inputs, outputs); });
  }

  /// The first `count` cells of each line.
  [[nodiscard]] std::vector<std::string> rows_of(const std::string& name, int count) const {
    std::vector<std::string> rows;
    std::istringstream lines(read_file(folder_ / name));
    for (std::string line; std::getline(lines, line);) {
      size_t end = 0;
      for (int cell = 0; cell < count; ++cell) {
        end = line.find(',', end + 1);
      }
      rows.push_back(line.substr(0, end));
    }
    return rows;
  }

  static std::vector<Status> statuses(const voxloom::Report& report) {
    std::vector<Status> all;
    std::ranges::transform(report.items, std::back_inserter(all), &voxloom::ItemReport::status);
    return all;
  }

  TemporaryFolder folder_;
  voxloom::Context context_{{.device = "cpu"}};
};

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
  for (const char* name : {"1.npy", "2.npy", "3.npy"}) {
    add_image(name);
  }
  std::stop_source source;
  const auto stop = [&](const voxloom::ItemReport&, size_t, size_t) { source.request_stop(); };
  const auto report =
      run("a: '{n}.npy', b: '{n}.npy'", "table: all.csv", {stop, source.get_token()});
  EXPECT_THAT(statuses(report), ElementsAre(Status::done, Status::failed, Status::failed));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "all.csv"));
}

}  // namespace
