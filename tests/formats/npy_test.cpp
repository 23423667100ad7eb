// .npy files as NumPy writes them.
#include "formats.hpp"

namespace formats {
namespace {

using namespace std::string_literals;

class Npy : public FormatTest {
 protected:
  [[nodiscard]] std::string file(const std::string& type, const std::string& fortran,
                                 const std::string& shape, const std::string& pixels) const {
    const std::string header =
        "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
    return put("a.npy",
               "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + pixels);
  }
};

TEST_F(Npy, ReadsFortranOrder) {
  const Image image = read(file("|u1", "True", "(2, 3)", "\1\4\2\5\3\6"));
  EXPECT_THAT(image.info().shape, ElementsAre(2, 3));
  EXPECT_THAT(values_of<uint8_t>(image), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST_F(Npy, ReadsEitherByteOrder) {
  EXPECT_THAT(values_of<uint16_t>(read(file(">u2", "False", "(1,)", "\1\2"))), ElementsAre(0x102));
  EXPECT_THAT(values_of<uint16_t>(read(file("<u2", "False", "(1,)", "\1\2"))), ElementsAre(0x201));
}

TEST_F(Npy, BooleansBecomeAMask) {
  EXPECT_THAT(values_of<uint8_t>(read(file("|b1", "False", "(3,)", "\0\1\xff"s))),
              ElementsAre(0, 1, 1));
}

TEST_F(Npy, RefusesWhatIsNoImage) {
  EXPECT_THAT(read_error(file("<c8", "False", "(1,)", "12345678")), HasSubstr("<c8"));
  EXPECT_THAT(read_error(file("|u1", "False", "()", "1")), HasSubstr("0 dimensions"));
  EXPECT_THAT(read_error(file("<u2", "False", "(4,)", "123")),
              HasSubstr("holds 3 bytes of pixels, and its header promises 8"));
}

}  // namespace
}  // namespace formats
