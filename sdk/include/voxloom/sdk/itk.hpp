// ITK's filters as operations. The plugin links ITK itself.
#pragma once

#include <atomic>

#include <itkImage.h>
#include <itkMultiThreaderBase.h>
#include <itkProcessObject.h>
#include <itkVersion.h>

#include <voxloom/sdk/operation.hpp>

namespace vx {

/// A volume of one plane is 2D to ITK, many of whose filters refuse an axis of one voxel.
constexpr unsigned itk_dimension(const vx_image_info& info) { return info.shape[VX_Z] > 1 ? 3 : 2; }

/// A call whose work ITK does. While it lives, the ITK objects that its thread makes, the inner
/// ones of a filter too, run on the host's threads and stop when the user asks.
class ItkCall : public Call {
 public:
  /// Calls `body(ItkCall&)` and translates ITK's exceptions. ITK splits its loops into `pieces`
  /// whatever the number of threads, so that its sums are the same on every machine.
  template <class Body>
  static void run(const Call& call, const Body& body, unsigned pieces = 32) {
    ItkCall itk_call(call, pieces);
    try {
      body(itk_call);
    } catch (const itk::MemoryAllocationError&) {
      throw std::bad_alloc();
    } catch (const itk::ExceptionObject& error) {
      itk_call.stop_if_asked();
      throw invalid("ITK failed: " + without_prefix(error.GetDescription()));
    }
    itk_call.stop_if_asked();
  }

  ItkCall(const ItkCall&) = delete;
  ItkCall& operator=(const ItkCall&) = delete;
  ~ItkCall() { current() = outer_; }

  /// A copy of what the call can read of an input, so a filter may work in place. Its indices
  /// start at zero.
  template <class Image>
  [[nodiscard]] typename Image::Pointer read(uint32_t index = 0) const {
    const auto image = Image::New();
    place(*image, input(index), input_region(index));
    if (!spans(*image, input_region(index))) {
      throw invalid(text("the input '", abi()->operation->inputs[index]->name,
                         "' has more axes than an ITK image of ", Image::ImageDimension,
                         " dimensions"));
    }
    image->Allocate();
    reader<typename Image::PixelType>(index).copy(0, element_count(input_region(index)),
                                                  image->GetBufferPointer());
    return image;
  }

  /// The image must cover the call's region or, with its halo, that of the first input.
  template <class Image>
  void write(const Image& image, uint32_t index = 0) const {
    const vx_region& held =
        spans(image, region()) || input_count() == 0 ? region() : input_region();
    if (!spans(image, held) || !encloses(held, region())) {
      throw Error(VX_ERROR_INTERNAL,
                  text("ITK's result has the size ", image.GetBufferedRegion().GetSize(),
                       "; the operation's `infer` must give it that shape"));
    }
    // An input without c or t lies at zero along them, wherever the result does.
    vx_region part = region();
    std::copy_n(held.start + VX_C, 2, part.start + VX_C);
    const Runs runs(held, part);
    const auto target = writer<typename Image::PixelType>(index);
    for (int64_t run = 0; run < runs.count(); ++run) {
      target.copy(run * runs.length(), runs.length(), image.GetBufferPointer() + runs.start(run));
    }
  }

  /// Updates a filter, and reports its progress as the call's.
  void update(itk::ProcessObject& filter) {
    // ITK reports from destructors, where nothing may throw.
    const auto observer = filter.AddObserver(itk::ProgressEvent(), [&](const itk::EventObject&) {
      try {
        report(filter.GetProgress());
      } catch (const Error&) {
        filter.AbortGenerateDataOn();
      }
    });
    filter.UpdateLargestPossibleRegion();
    filter.RemoveObserver(observer);
  }

  /// For work that counts its own progress. Throws when the user has asked to stop.
  void report(double fraction) { progress(fraction_ = std::max<double>(fraction_, fraction)); }

 private:
  class Threader : public itk::MultiThreaderBase {
   public:
    explicit Threader(const ItkCall& call) : call_(call) {
      m_NumberOfWorkUnits = m_MaximumNumberOfThreads = call.pieces_;
    }
    void SetMaximumNumberOfThreads(itk::ThreadIdType) override {}
    void SetNumberOfWorkUnits(itk::ThreadIdType count) override {
      m_NumberOfWorkUnits = std::clamp(count, 1U, call_.pieces_);
    }
    void SetSingleMethod(itk::ThreadFunctionType method, void* data) override {
      m_SingleMethod = method;
      m_SingleData = data;
    }
    void SingleMethodExecute() override {
      parallel_for(call_.host(), m_NumberOfWorkUnits, [this](int64_t piece, int) {
        call_.stop_if_asked();
        WorkUnitInfo unit{};
        unit.WorkUnitID = static_cast<itk::ThreadIdType>(piece);
        unit.NumberOfWorkUnits = m_NumberOfWorkUnits;
        unit.UserData = m_SingleData;
        unit.ThreadFunction = m_SingleMethod;
        m_SingleMethod(&unit);
      });
    }

   private:
    const ItkCall& call_;
  };

  /// Outside a call it makes nothing, so a program that shares this ITK keeps its own threads.
  class ThreaderFactory : public itk::ObjectFactoryBase {
   public:
    const char* GetITKSourceVersion() const override { return ITK_SOURCE_VERSION; }
    const char* GetDescription() const override { return "Voxloom's threads, in its operations"; }
    itk::LightObject::Pointer CreateObject(const char* name) override {
      if (current() == nullptr || std::string_view(name) != typeid(itk::MultiThreaderBase).name()) {
        return nullptr;
      }
      const itk::LightObject::Pointer threader = new Threader(*current());
      threader->UnRegister();
      return threader.GetPointer();
    }
  };

  ItkCall(const Call& call, unsigned pieces) : Call(call), pieces_(pieces), outer_(current()) {
    [[maybe_unused]] static const auto* const factory = [] {
      auto* made = new ThreaderFactory;
      itk::ObjectFactoryBase::RegisterFactory(made);
      return made;
    }();
    current() = this;
  }

  static const ItkCall*& current() {
    thread_local const ItkCall* call = nullptr;
    return call;
  }

  void stop_if_asked() const { progress(fraction_); }

  /// Whether its buffer has the part's shape.
  template <unsigned Dimension>
  static bool spans(const itk::ImageBase<Dimension>& image, const vx_region& part) {
    for (unsigned axis = 0; axis < VX_AXIS_COUNT; ++axis) {
      const auto length = axis < Dimension ? image.GetBufferedRegion().GetSize(axis) : 1;
      if (std::cmp_not_equal(length, part.extent[axis])) {
        return false;
      }
    }
    return true;
  }

  static bool encloses(const vx_region& outer, const vx_region& part) {
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      const int64_t first = part.start[axis] - outer.start[axis];
      if (first < 0 || first + part.extent[axis] > outer.extent[axis]) {
        return false;
      }
    }
    return true;
  }

  /// Without "ITK ERROR: Class(0x1234): ".
  static std::string without_prefix(const std::string& message) {
    const size_t end = message.find("): ", message.find("(0x"));
    return end == std::string::npos ? message : message.substr(end + 3);
  }

  template <unsigned Dimension>
  static void place(itk::ImageBase<Dimension>& image, const vx_image_info& info,
                    const vx_region& part) {
    itk::Size<Dimension> size{};
    itk::Index<Dimension> start{};
    std::copy_n(part.extent, Dimension, size.begin());
    std::copy_n(part.start, Dimension, start.begin());
    image.SetRegions(size);
    image.SetSpacing(info.spacing);
    image.SetOrigin(info.origin);
    // A plane that leaves z = constant has no direction in 2D, and keeps the identity.
    if (Dimension == 3 || std::hypot(info.direction[6], info.direction[7]) < 1e-6) {
      auto direction = image.GetDirection();
      for (unsigned row = 0; row < Dimension; ++row) {
        std::copy_n(info.direction + 3 * row, Dimension, direction[row]);
      }
      image.SetDirection(direction);
    }
    auto origin = image.GetOrigin();
    image.TransformIndexToPhysicalPoint(start, origin);
    image.SetOrigin(origin);
  }

  unsigned pieces_;
  const ItkCall* outer_;
  std::atomic<double> fraction_ = 0;
};

/// Calls `body.operator()<Image>(ItkCall&)` with the 2D or 3D itk::Image that suits the first
/// input.
template <class Pixel = float, class Body>
void with_itk_image(const Call& call, const Body& body, unsigned pieces = 32) {
  const auto dispatch = [&](ItkCall& itk_call) {
    if (itk_dimension(call.input()) == 3) {
      body.template operator()<itk::Image<Pixel, 3>>(itk_call);
    } else {
      body.template operator()<itk::Image<Pixel, 2>>(itk_call);
    }
  };
  ItkCall::run(call, dispatch, pieces);
}

/// Completes an operation whose body is one filter, which `Make` makes and sets up:
///
///     []<class Image>(vx::ItkCall& call) { return itk::AbsImageFilter<Image, Image>::New(); }
///
/// The first input arrives as Pixel, and the result has the filter's pixel type. An operation with
/// its own `infer` sets that type there. With an `input_region`, it runs in tiles.
template <class Pixel = float, class Make>
Operation itk_operation(Operation operation, Make) {
  using Sample =
      decltype(Make{}.template operator()<itk::Image<Pixel, 2>>(std::declval<ItkCall&>()));
  using Result = typename Sample::ObjectType::OutputImageType::PixelType;
  operation.flags |= VX_OPERATION_NATIVE | VX_OPERATION_READS_ROWS;
  if (operation.input_region != nullptr) {
    operation.tiling = VX_TILING_LOCAL;
  }
  if (operation.infer == nullptr) {
    operation.infer = [](const Step&, Outputs outputs) { outputs[0]->type = type_of<Result>; };
  }
  if (operation.scratch_bytes == nullptr) {
    // The inputs, the result, and one more image for the filter's own use.
    operation.scratch_bytes = [](const Step& step, const vx_device_info&, const vx_region& region) {
      const auto halo = static_cast<const Operation*>(step.abi()->operation->data)->input_region;
      vx_region read = halo != nullptr ? halo(step, 0, region).region : region;
      for (int axis = VX_X; axis <= VX_Z; ++axis) {
        read.extent[axis] = std::min(read.extent[axis], step.input().shape[axis]);
      }
      return element_count(read) *
             static_cast<int64_t>(step.input_count() * sizeof(Pixel) + 2 * sizeof(Result));
    };
  }
  operation.run = [](const Call& plain_call) {
    with_itk_image<Pixel>(plain_call, []<class Image>(ItkCall& call) {
      const auto filter = Make{}.template operator()<Image>(call);
      filter->SetInput(call.read<Image>());
      call.update(*filter);
      call.write(*filter->GetOutput());
    });
  };
  return operation;
}

}  // namespace vx
