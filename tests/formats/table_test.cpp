// CSV, TSV and JSON tables.
#include "formats.hpp"

namespace formats {
namespace {

using voxloom::Table;

class Tables : public FormatTest {
 protected:
  [[nodiscard]] std::string text_of(const std::vector<Table::Column>& columns,
                                    const std::string& name) const {
    write(Table(columns), name);
    return bytes_of(name);
  }
};

TEST_F(Tables, NumbersAreShortAndExact) {
  EXPECT_EQ(
      text_of({{"n", Table::Numbers{3, -1e6, 1e22, 0.1, 1.0 / 3, 1e-300, NAN, -INFINITY}}},
              "a.csv"),
      "n\n3\n-1000000\n10000000000000000000000\n0.1\n0.3333333333333333\n1e-300\nNaN\n-Inf\n");
}

TEST_F(Tables, TextIsQuotedWhereItMustBe) {
  const std::vector<Table::Column> columns = {{"a,b", Table::Texts{"say \"hi\"", "two\nlines", ""}},
                                              {"n", Table::Numbers{1, 2, 3}}};
  EXPECT_EQ(text_of(columns, "a.csv"), "\"a,b\",n\n\"say \"\"hi\"\"\",1\n\"two\nlines\",2\n,3\n");
  EXPECT_EQ(text_of(columns, "a.tsv"), "a,b\tn\n\"say \"\"hi\"\"\"\t1\n\"two\nlines\"\t2\n\t3\n");
  EXPECT_EQ(text_of({{"a", Table::Texts{""}}}, "a.csv"), "a\n\"\"\n");
}

TEST_F(Tables, FormulasStayText) {
  for (const char* name : {"a.csv", "a.tsv"}) {
    EXPECT_EQ(
        text_of({{"=a", Table::Texts{"=1+1", "+A1", "-2+3", "@x", " =1", "-5", "a=b"}}}, name),
        "'=a\n'=1+1\n'+A1\n'-2+3\n'@x\n' =1\n-5\na=b\n");
  }
}

TEST_F(Tables, JsonHasAnObjectForEachRow) {
  EXPECT_EQ(text_of({{"a", Table::Texts{"=\"", "\xff"}}, {"n", Table::Numbers{2, NAN}}}, "a.json"),
            "[\n{\"a\": \"=\\\"\", \"n\": 2},\n{\"a\": \"\ufffd\", \"n\": null}\n]\n");
}

TEST_F(Tables, ATableWithoutRowsKeepsItsHeading) {
  EXPECT_EQ(text_of({{"label", Table::Numbers{}}}, "a.csv"), "label\n");
  EXPECT_EQ(text_of({{"label", Table::Numbers{}}}, "a.json"), "[\n]\n");
}

TEST_F(Tables, ManyRowsReadBackExactlyAndInOrder) {
  const Table::Numbers numbers = support::noise({100'003}, -1e5, 1e5).values;
  std::istringstream lines(text_of({{"n", numbers}}, "a.csv").substr(2));
  Table::Numbers back;
  for (double number = 0; lines >> number;) {
    back.push_back(number);
  }
  EXPECT_TRUE(back == numbers);
}

}  // namespace
}  // namespace formats
