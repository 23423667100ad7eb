// Makes ITK's own filters run on Voxloom, through its object factory:
//
//     itk::VoxloomOverrides::Install<short, 3>();
//
// Filters that New() makes from then on hand any setting that Voxloom cannot match back to ITK.
#pragma once

#include <itkBinaryBallStructuringElement.h>
#include <itkObjectFactoryBase.h>
#include <itkVersion.h>
#include <itkVoxloom/components_override.hpp>
#include <itkVoxloom/morphology_overrides.hpp>
#include <itkVoxloom/resample_override.hpp>
#include <itkVoxloom/smoothing_overrides.hpp>

namespace itk {

/// ITK keeps it until Uninstall(). Like any factory, change it only while no thread calls New().
class VoxloomOverrides : public ObjectFactoryBase {
 public:
  using Pointer = SmartPointer<VoxloomOverrides>;
  using Tally = voxloom::bridge::Tally;

  /// Overrides nothing until Add() is called. The context brings the device and the threads.
  static Pointer InstallEmpty(const voxloom::Context& context = DefaultContext()) {
    const Pointer factory = new VoxloomOverrides(context);
    factory->UnRegister();
    RegisterFactory(factory);
    return factory;
  }

  /// Overrides the filters of itk::Image<TPixel, VDimension>.
  template <class TPixel, unsigned VDimension>
  static Pointer Install(const voxloom::Context& context = DefaultContext()) {
    using Own = Image<TPixel, VDimension>;
    const Pointer factory = InstallEmpty(context);
    factory->Add<MedianImageFilter<Own, Own>, MeanImageFilter<Own, Own>,
                 DiscreteGaussianImageFilter<Own, Own>,
                 DiscreteGaussianImageFilter<Own, Image<float, VDimension>>,
                 ResampleImageFilter<Own, Own>,
                 ConnectedComponentImageFilter<Own, Image<unsigned short, VDimension>>,
                 ConnectedComponentImageFilter<Own, Image<unsigned, VDimension>>>();
    if constexpr (std::is_integral_v<TPixel>) {
      factory->Add<ConnectedComponentImageFilter<Own, Own>>();
    }
    factory->AddMorphology<Own, FlatStructuringElement<VDimension>>();
    factory->AddMorphology<Own, BinaryBallStructuringElement<TPixel, VDimension>>();
    return factory;
  }

  /// Overrides just these classes, such as MeanImageFilter<Image<short, 3>, Image<float, 3>>.
  template <class... TFilters>
  void Add() {
    (RegisterOverride(typeid(TFilters).name(), typeid(voxloom::bridge::Override<TFilters>).name(),
                      "on Voxloom", true, Maker<TFilters>::For(m_Session)),
     ...);
  }

  template <class TImage, class TKernel>
  void AddMorphology() {
    Add<GrayscaleErodeImageFilter<TImage, TImage, TKernel>,
        GrayscaleDilateImageFilter<TImage, TImage, TKernel>,
        GrayscaleMorphologicalOpeningImageFilter<TImage, TImage, TKernel>,
        GrayscaleMorphologicalClosingImageFilter<TImage, TImage, TKernel>,
        BinaryErodeImageFilter<TImage, TImage, TKernel>,
        BinaryDilateImageFilter<TImage, TImage, TKernel>>();
  }

  /// Filters that exist go on using Voxloom.
  void Uninstall() { UnRegisterFactory(this); }

  [[nodiscard]] Tally GetTally() const {
    const std::lock_guard lock(m_Session->mutex);
    return m_Session->tally;
  }

  const char* GetNameOfClass() const override { return "VoxloomOverrides"; }
  const char* GetITKSourceVersion() const override { return ITK_SOURCE_VERSION; }
  const char* GetDescription() const override { return "ITK's filters on Voxloom"; }

 private:
  using Session = std::shared_ptr<voxloom::bridge::Session>;

  template <class TFilter>
  class Maker : public CreateObjectFunctionBase {
   public:
    static CreateObjectFunctionBase::Pointer For(const Session& session) {
      const CreateObjectFunctionBase::Pointer maker = new Maker(session);
      maker->UnRegister();
      return maker;
    }

    LightObject::Pointer CreateObject() override {
      const LightObject::Pointer filter = new voxloom::bridge::Override<TFilter>(m_Session);
      filter->UnRegister();
      return filter;
    }

   private:
    explicit Maker(Session session) : m_Session(std::move(session)) {}

    Session m_Session;
  };

  explicit VoxloomOverrides(const voxloom::Context& context)
      : m_Session(std::make_shared<voxloom::bridge::Session>(context)) {}

  /// One for all pixel types, with as many threads as ITK had at its first use.
  static const voxloom::Context& DefaultContext() {
    static const voxloom::Context context(
        {.threads = static_cast<int>(MultiThreaderBase::GetGlobalDefaultNumberOfThreads())});
    return context;
  }

  Session m_Session;
};

}  // namespace itk
