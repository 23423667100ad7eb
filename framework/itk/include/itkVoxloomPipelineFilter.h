// A Voxloom pipeline as an ITK filter.
#pragma once

#include <charconv>
#include <mutex>
#include <optional>

#include <itkImageToImageFilter.h>
#include <itkVoxloom/job.hpp>

namespace itk {

/// Runs all of a pipeline's steps on one device, and casts its results to the outputs' pixel types.
/// It reads scalar inputs where they lie and never writes to them, and its outputs own their
/// pixels. Errors are ExceptionObjects from Update().
template <class TInputImage, class TOutputImage = TInputImage>
class VoxloomPipelineFilter : public ImageToImageFilter<TInputImage, TOutputImage> {
 public:
  using Self = VoxloomPipelineFilter;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  const char* GetNameOfClass() const override { return "VoxloomPipelineFilter"; }

  /// The next update reads the file, once. No output path in it is written.
  void SetPipelineFile(const std::filesystem::path& file) {
    m_File = file;
    m_Pipeline.reset();
    this->Modified();
  }
  void SetPipeline(const voxloom::Pipeline& pipeline) {
    m_File.clear();
    m_Pipeline = pipeline;
    this->Modified();
  }

  /// Replaces a value under the pipeline's `params`, written as in its file.
  void SetParameter(const std::string& name, const std::string& value) {
    if (!m_Parameters.contains(name) || m_Parameters[name] != value) {
      m_Parameters[name] = value;
      this->Modified();
    }
  }
  void SetParameter(const std::string& name, double value) {
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), digits.data() + digits.size() - 1, value);
    SetParameter(name, digits.data());
  }

  /// A selector. By default VOXLOOM_DEVICE, or else "auto".
  itkSetStringMacro(Device);
  itkGetStringMacro(Device);
  /// Of the images' spacing and origin: "mm" (the default), "um", "nm", or "" for none.
  itkSetStringMacro(Unit);
  itkGetStringMacro(Unit);

  /// Takes the place of the filter's own context, and brings its device and its threads.
  void SetContext(const voxloom::Context& context) {
    m_SharedContext = context;
    this->Modified();
  }
  /// The filter's own is kept until the device or ITK's number of threads changes.
  const voxloom::Context& GetContext();

  /// By its place among the pipeline's inputs, or by its name. One that is not set is read from its
  /// path in the pipeline. `image` is a plain or smart pointer to an image of any type.
  using Superclass::SetInput;
  void SetInput(const TInputImage* image) override { SetInput(0U, image); }
  void SetInput(unsigned index, const TInputImage* image) override {
    SetInput<const TInputImage*>(index, image);
  }
  template <class TPointer>
    requires requires(TPointer image) { image->GetBufferedRegion(); }
  void SetInput(unsigned index, const TPointer& image) {
    m_InputPorts[IndexKey(index)] = PortOf<std::remove_cvref_t<decltype(*image)>>();
    this->SetNthInput(index, Writable(image));
  }
  template <class TPointer>
    requires requires(TPointer image) { image->GetBufferedRegion(); }
  void SetInput(const std::string& name, const TPointer& image) {
    m_InputPorts[NameKey(name)] = PortOf<std::remove_cvref_t<decltype(*image)>>();
    ProcessObject::SetInput(NameKey(name), Writable(image));
  }

  /// By its place among the pipeline's outputs that are images, or by its name. Ask before
  /// Update().
  TOutputImage* GetOutput() { return Superclass::GetOutput(); }
  const TOutputImage* GetOutput() const { return Superclass::GetOutput(); }
  template <class TImage = TOutputImage>
  TImage* GetOutput(unsigned index) {
    if (index >= this->GetNumberOfIndexedOutputs()) {
      this->SetNumberOfIndexedOutputs(index + 1);
    }
    return Output<TImage>(this->MakeNameFromOutputIndex(index));
  }
  template <class TImage = TOutputImage>
  TImage* GetOutput(const std::string& name) {
    return Output<TImage>(NameKey(name));
  }

  /// An output of the last update.
  const voxloom::Table& GetTable(const std::string& name) const;

  /// Any thread may call it, or an observer. Update() then throws ProcessAborted.
  void SetAbortGenerateData(bool abort) override;

  using Superclass::MakeOutput;
  DataObject::Pointer MakeOutput(const std::string& key) override {
    return PortFor<TOutputImage>(m_OutputPorts, key)->make();
  }

 protected:
  VoxloomPipelineFilter() { this->SetNumberOfRequiredInputs(0); }

  /// The pipeline knows which of its inputs must share a grid.
  void VerifyInputInformation() const override {}
  void GenerateOutputInformation() override;
  void EnlargeOutputRequestedRegion(DataObject* output) override;
  void GenerateOutputRequestedRegion(DataObject*) override {}
  void GenerateInputRequestedRegion() override;
  void GenerateData() override;
  void PrintSelf(std::ostream& stream, Indent indent) const override;

 private:
  using Port = voxloom::bridge::Port;
  using Ports = std::map<std::string, const Port*>;
  using Job = voxloom::bridge::Job;

  /// Keeps the pipeline's names apart from ITK's own, such as "Primary".
  static constexpr std::string_view NamePrefix = "voxloom:";
  static std::string NameKey(const std::string& name) { return std::string(NamePrefix) + name; }
  std::string IndexKey(size_t index) const { return this->MakeNameFromInputIndex(index); }

  template <class TImage>
  static const Port* PortOf() {
    return voxloom::bridge::PortOf<TImage>::get();
  }
  template <class TDefault>
  static const Port* PortFor(const Ports& ports, const std::string& key) {
    return ports.contains(key) ? ports.at(key) : PortOf<TDefault>();
  }
  static DataObject* Writable(const DataObject* image) { return const_cast<DataObject*>(image); }

  template <class TImage>
  TImage* Output(const std::string& key);
  template <class TBody>
  void Translating(const TBody& body);
  Job JobWithInputs();
  void BindOutputs(Job& job);
  Job BoundJob();

  std::filesystem::path m_File;
  std::optional<voxloom::Pipeline> m_Pipeline;
  voxloom::Parameters m_Parameters;
  std::string m_Device;
  std::string m_Unit = "mm";

  std::optional<voxloom::Context> m_SharedContext;
  std::optional<voxloom::Context> m_OwnContext;
  voxloom::Options m_OwnOptions;

  Ports m_InputPorts;
  Ports m_OutputPorts;
  voxloom::Outline m_Outline;
  std::map<std::string, voxloom::Table> m_Tables;

  std::mutex m_StopMutex;
  std::stop_source m_Stop;
};

}  // namespace itk

#include <itkVoxloom/pipeline_filter.hpp>
