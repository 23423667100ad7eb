// An ITK filter that computes its output on Voxloom where it can, and else as ITK does.
#pragma once

#include <charconv>
#include <mutex>
#include <optional>

#include <itkVoxloomImage.h>

#include <voxloom/voxloom.hpp>

namespace voxloom::bridge {

/// What the overriding filters of one factory have done.
struct Tally {
  /// Updates that ran on Voxloom.
  size_t runs = 0;
  /// The number of updates that ran ITK's own code, by the reason.
  std::map<std::string, size_t> handed_back{};
};

/// A factory and its filters share one, and a filter may outlive its factory.
struct Session {
  explicit Session(Context shared) : context(std::move(shared)) {}

  Context context;
  std::mutex mutex;
  Tally tally;
};

/// Says why Voxloom would not give ITK's result.
struct Unmatched : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void hand_back_if(bool condition, const char* reason) {
  if (condition) {
    throw Unmatched(reason);
  }
}

/// Text that reads back as the same number.
template <class Number>
std::string written(Number number) {
  using Wide = std::conditional_t<std::is_integral_v<Number>, decltype(+number), double>;
  std::array<char, 32> digits{};
  std::to_chars(digits.data(), digits.data() + digits.size() - 1, static_cast<Wide>(number));
  return digits.data();
}

template <class Numbers>
std::string listed(const Numbers& numbers) {
  std::string text;
  for (const auto number : numbers) {
    text += (text.empty() ? "" : ", ") + written(number);
  }
  return "[" + text + "]";
}

/// The steps of a pipeline. Each function adds one, and gives its name.
class Steps {
 public:
  std::string add(const std::string& keys) {
    const std::string id = "step" + std::to_string(count_++);
    text_ += "- {id: " + id + ", " + keys + "}\n";
    return id;
  }
  std::string compute(const std::string& code) { return add("op: expr, code: '" + code + "'"); }

  /// As C++ converts a number, which for an integer is towards zero.
  template <class Pixel>
  std::string convert(const std::string& code) {
    return add(
        "op: expr, type: " + to_string(pixel_type_of<Pixel>) + ", code: 'real = " + code +
        (std::is_integral_v<Pixel> ? "; where(real < 0, ceil(real), floor(real))'" : "; real'"));
  }

  [[nodiscard]] Pipeline pipeline(const Inputs& inputs, const std::string& output) const {
    std::string names;
    for (const auto& input : inputs) {
      names += "  " + input.first + ":\n";
    }
    return Pipeline::parse("version: 1\ninputs:\n" + names + "steps:\n" + text_ + "outputs:\n  " +
                           output + ":\n");
  }

 private:
  std::string text_;
  size_t count_ = 0;
};

/// The buffered region where it lies, without geometry: the overrides work in indices.
template <ScalarImage ItkImage>
Image plain_view(const ItkImage& image) {
  hand_back_if(image.GetBufferedRegion().GetNumberOfPixels() == 0, "an image without pixels");
  ImageInfo info = describe(image, image.GetBufferedRegion(), "");
  info.geometry = {};
  const auto owner = std::make_shared<itk::LightObject::ConstPointer>(image.GetPixelContainer());
  return Image::wrap(info, image.GetBufferPointer(), owner);
}

/// Each filter that can be overridden has a specialisation, derived from Overriding.
template <class Filter>
class Override;

template <class Filter>
class Overriding : public Filter {
 public:
  using In = typename Filter::InputImageType;
  using Out = typename Filter::OutputImageType;
  using InPixel = typename In::PixelType;
  using OutPixel = typename Out::PixelType;
  static constexpr unsigned dimension = In::ImageDimension;

  static_assert(SupportedImage<In> && ScalarImage<In> && SupportedImage<Out> && ScalarImage<Out> &&
                    dimension <= 3 && dimension == Out::ImageDimension,
                "the overrides are for images of numbers, in 2 or 3 dimensions");

  explicit Overriding(std::shared_ptr<Session> session) : session_(std::move(session)) {}

 protected:
  /// The output's requested region. Throws Unmatched.
  virtual Image compute() = 0;

  void GenerateData() override {
    std::string reason;
    try {
      hand_back_if(this->GetOutput()->GetRequestedRegion().GetNumberOfPixels() == 0,
                   "an image without pixels");
      scatter(compute(), *this->GetOutput(), this->GetOutput()->GetRequestedRegion());
    } catch (const Unmatched& unmatched) {
      reason = unmatched.what();
    } catch (const Error& error) {
      reason = error.what();
      itkWarningMacro(<< "Voxloom failed, so ITK's own code runs: " << reason);
    }
    {
      const std::lock_guard lock(session_->mutex);
      ++(reason.empty() ? session_->tally.runs : session_->tally.handed_back[reason]);
    }
    if (reason.empty()) {
      this->UpdateProgress(1);
    } else {
      Filter::GenerateData();
    }
  }

  /// The input, for a filter that compares or adds its values.
  [[nodiscard]] Image finite_input() const {
    hand_back_if(std::is_integral_v<InPixel> && sizeof(InPixel) > 4, "64-bit integers");
    const Image image = plain_view(*this->GetInput());
    if constexpr (std::is_floating_point_v<InPixel>) {
      hand_back_if(!std::ranges::all_of(image.pixels<InPixel>(),
                                        [](InPixel value) { return std::isfinite(value); }),
                   "NaN or infinite values");
    }
    return image;
  }

  /// Runs steps that turn `image` into an image of the same grid.
  Image filtered(const Steps& steps, const std::string& result) {
    const Image image = finite_input();
    const Box wanted = resized<4>(this->GetOutput()->GetRequestedRegion());
    const Box held = resized<4>(this->GetInput()->GetBufferedRegion());
    hand_back_if(!held.IsInside(wanted), "an input that does not hold the requested region");
    return run(steps, {{"image", image}}, result, region_of(wanted, held, image.info()));
  }

  Image run(Steps steps, const Inputs& inputs, const std::string& result,
            const std::optional<Region>& region = {}) {
    const std::string output =
        steps.add("op: cast, in: " + result + ", type: " + to_string(pixel_type_of<OutPixel>));
    std::stop_source stop;
    // What an observer throws must not pass through Voxloom.
    std::exception_ptr thrown;
    RunOptions options{.stop = stop.get_token()};
    options.on_progress = [&](double share) {
      try {
        this->UpdateProgress(static_cast<float>(share));
        if (this->GetAbortGenerateData()) {
          throw itk::ProcessAborted(__FILE__, __LINE__);
        }
      } catch (...) {
        thrown = std::current_exception();
        stop.request_stop();
      }
    };
    if (region) {
      options.regions[output] = *region;
    }
    options.on_progress(0);
    try {
      Results results = session_->context.run(steps.pipeline(inputs, output), inputs, options);
      if (!thrown) {
        return std::get<Image>(std::move(results.at(output)));
      }
    } catch (const Error&) {
      if (!thrown) {
        throw;
      }
    }
    std::rethrow_exception(thrown);
  }

 private:
  std::shared_ptr<Session> session_;
};

}  // namespace voxloom::bridge
