// The passes of ITK's update, for a pipeline whose inputs and outputs are ITK images.
#pragma once

#include <itkVoxloom/port.hpp>

#include <voxloom/voxloom.hpp>

namespace voxloom::bridge {

/// An ITK image that stands for one of the pipeline's names.
struct Binding {
  std::string name;
  const Port* port;
  itk::DataObject* image;

  [[nodiscard]] Box largest() const { return port->largest(*image); }
  [[nodiscard]] Box requested() const { return port->requested(*image); }
};

/// It lasts for one pass.
struct Job {
  Context context;
  Pipeline pipeline;
  std::string unit;
  /// In the pipeline's order.
  std::vector<Binding> inputs{};
  std::vector<Binding> outputs{};

  [[nodiscard]] Outline outline(const Regions& regions = {}) const {
    std::map<std::string, ImageInfo> infos;
    for (const Binding& input : inputs) {
      infos[input.name] = input.port->info(*input.image, unit);
    }
    return context.outline(pipeline, infos, regions);
  }

  /// An output has the first input's indices if it has its size, and else starts at zero.
  void describe_outputs(const Outline& whole) const {
    for (const Binding& output : outputs) {
      const ImageInfo& info = whole.images.at(output.name);
      Start start;
      if (!inputs.empty()) {
        start = inputs[0].port->start(*inputs[0].image);
        if (inputs[0].largest().GetSize() != size_of(info)) {
          start.index.Fill(0);
        }
      }
      output.port->set_info(*output.image, info, start, unit);
    }
  }

  /// The other outputs get the same region if they have the same grid, and else all of theirs.
  void follow(const Binding& leader) const {
    for (const Binding& output : outputs) {
      const bool alike = output.largest() == leader.largest();
      output.port->request(*output.image, alike ? leader.requested() : output.largest());
    }
  }

  /// Results that no ITK image takes are computed too, so they follow an output of their size.
  [[nodiscard]] Regions wanted(const Outline& whole) const {
    Regions regions;
    for (const auto& result : whole.images) {
      auto output = std::ranges::find(outputs, result.first, &Binding::name);
      if (output == outputs.end()) {
        output = std::ranges::find_if(outputs, [&](const Binding& other) {
          return other.largest().GetSize() == size_of(result.second);
        });
      }
      if (output != outputs.end() && output->requested() != output->largest()) {
        regions[result.first] = region_of(output->requested(), output->largest(), result.second);
      }
    }
    return regions;
  }

  /// For each input. One image may serve several, and then gets a box around all their needs.
  [[nodiscard]] std::vector<Box> needed(const Outline& whole) const {
    const Regions regions = wanted(whole);
    const Regions parts = regions.empty() ? whole.needed : outline(regions).needed;
    std::vector<Box> boxes;
    for (const Binding& input : inputs) {
      const ImageInfo info = input.port->info(*input.image, unit);
      Region region = parts.at(input.name);
      for (const Binding& other : inputs) {
        if (other.image == input.image) {
          enclose(region, parts.at(other.name));
        }
      }
      boxes.push_back(box_of(region, input.largest(), info));
    }
    return boxes;
  }

  /// Fills the outputs, and gives the tables.
  [[nodiscard]] std::map<std::string, Table> run(const Outline& whole, RunOptions options) const {
    const std::vector<Box> boxes = needed(whole);
    fetch(boxes);
    Inputs images;
    for (size_t index = 0; index < inputs.size(); ++index) {
      const Binding& input = inputs[index];
      Box box = boxes[index];
      if (!is_buffered(input, box)) {
        refuse("the input '" + input.name + "' does not hold the region that the pipeline needs");
      }
      images.emplace(input.name, input.port->read(*input.image, box, unit));
      if (box != input.largest()) {
        const ImageInfo info = input.port->info(*input.image, unit);
        options.parts[input.name] = {info, region_of(box, input.largest(), info).start};
      }
    }
    options.regions = wanted(whole);
    Results results = context.run(pipeline, images, options);
    if (options.stop.stop_requested()) {
      throw Error(Error::Kind::cancelled, "cancelled");
    }
    // A result may be the very pixels of an input, or of another result, so each output is a copy.
    for (const Binding& output : outputs) {
      output.port->write(*output.image,
                         cast(std::get<Image>(results.at(output.name)), output.port->type()));
    }
    std::map<std::string, Table> tables;
    for (const std::string& name : whole.tables) {
      tables[name] = std::get<Table>(std::move(results.at(name)));
    }
    return tables;
  }

 private:
  static void enclose(Region& region, const Region& other) {
    for (size_t axis = 0; axis < region.start.size(); ++axis) {
      const int64_t end =
          std::max(region.start[axis] + region.shape[axis], other.start[axis] + other.shape[axis]);
      region.start[axis] = std::min(region.start[axis], other.start[axis]);
      region.shape[axis] = end - region.start[axis];
    }
  }

  static bool is_buffered(const Binding& input, const Box& box) {
    return input.port->buffered(*input.image).IsInside(box);
  }

  /// Where one input is computed from another, ITK lets the later request replace the earlier.
  void fetch(const std::vector<Box>& boxes) const {
    for (size_t index = 0; index < inputs.size(); ++index) {
      const Binding& input = inputs[index];
      if (!is_buffered(input, boxes[index])) {
        input.port->request(*input.image, boxes[index]);
        input.image->PropagateRequestedRegion();
        input.image->UpdateOutputData();
      }
    }
  }

  [[nodiscard]] Image cast(const Image& image, PixelType type) const {
    return image.info().type == type
               ? image
               : std::get<Image>(context.apply("cast", {image}, {{"type", to_string(type)}}));
  }
};

}  // namespace voxloom::bridge
