// The longer members of itk::VoxloomPipelineFilter.
#pragma once

#include <itkVoxloomPipelineFilter.h>

namespace voxloom::bridge {

/// For the end of a message.
inline std::string choices(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    text += (text.empty() ? "; it has " : ", ") + name;
  }
  return text.empty() ? "; it has none" : text;
}

inline std::vector<std::string> image_outputs(const Pipeline& pipeline, const Outline& outline) {
  std::vector<std::string> names = pipeline.outputs();
  std::erase_if(names, [&](const std::string& name) { return !outline.images.contains(name); });
  if (names.empty() && !outline.images.empty()) {
    names.push_back(outline.images.begin()->first);
  }
  return names;
}

}  // namespace voxloom::bridge

namespace itk {

template <class In, class Out>
const voxloom::Context& VoxloomPipelineFilter<In, Out>::GetContext() {
  if (m_SharedContext) {
    if (!m_Device.empty()) {
      itkExceptionMacro(<< "a shared context has its own device; call its select_device() in place "
                           "of SetDevice()");
    }
    return *m_SharedContext;
  }
  const auto threads = static_cast<int>(
      std::min({this->GetNumberOfWorkUnits(), this->GetMultiThreader()->GetMaximumNumberOfThreads(),
                MultiThreaderBase::GetGlobalMaximumNumberOfThreads()}));
  if (!m_OwnContext || m_OwnOptions.device != m_Device || m_OwnOptions.threads != threads) {
    m_OwnOptions.device = m_Device;
    m_OwnOptions.threads = threads;
    Translating([&] { m_OwnContext.emplace(m_OwnOptions); });
  }
  return *m_OwnContext;
}

template <class In, class Out>
const voxloom::Table& VoxloomPipelineFilter<In, Out>::GetTable(const std::string& name) const {
  if (!m_Tables.contains(name)) {
    itkExceptionMacro(<< "no update has made a table '" << name << "'"
                      << (m_Tables.empty() ? "" : voxloom::bridge::choices(m_Outline.tables)));
  }
  return m_Tables.at(name);
}

template <class In, class Out>
void VoxloomPipelineFilter<In, Out>::SetAbortGenerateData(bool abort) {
  Superclass::SetAbortGenerateData(abort);
  if (abort) {
    const std::lock_guard lock(m_StopMutex);
    m_Stop.request_stop();
  }
}

template <class In, class Out>
template <class TImage>
TImage* VoxloomPipelineFilter<In, Out>::Output(const std::string& key) {
  if (ProcessObject::GetOutput(key) == nullptr) {
    m_OutputPorts[key] = PortOf<TImage>();
    ProcessObject::SetOutput(key, TImage::New());
  }
  auto* image = dynamic_cast<TImage*>(ProcessObject::GetOutput(key));
  if (image == nullptr) {
    itkExceptionMacro(<< "the output '" << key << "' already has another image type");
  }
  return image;
}

template <class In, class Out>
template <class TBody>
void VoxloomPipelineFilter<In, Out>::Translating(const TBody& body) {
  try {
    body();
  } catch (const voxloom::Error& error) {
    if (error.kind() == voxloom::Error::Kind::cancelled) {
      throw ProcessAborted(__FILE__, __LINE__);
    }
    itkExceptionMacro(<< error.what());
  }
}

template <class In, class Out>
voxloom::bridge::Job VoxloomPipelineFilter<In, Out>::JobWithInputs() {
  if (!m_Pipeline) {
    if (m_File.empty()) {
      voxloom::bridge::refuse("there is no pipeline; call SetPipelineFile() or SetPipeline()");
    }
    m_Pipeline = voxloom::Pipeline::load(m_File);
  }
  Job job{GetContext(), *m_Pipeline, m_Unit};
  for (const auto& [name, value] : m_Parameters) {
    job.pipeline.set_parameter(name, value);
  }
  const std::vector<std::string> names = job.pipeline.inputs();
  std::vector<std::string> unused = this->GetInputNames();
  for (size_t index = 0; index < names.size(); ++index) {
    for (const std::string& key : {IndexKey(index), NameKey(names[index])}) {
      if (DataObject* image = ProcessObject::GetInput(key)) {
        if (!job.inputs.empty() && job.inputs.back().name == names[index]) {
          voxloom::bridge::refuse("the input '" + names[index] + "' is set by name and by index");
        }
        job.inputs.push_back({names[index], PortFor<In>(m_InputPorts, key), image});
        std::erase(unused, key);
      }
    }
  }
  for (const std::string& key : unused) {
    if (ProcessObject::GetInput(key) != nullptr) {
      voxloom::bridge::refuse("the pipeline has no input " +
                              (key.starts_with(NamePrefix)
                                   ? "'" + key.substr(NamePrefix.size()) + "'"
                                   : std::to_string(this->MakeIndexFromInputName(key))) +
                              voxloom::bridge::choices(names));
    }
  }
  return job;
}

template <class In, class Out>
void VoxloomPipelineFilter<In, Out>::BindOutputs(Job& job) {
  const std::vector<std::string> names = voxloom::bridge::image_outputs(job.pipeline, m_Outline);
  for (const std::string& key : this->GetOutputNames()) {
    DataObject* image = ProcessObject::GetOutput(key);
    const Port* port = PortFor<Out>(m_OutputPorts, key);
    if (image == nullptr) {
      continue;
    }
    if (names.empty() && image == GetOutput()) {
      // With tables alone it stays empty, which makes ITK update the filter and ask for no pixels.
      GetOutput()->SetRegions(typename Out::RegionType());
      continue;
    }
    const bool named = key.starts_with(NamePrefix);
    const std::string name = named ? key.substr(NamePrefix.size()) : "";
    const size_t index =
        named ? std::ranges::find(names, name) - names.begin() : this->MakeIndexFromOutputName(key);
    if (index >= names.size()) {
      voxloom::bridge::refuse("the pipeline has no image output " +
                              (named ? "'" + name + "'" : std::to_string(index)) +
                              voxloom::bridge::choices(names));
    }
    job.outputs.push_back({names[index], port, image});
  }
}

template <class In, class Out>
voxloom::bridge::Job VoxloomPipelineFilter<In, Out>::BoundJob() {
  Job job = JobWithInputs();
  BindOutputs(job);
  return job;
}

template <class In, class Out>
void VoxloomPipelineFilter<In, Out>::GenerateOutputInformation() {
  Translating([&] {
    Job job = JobWithInputs();
    m_Outline = job.outline();
    BindOutputs(job);
    job.describe_outputs(m_Outline);
  });
}

template <class In, class Out>
void VoxloomPipelineFilter<In, Out>::EnlargeOutputRequestedRegion(DataObject* output) {
  Translating([&] {
    const Job job = BoundJob();
    const auto leader = std::ranges::find(job.outputs, output, &voxloom::bridge::Binding::image);
    if (leader == job.outputs.end()) {
      return;
    }
    if (!output->VerifyRequestedRegion()) {
      InvalidRequestedRegionError error(__FILE__, __LINE__);
      error.SetDescription("the requested region lies outside the output '" + leader->name +
                           "'; after a change of size, call UpdateLargestPossibleRegion()");
      error.SetDataObject(output);
      throw InvalidRequestedRegionError(error);
    }
    // Padding asks for no voxel where a piece lies outside its input, but a run needs one.
    if (leader->requested().GetNumberOfPixels() == 0) {
      leader->port->request(*output, {leader->largest().GetIndex(), itk::Size<4>::Filled(1)});
    }
    job.follow(*leader);
    // If a piece needs all of the inputs, as labels do, then one run serves every piece.
    if (!job.inputs.empty() && std::ranges::equal(job.needed(m_Outline), job.inputs, {}, {},
                                                  &voxloom::bridge::Binding::largest)) {
      output->SetRequestedRegionToLargestPossibleRegion();
      job.follow(*leader);
    }
  });
}

template <class In, class Out>
void VoxloomPipelineFilter<In, Out>::GenerateInputRequestedRegion() {
  Translating([&] {
    const Job job = BoundJob();
    const std::vector<voxloom::bridge::Box> boxes = job.needed(m_Outline);
    for (size_t index = 0; index < boxes.size(); ++index) {
      job.inputs[index].port->request(*job.inputs[index].image, boxes[index]);
    }
  });
}

template <class In, class Out>
void VoxloomPipelineFilter<In, Out>::GenerateData() {
  // Not sooner: ITK may ask for the outputs' information again, and then find no need to run.
  m_Tables.clear();
  voxloom::RunOptions options;
  {
    const std::lock_guard lock(m_StopMutex);
    m_Stop = {};
    options.stop = m_Stop.get_token();
    if (this->GetAbortGenerateData()) {
      m_Stop.request_stop();
    }
  }
  // What an observer throws must not pass through Voxloom.
  std::exception_ptr thrown;
  options.on_progress = [&](double share) {
    try {
      this->UpdateProgress(static_cast<float>(share));
    } catch (...) {
      thrown = std::current_exception();
      m_Stop.request_stop();
    }
  };
  this->UpdateProgress(0);
  try {
    Translating([&] { m_Tables = BoundJob().run(m_Outline, options); });
  } catch (const ProcessAborted&) {
    std::rethrow_exception(thrown ? thrown : std::current_exception());
  }
  this->UpdateProgress(1);
}

template <class In, class Out>
void VoxloomPipelineFilter<In, Out>::PrintSelf(std::ostream& stream, Indent indent) const {
  Superclass::PrintSelf(stream, indent);
  stream << indent << "PipelineFile: " << m_File.string() << '\n'
         << indent << "Device: " << m_Device << '\n'
         << indent << "Unit: " << m_Unit << '\n';
  for (const auto& [name, value] : m_Parameters) {
    stream << indent << "Parameter " << name << ": " << value << '\n';
  }
}

}  // namespace itk
