// ITK's median, mean and discrete Gaussian. Its zero-flux boundary is the border `nearest`.
#pragma once

#include <itkDiscreteGaussianImageFilter.h>
#include <itkGaussianOperator.h>
#include <itkMeanImageFilter.h>
#include <itkMedianImageFilter.h>
#include <itkVoxloom/override.hpp>

namespace voxloom::bridge {

template <class ItkImage>
class Override<itk::MedianImageFilter<ItkImage, ItkImage>>
    : public Overriding<itk::MedianImageFilter<ItkImage, ItkImage>> {
 public:
  using Override::Overriding::Overriding;

 private:
  Image compute() override {
    Steps steps;
    const std::string median = steps.add("op: median, radius: " + listed(this->GetRadius()));
    return this->filtered(steps, median);
  }
};

template <class In, class Out>
class Override<itk::MeanImageFilter<In, Out>> : public Overriding<itk::MeanImageFilter<In, Out>> {
 public:
  using Override::Overriding::Overriding;

 private:
  Image compute() override {
    using Limits = std::numeric_limits<typename In::PixelType>;
    double largest_sum = static_cast<double>(Limits::max()) + 1;
    for (const auto radius : this->GetRadius()) {
      largest_sum *= static_cast<double>(2 * radius + 1);
    }
    // An integer result is ITK's only if the sum is exact.
    const bool is_precise = std::is_integral_v<typename Out::PixelType>
                                ? largest_sum > 0x1p24
                                : std::is_same_v<typename Out::PixelType, double>;
    Steps steps;
    steps.compute(is_precise ? "float64(image)" : "image");
    const std::string mean = steps.add("op: mean, radius: " + listed(this->GetRadius()));
    const std::string result = steps.convert<typename Out::PixelType>(mean);
    return this->filtered(steps, result);
  }
};

/// ITK's kernel is made of Bessel functions, so it is taken from ITK. ITK filters along the slowest
/// axis first, and converts to the output's type after each. Integers come out the same only with
/// its precision and its order of terms, which an expression keeps.
template <class In, class Out>
class Override<itk::DiscreteGaussianImageFilter<In, Out>>
    : public Overriding<itk::DiscreteGaussianImageFilter<In, Out>> {
 public:
  using Override::Overriding::Overriding;

 private:
  static constexpr size_t most_taps = 129;

  std::string pass(const std::string& source, unsigned axis) const {
    const double spacing = this->GetUseImageSpacing() ? this->GetInput()->GetSpacing()[axis] : 1;
    itk::GaussianOperator<double, In::ImageDimension> kernel;
    kernel.SetDirection(axis);
    kernel.SetVariance(this->GetVariance()[axis] / (spacing * spacing));
    kernel.SetMaximumKernelWidth(this->GetMaximumKernelWidth());
    kernel.SetMaximumError(this->GetMaximumError()[axis]);
    kernel.CreateDirectional();
    hand_back_if(kernel.Size() > most_taps, "a Gaussian of more than 129 taps");
    std::string sum;
    for (unsigned tap = 0; tap < kernel.Size(); ++tap) {
      hand_back_if(!std::isfinite(kernel[tap]), "a Gaussian whose weights overflow");
      sum += (tap > 0 ? " + " : "") + written(kernel[tap]);
      sum += std::is_same_v<typename Out::PixelType, float> ? " * (" : " * float64(";
      sum += source + listed(kernel.GetOffset(tap)) + ")";
    }
    return sum;
  }

  template <class ItkImage>
  static bool is_zero_flux(const itk::ImageBoundaryCondition<ItkImage>* boundary) {
    return boundary != nullptr &&
           typeid(*boundary) == typeid(itk::ZeroFluxNeumannBoundaryCondition<ItkImage>);
  }

  Image compute() override {
    hand_back_if(!is_zero_flux(this->GetInputBoundaryCondition()) ||
                     !is_zero_flux(this->GetRealBoundaryCondition()),
                 "a boundary condition other than zero flux");
    hand_back_if(this->GetFilterDimensionality() == 0, "a Gaussian along no axis");
    Steps steps;
    std::string result = "image";
    for (unsigned axis = std::min(this->GetFilterDimensionality(), In::ImageDimension);
         axis-- > 0;) {
      result = steps.convert<typename Out::PixelType>(pass(result, axis));
    }
    return this->filtered(steps, result);
  }
};

}  // namespace voxloom::bridge
