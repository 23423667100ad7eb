#include "batch/preview.hpp"

#include "image/info.hpp"
#include "io/file_name.hpp"
#include "io/image_reader.hpp"

namespace voxloom::host {
namespace {

Miniature miniature_in(const std::filesystem::path& file, Runtime& runtime) {
  const DevicePointer host = runtime.devices().native();
  const ReaderPointer reader = open_image(file, runtime.registry(), runtime.services());
  return miniature_of(*store_of(reader, host), reader->info(), host->lane());
}

bool holds_objects(const Miniature& image, vx_type type) {
  return type == VX_UINT32 || (type == VX_UINT8 && std::ranges::max(image.values) <= 1);
}

}  // namespace

Preview::Preview(Graph& graph)
    : inputs_(graph.values.begin(),
              graph.values.begin() + static_cast<ptrdiff_t>(graph.input_count)),
      written_count_(graph.outputs.size()) {
  std::optional<size_t> labels;
  for (size_t index = 0; index < graph.outputs.size(); ++index) {
    if (const Symbol& symbol = graph.outputs[index].symbol; symbol.kind == VX_VALUE_IMAGE) {
      index_ = index;
      labels = symbol.info.type == VX_UINT32 ? index : labels;
    }
  }
  for (ValueId value = std::ssize(graph.values) - 1;
       !labels && std::cmp_greater_equal(value, graph.input_count); --value) {
    if (const GraphValue& made = graph.values[value];
        made.kind == VX_VALUE_IMAGE && made.info.type == VX_UINT32) {
      labels = graph.outputs.size();
      graph.outputs.push_back({made.name, {value, VX_VALUE_IMAGE, made.info}});
    }
  }
  index_ = labels ? labels : index_;
  if (index_) {
    result_ = graph.outputs[*index_];
  }
}

void Preview::keep(const std::vector<Outcome>& outcomes, Lane& host) {
  if (index_ == written_count_) {
    kept_ = miniature_of(*outcomes.back().image, result_.symbol.info, host);
  }
}

std::vector<Thumbnail> Preview::thumbnails(const Paths& inputs, const Paths& outputs,
                                           Runtime& runtime) const {
  const std::optional<Miniature> result =
      index_ && *index_ < written_count_ ? miniature_in(FileName(outputs[*index_]).path(), runtime)
                                         : kept_;
  const bool objects = result && holds_objects(*result, result_.symbol.info.type);
  std::vector<Thumbnail> pictures;
  if (!inputs.empty()) {
    const Miniature input = miniature_in(inputs[0], runtime);
    if (objects && same_grid(inputs_[0].info, result_.symbol.info) &&
        input.width == result->width && input.height == result->height) {
      return {
          {fmt::format("{} on {}", result_.name, inputs_[0].name), thumbnail_of(input, &*result)}};
    }
    pictures.push_back({inputs_[0].name, thumbnail_of(input, nullptr)});
  }
  if (result) {
    pictures.push_back({result_.name, thumbnail_of(*result, objects ? &*result : nullptr)});
  }
  return pictures;
}

}  // namespace voxloom::host
