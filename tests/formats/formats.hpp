// A folder and a context for tests of formats.
#pragma once

#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/volume.hpp"

namespace formats {

using support::identical;
using support::values_of;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;
using voxloom::Geometry;
using voxloom::Image;
using voxloom::PixelType;

/// Every test also checks that nothing is printed.
class FormatTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// Writes a file and gives its name.
  std::string put(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] std::string bytes_of(const std::string& name) const;
  [[nodiscard]] Image read(const std::string& name) const { return context.read(folder / name); }
  void write(const voxloom::Value& value, const std::string& name) const {
    context.write(value, folder / name);
  }
  [[nodiscard]] Image round_trip(const Image& image, const std::string& name) const;
  /// The message with which reading fails.
  [[nodiscard]] std::string read_error(const std::string& name) const;
  /// The message with which writing is refused before it starts.
  [[nodiscard]] std::string refusal(const Image& image, const std::string& name) const;

  support::TemporaryFolder folder;
  std::vector<std::string> warnings;
  voxloom::Context context{{.device = "cpu",
                            .threads = 3,
                            .log = [this](voxloom::LogLevel level, const std::string& text) {
                              if (level == voxloom::LogLevel::warning) {
                                warnings.push_back(text);
                              }
                            }}};
};

/// Random pixels with the given description.
Image sample(const voxloom::ImageInfo& info);

/// The values as they lie in memory.
template <class T>
std::string raw(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace formats
