#include "formats.hpp"

namespace formats {

void FormatTest::SetUp() { testing::internal::CaptureStderr(); }

void FormatTest::TearDown() { EXPECT_EQ(testing::internal::GetCapturedStderr(), ""); }

std::string FormatTest::put(const std::string& name, const std::string& bytes) const {
  support::write_file(folder / name, bytes);
  return name;
}

std::string FormatTest::bytes_of(const std::string& name) const {
  return support::read_file(folder / name);
}

Image FormatTest::round_trip(const Image& image, const std::string& name) const {
  write(image, name);
  return read(name);
}

std::string FormatTest::read_error(const std::string& name) const {
  return support::error_of([&] { std::ignore = read(name); }, voxloom::Error::Kind::file);
}

std::string FormatTest::refusal(const Image& image, const std::string& name) const {
  return support::error_of([&] { write(image, name); });
}

Image sample(const voxloom::ImageInfo& info) {
  return Image::copy(info, support::random_image(info.shape, info.type).data());
}

}  // namespace formats
