// What a pipeline file may say, and what the user is told when it is wrong.
#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/volume.hpp"

namespace {

using namespace support;
using testing::ElementsAre;
using testing::HasSubstr;

voxloom::Results run(const voxloom::Pipeline& pipeline) {
  static const voxloom::Context context({.device = "cpu"});
  return context.run(pipeline, {{"a", Volume({2, 3}, 7).image(PixelType::uint8)}});
}

std::string error_in(const std::string& text) {
  return error_of([&] { run(voxloom::Pipeline::parse(text)); });
}

std::string error_in_step(const std::string& step) {
  return error_in("inputs: {a: }\nsteps:\n- " + step);
}

double first_value(const voxloom::Pipeline& pipeline) {
  return Volume(std::get<voxloom::Image>(run(pipeline).begin()->second)).values[0];
}

TEST(PipelineErrors, ShowThePlaceTheLineACaretAndTheNearestName) {
  EXPECT_EQ(error_in_step("{op: gausian, sigma: 2}"),
            "pipeline:3:8: unknown operation 'gausian'; did you mean 'gaussian'?\n"
            "  - {op: gausian, sigma: 2}\n"
            "         ^");
}

TEST(PipelineErrors, NameTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{op: gaussian, sigm: 2}", "3:18: gaussian has no parameter 'sigm'; did you mean 'sigma'?"},
      {"{op: gaussian, sigma:2}", "put a space after the colon: 'sigma: 2'"},
      {"op: expr\n  code: 'a + 1", "a quote is never closed"},
      {"op: expr\n  code: 'a + 1\n", "4:9: this quote is never closed"},
      {"op: label\n\tid: b", "indent with spaces, not tabs"},
      {"{op: set_geometry, spacing: 2um}", "takes a number alone"},
      {"{op: gaussian}", "gaussian needs 'sigma'"},
      {"{op: gaussian, sigma: }", "'sigma' needs a number for each axis, not nothing"},
      {"{op: gaussian, sigma: -1}", "3:25: 'sigma' must be at least 0 voxels, not -1"},
      {"{op: gaussian, sigma: nan}", "'sigma' must be at least 0"},
      {"{op: gaussian, sigma: 2cm}", "a length in mm, um or nm"},
      {"{op: gaussian, sigma: 2um}", "the image has no unit"},
      {"{op: gaussian, sigma: [2]}", "no value for the image's y axis"},
      {"{op: gaussian, sigma: {w: 2}}", "'axis' cannot be 'w'"},
      {"{op: gaussian, sigma: 1, sigma: 2}", "'sigma' is given twice"},
      {"{op: gaussian, sigma: 1, border: reflct}", "did you mean 'reflect'?"},
      {"{op: median, radius: 1.5}", "needs a whole number"},
      {"{op: label, type: unit8}", "did you mean 'uint8'?"},
      {"{op: label, in: b}", "no input or step is named 'b'"},
      {"{op: label, in: [a, a]}", "label takes [mask], but has 2 inputs"},
      {"{op: label, id: a}", "the name 'a' is already taken"},
      {"{op: label, in: later}\n- {op: label, id: later}", "'later' is not made yet"},
      {"{op: label, device: no-such-card}", "3:23: no device matches 'no-such-card'"},
      {"{op: measure}\n- {op: label}",
       "label needs an image as its mask, but 'measure#1' is a table"},
      {"{op: measure, type: uint8}", "'type' casts an image, but measure makes a table"},
      {"{op: image_range}", "unknown operation 'image_range'"},
      {"{op: threshold, lower: 2, upper: 1}", "3:26: threshold: `lower` must not be above `upper`"},
      {"{op: threshold, lower: $level}", "'params' has no 'level'"},
      {"{op: add}", "give either a second input"},
      {"{sigma: 2}", "this step has no 'op'"},
      {"gaussian", "a step is a mapping"},
      {"{op: label", "this is not valid YAML"}};
  for (const auto& [step, message] : cases) {
    EXPECT_THAT(error_in_step(step), HasSubstr(message)) << step;
  }
}

TEST(PipelineErrors, CoverTheSections) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "a pipeline is a mapping"},
      {"version: 2", "reads pipelines of version 1, not '2'"},
      {"step: []", "unknown key 'step'; did you mean 'steps'?"},
      {"inputs: [a]", "'inputs' needs a mapping"},
      {"inputs: {a: {well}}", "quote a path that starts with {"},
      {"inputs: {a: }\noutputs: {b: x.npy}", "the output 'b' is not the id of a step"},
      {"inputs: {a: }\n---\ninputs: {b: }", "a second document starts here"},
      {"params: {p: $q, q: $p}\ninputs: {a: }\nsteps: [{op: add, value: $p}]", "defined by itself"},
      {"steps: &loop [*loop]", "an alias cannot stand inside"},
      {"params: " + std::string(100, '[') + std::string(100, ']'), "nested more than 64 deep"}};
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(error_in(text), HasSubstr(message)) << text;
  }
}

TEST(PipelineErrors, AliasesCannotMultiplyWithoutEnd) {
  std::string text = "params:\n  p0: &p0 [1, 1, 1, 1, 1, 1, 1, 1]\n";
  for (int level = 1; level < 12; ++level) {
    const std::string name = std::string("p").append(std::to_string(level));
    text.append("  ").append(name).append(": &").append(name).append(" [");
    for (int copy = 0; copy < 8; ++copy) {
      text.append("*p").append(std::to_string(level - 1)).append(", ");
    }
    text += "]\n";
  }
  EXPECT_THAT(error_in(text), HasSubstr("counting each alias"));
}

TEST(Pipeline, ParametersReachStepsAndCodeAndCanBeReplaced) {
  auto pipeline = voxloom::Pipeline::parse(
      "params: {gain: 2, again: $gain}\ninputs: {a: }\n"
      "steps: [{id: b, op: multiply, value: $again}, {op: expr, code: b + $gain}]");
  EXPECT_EQ(first_value(pipeline), 16);
  EXPECT_EQ(first_value(pipeline.set_parameter("gain", "3")), 24);
  EXPECT_THAT(error_of([&] { pipeline.set_parameter("gian", "3"); }),
              HasSubstr("did you mean 'gain'?"));
}

TEST(Pipeline, TakesAnchorsAndMergeKeys) {
  EXPECT_EQ(
      first_value(voxloom::Pipeline::parse(
          "inputs: {a: }\nsteps:\n- &one {op: add, value: 1}\n- *one\n- {<<: *one, value: 10}")),
      19);
}

TEST(Pipeline, IsReadAsEditorsSaveIt) {
  const std::string plain = "inputs:\r\n  a:\r\nsteps:\r\n  - op: add  # one\r\n    value: 1\r\n";
  std::string wide = "\xff\xfe";
  for (const char letter : plain) {
    wide += {letter, '\0'};
  }
  const TemporaryFolder folder;
  for (const std::string& text : {plain, "\xef\xbb\xbf" + plain, wide,
                                  std::string("{\n\t\"inputs\": {\"a\": null},\n\t\"steps\": "
                                              "[{\"op\": \"add\", \"value\": 1e0}]\n}")}) {
    write_file(folder / "p.yaml", text);
    EXPECT_EQ(first_value(voxloom::Pipeline::load(folder / "p.yaml")), 8) << text;
  }
}

TEST(Pipeline, AFileThatIsNoPipelineIsNamed) {
  const TemporaryFolder folder;
  write_file(folder / "image.tif", std::string("II*\0\0\0", 6));
  const auto error_loading = [&](const std::string& name) {
    return error_of([&] { voxloom::Pipeline::load(folder / name); });
  };
  EXPECT_THAT(error_loading("image.tif"), HasSubstr("image.tif is not a text file"));
  EXPECT_THAT(error_loading("absent.yaml"), HasSubstr("absent.yaml: No such file"));
  EXPECT_THAT(error_loading("."), HasSubstr("Is a directory"));
}

TEST(Pipeline, GivesEachOutputByName) {
  const auto results = run(voxloom::Pipeline::parse(
      "inputs: {a: }\nsteps: [{id: l, op: label}, {id: t, op: measure}]\noutputs: {l: , t: }"));
  EXPECT_EQ(std::get<voxloom::Image>(results.at("l")).info().type, PixelType::uint32);
  EXPECT_THAT(std::get<voxloom::Table>(results.at("t")).numbers("voxels"), ElementsAre(6));
}

}  // namespace
