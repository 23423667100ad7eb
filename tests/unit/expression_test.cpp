// The expression language's syntax, types and messages. tests/dialect has its arithmetic.
#include "support/devices.hpp"
#include "support/volume.hpp"

namespace {

using namespace support;
using testing::ElementsAre;
using testing::HasSubstr;

/// `a` is uint8, `s` int16, `w` uint32 and `f` float32, each 1, 2, 4, 8.
voxloom::Image evaluate(const std::string& code, const std::string& functions = "{}") {
  static const voxloom::Context context({.device = "cpu"});
  Volume row({4});
  row.values = {1, 2, 4, 8};
  const auto pipeline = voxloom::Pipeline::parse(
      "functions: " + functions +
      "\ninputs: {a: , s: , w: , f: }\nsteps:\n- op: expr\n  code: " + code);
  const auto results = context.run(pipeline, {{"a", row.image(PixelType::uint8)},
                                              {"s", row.image(PixelType::int16)},
                                              {"w", row.image(PixelType::uint32)},
                                              {"f", row.image(PixelType::float32)}});
  return std::get<voxloom::Image>(results.begin()->second);
}

std::vector<double> values(const std::string& code, const std::string& functions = "{}") {
  return Volume(evaluate(code, functions)).values;
}

TEST(Expression, HasPythonsPrecedence) {
  const std::vector<std::pair<std::string, double>> cases = {
      {"-2 ** 2", -4},     {"2 ** -1", 0.5},     {"2 ** 3 ** 2", 512},
      {"7 - 2 - 1", 4},    {"1 + 2 * 3 % 4", 3}, {"-7 % 3", 2},
      {"7 / 2", 3.5},      {"not 1 == 2", 1},    {"3 > 2 > 1", 1},
      {"1 < 3 < 2", 0},    {"1 or 0 and 0", 1},  {"round(2.5) + 1e1", 12},
      {"max(1, 5, 3)", 5}, {"floor(pi)", 3},     {"where(true, .5, 2)", 0.5}};
  for (const auto& [code, expected] : cases) {
    EXPECT_EQ(values(code)[0], expected) << code;
  }
}

TEST(Expression, InfersTypesSoThatNothingWraps) {
  const std::vector<std::pair<std::string, PixelType>> cases = {
      {"a + a", PixelType::float32},
      {"a * 1e100", PixelType::float32},
      {"w + 1", PixelType::float64},
      {"f * x", PixelType::float32},
      {"w > f", PixelType::uint8},
      {"max(a, s)", PixelType::int16},
      {"max(w, s)", PixelType::int64},
      {"clamp(a, -5, 300)", PixelType::uint8},
      {"min(a, 2.5)", PixelType::float32},
      {"where(w, a, -1)", PixelType::int16},
      {"where(w > 0, a - 1, 0)", PixelType::float32},
      {"uint16(f * 2)", PixelType::uint16}};
  for (const auto& [code, type] : cases) {
    EXPECT_EQ(evaluate(code).info().type, type) << code;
  }
}

TEST(Expression, LocalsAreSeparatedBySemicolonsOrLines) {
  EXPECT_THAT(values("d = a - 1; d = d * d; d + 1"), ElementsAre(1, 2, 10, 50));
  EXPECT_THAT(values("|\n    d = a - 1  # less one\n    -d"), ElementsAre(0, -1, -3, -7));
}

TEST(Expression, AnOffsetAppliesToEveryImageInAValue) {
  EXPECT_THAT(values("d = a + s + x; d[1]"), ElementsAre(5, 10, 19, 20));
  EXPECT_THAT(values("slope(a)", "{slope(v): 'v[1] - v[-1]'}"), ElementsAre(1, 3, 6, 4));
}

TEST(Expression, FunctionsTakeFunctions) {
  const std::string functions =
      "{sq(v): v * v, 'twice(g, v)': g(g(v)), 'four(g, v)': 'twice(g, twice(g, v))'}";
  EXPECT_THAT(values("twice(sq, a)", functions), ElementsAre(1, 16, 256, 4096));
  EXPECT_THAT(values("twice(sqrt, twice(sq, a))", functions), ElementsAre(1, 2, 4, 8));
  EXPECT_THAT(values("four(sq, 2)", functions), testing::Each(65536));
}

TEST(Expression, TheCaretPointsIntoTheCodeWhereItStandsInTheFile) {
  EXPECT_EQ(error_of([] { evaluate("\"a + sqr(s)\""); }),
            "pipeline:5:14: unknown function 'sqr'; did you mean 'sqrt'?\n"
            "    code: \"a + sqr(s)\"\n"
            "               ^");
  EXPECT_THAT(error_of([] { evaluate("|\n    d = a - 1\n    d * e"); }),
              HasSubstr("pipeline:7:9: no input, step or local is named 'e'"));
  EXPECT_THAT(error_of([] { evaluate("sq(a)", "{sq(v): v * u}"); }), HasSubstr("pipeline:1:24: "));
}

TEST(Expression, ErrorsNameTheCauseAndTheTypes) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a +", "the expression ends where it needs a value"},
      {"(a + 1", "needs ')'"},
      {"a s", "expected an operator, not 's'"},
      {"a ^ 2", "write ** for a power"},
      {"a && s", "write 'and'"},
      {"2a", "'2a' is no number"},
      {"d = a", "the code must end with its result"},
      {"d = nothing; a", "no input, step or local is named 'nothing'"},
      {"where(a, 1)", "'where' takes 3 arguments, not 2"},
      {"sqrt + 1", "'sqrt' is a function, where a value is needed"},
      {"s(1)", "'s' is a value of type int16, not a function"},
      {"a[f]", "an offset must be a whole constant, not a value of type float32"},
      {"a[0, 1]", "'a' (uint8 x) has no y axis"},
      {"a * $gain", "'params' has no 'gain'"},
      {std::string(300, '('), "nested more than 200 deep"}};
  for (const auto& [code, message] : cases) {
    EXPECT_THAT(error_of(std::bind_front(evaluate, code, "{}")), HasSubstr(message)) << code;
  }
  EXPECT_THAT(error_of([] { evaluate("g(a)", "{g(v): g(v) + 1}"); }),
              HasSubstr("does one call itself?"));
}

}  // namespace
