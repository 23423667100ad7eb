#include "comparison.hpp"
#include "plugin/checks.hpp"
#include "plugin/samples.hpp"
#include "temporary_folder.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;
using voxloom::Image;

class FormatChecker {
 public:
  FormatChecker(Testbed& testbed, const voxloom::FormatInfo& format, const Announce& announce)
      : testbed_(testbed), context_(testbed.context()), format_(format), announce_(announce) {
    if (!format.reads_images || !format.writes_images || format.extensions.empty()) {
      throw Inapplicable("it does not both write and read images");
    }
  }

  void round_trips() const {
    std::vector<voxloom::ImageInfo> samples = odd_samples();
    samples.push_back({voxloom::PixelType::uint8, {37, 67}});
    int accepted = 0;
    for (const std::string& extension : format_.extensions) {
      for (const voxloom::ImageInfo& sample : samples) {
        const Image image = sample_image(sample);
        const TemporaryFolder folder;
        announce_(fmt::format("{} as {}", shape_text(image.info()), extension));
        if (const fs::path file = folder.path() / ("image" + extension); write(image, file)) {
          require_written(file, image);
          ++accepted;
        }
      }
    }
    if (accepted == 0) {
      throw std::runtime_error("it refuses every sample");
    }
  }

  void regions() const {
    const voxloom::Context& small = testbed_.context("cpu", 96 << 10);
    for (const voxloom::ImageInfo& sample : long_samples(voxloom::PixelType::uint8)) {
      const Image image = sample_image(sample);
      announce_(shape_text(image.info()));
      if (write(image, path("whole"))) {
        auto copy = voxloom::Pipeline::single("median", 1, {{"radius", "1"}});
        const auto report = small.run_batch(
            copy.set_input("input1", path("whole")).set_output("result", path("tiled")));
        if (!report.items[0].error.empty()) {
          throw std::runtime_error(report.items[0].error);
        }
        require_written(path("tiled"),
                        std::get<Image>(context_.apply("median", {context_.read(path("whole"))},
                                                       {{"radius", "1"}})));
      }
    }
  }

  void damage() const {
    const Image image = first_accepted();
    for (const int percent : {0, 1, 10, 50}) {
      announce_(fmt::format("a file cut to {}%", percent));
      std::ignore = write(image, path("cut"));
      if (fs::is_directory(path("cut"))) {
        throw Inapplicable("it writes folders");
      }
      fs::resize_file(path("cut"), fs::file_size(path("cut")) * percent / 100);
      try {
        std::ignore = context_.read(path("cut"));
      } catch (const voxloom::Error&) {
        continue;
      }
      throw std::runtime_error("it is read without an error");
    }
  }

  void concurrency() const {
    const voxloom::ImageInfo info = first_accepted().info();
    on_four_threads([&](uint32_t seed) {
      const Image image = sample_image(info, seed);
      for (int round = 0; round < 5; ++round) {
        context_.write(image, path(std::to_string(seed)));
        require_written(path(std::to_string(seed)), image);
      }
    });
  }

 private:
  [[nodiscard]] fs::path path(const std::string& stem) const {
    return folder_.path() / (stem + format_.extensions[0]);
  }

  /// False if the format cannot hold the image.
  [[nodiscard]] bool write(const Image& image, const fs::path& file) const {
    try {
      context_.write(image, file);
      return true;
    } catch (const voxloom::Error& error) {
      if (!is_refusal(error)) {
        throw;
      }
      return false;
    }
  }

  [[nodiscard]] Image first_accepted() const {
    for (const auto type :
         {voxloom::PixelType::uint8, voxloom::PixelType::uint16, voxloom::PixelType::float32}) {
      for (const voxloom::ImageInfo& sample : long_samples(type)) {
        if (const Image image = sample_image(sample); write(image, path("first"))) {
          return image;
        }
      }
    }
    throw Inapplicable("it refuses the larger samples");
  }

  void require_written(const fs::path& file, const Image& image) const {
    const Image read = context_.read(file);
    if (!format_.lossy || read.pixel_count() != image.pixel_count()) {
      require_same(read, image, 0, "was written");
    }
    const auto longer_axes = [](voxloom::ImageInfo info) {
      std::erase(info.shape, 1);
      return info.shape;
    };
    if (longer_axes(read.info()) != longer_axes(image.info())) {
      throw std::runtime_error("it reads back as " + shape_text(read.info()));
    }
    const voxloom::Geometry ours = read.info().geometry;
    const double millimetres = ours.unit == "um" ? 1e-3 : (ours.unit == "nm" ? 1e-6 : 1);
    const bool keeps_spacing =
        std::abs(ours.spacing[0] * millimetres / image.info().geometry.spacing[0] - 1) < 1e-5;
    if ((!keeps_spacing && ours.spacing[0] != 1) || ours.origin != image.info().geometry.origin) {
      throw std::runtime_error(
          "its geometry reads back as neither what was written nor the default");
    }
  }

  Testbed& testbed_;
  const voxloom::Context& context_;
  const voxloom::FormatInfo& format_;
  const Announce& announce_;
  TemporaryFolder folder_;
};

}  // namespace

void add_format_checks(Checks& checks, Testbed& testbed, const voxloom::FormatInfo& format) {
  const auto add = [&](const char* what, void (FormatChecker::*body)() const) {
    checks.push_back({fmt::format("{}: {}", format.name, what),
                      [&testbed, format, body](const Announce& announce) {
                        (FormatChecker(testbed, format, announce).*body)();
                      }});
  };
  add("reads what it wrote", &FormatChecker::round_trips);
  add("tiled equals whole", &FormatChecker::regions);
  add("refuses a short file", &FormatChecker::damage);
  add("concurrent calls", &FormatChecker::concurrency);
}

}  // namespace cli
