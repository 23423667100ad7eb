// The place, scaling and time of each frame, from functional groups or the classic attributes.
#include <chrono>

#include <voxloom/sdk/file.hpp>

#include "decoder/attributes.hpp"
#include "decoder/decoder.hpp"

namespace dicom {
namespace {

/// The attributes that apply to one frame.
struct Scope {
  const Attributes& file;
  const Attributes& shared;
  Attributes own;

  /// The data set that has `tag`: the frame's functional group, the shared one, or else the file.
  [[nodiscard]] Attributes with(Tag group, Tag tag) const {
    for (const Attributes* groups : {&own, &shared}) {
      if (Attributes found = groups->item(group); found.has(tag)) {
        return found;
      }
    }
    return file;
  }
};

/// Empty if the attribute is absent. One that is unreadable must not pass for its default.
std::vector<double> exactly(size_t count, const Attributes& set, Tag tag, const char* name) {
  std::vector<double> values = set.numbers(tag);
  const bool blank = set.text(tag).find_first_not_of("\\ ") == std::string::npos;
  const auto huge = [](double value) { return std::abs(value) > 1e30; };
  if (!blank && (values.size() < count || std::ranges::any_of(values, huge))) {
    throw vx::file_error(vx::text("its ", name, " is damaged"));
  }
  return values;
}

void set_plane(const Scope& scope, Frame& frame) {
  // Nuclear medicine keeps these with its detectors.
  const auto plane = [&](Tag group, Tag tag) {
    const Attributes set = scope.with(group, tag);
    return set.has(tag) ? set : scope.file.item(Tag::detector_information);
  };
  const auto position =
      exactly(3, plane(Tag::plane_position, Tag::position), Tag::position, "position");
  frame.placed = !position.empty();
  if (frame.placed) {
    frame.position = {position[0], position[1], position[2]};
  }
  const auto cosines =
      exactly(6, plane(Tag::plane_orientation, Tag::orientation), Tag::orientation, "orientation");
  if (std::ranges::any_of(cosines, [](double value) { return value != 0; })) {
    const auto unit = [](const Vector& vector) { return scaled(vector, 1 / length(vector)); };
    frame.along_row = unit({cosines[0], cosines[1], cosines[2]});
    frame.along_column = unit({cosines[3], cosines[4], cosines[5]});
    if (!(std::abs(dot(frame.along_row, frame.along_column)) < 0.999)) {
      throw vx::file_error("its orientation is damaged: its rows and columns span no plane");
    }
  }
}

/// Gives the signed distance between the slices of a file that states no position for each.
double set_spacing(const Scope& scope, Frame& frame) {
  for (const Tag tag :
       {Tag::pixel_spacing, Tag::imager_pixel_spacing, Tag::image_plane_pixel_spacing}) {
    const auto spacing = exactly(1, scope.with(Tag::pixel_measures, tag), tag, "pixel spacing");
    if (!spacing.empty() && spacing.front() > 0 && spacing.back() > 0) {
      // The distance between rows comes first.
      frame.spacing = {spacing.back(), spacing.front(), 1};
      frame.calibrated = true;
      break;
    }
  }
  for (const Tag tag : {Tag::spacing_between_slices, Tag::slice_thickness}) {
    const double step = scope.with(Tag::pixel_measures, tag).number(tag).value_or(0);
    if (step != 0) {
      frame.spacing[2] = std::abs(step);
      return step;
    }
  }
  return 1;
}

void set_scaling(const Scope& scope, Frame& frame) {
  const auto number = [&](Tag tag, const char* name, double otherwise) {
    const auto values = exactly(1, scope.with(Tag::pixel_value_transformation, tag), tag, name);
    return values.empty() || values[0] == 0 ? otherwise : values[0];
  };
  frame.slope = number(Tag::dose_grid_scaling, "dose scaling",
                       number(Tag::rescale_slope, "rescale slope", 1));
  frame.intercept = number(Tag::rescale_intercept, "rescale intercept", 0);
}

/// From YYYYMMDD and HHMMSS.FFFFFF, of which any end may be missing.
double seconds_at(const std::string& date, std::string time) {
  const auto field = [](const std::string& text, size_t at, size_t size) {
    return storage::number_in<int>(text.substr(std::min(at, text.size()), size)).value_or(0);
  };
  std::erase(time, ':');
  time = time.substr(0, time.find_first_of("+-"));
  const std::chrono::year_month_day day(std::chrono::year(field(date, 0, 4)),
                                        std::chrono::month(field(date, 4, 2)),
                                        std::chrono::day(field(date, 6, 2)));
  const double days = day.ok() ? std::chrono::sys_days(day).time_since_epoch().count() : 0;
  const std::string seconds = time.substr(std::min<size_t>(4, time.size()));
  return ((days * 24 + field(time, 0, 2)) * 60 + field(time, 2, 2)) * 60 +
         storage::number_in<double>(seconds).value_or(0);
}

void set_time(const Scope& scope, Frame& frame) {
  const Attributes& file = scope.file;
  const Attributes content = scope.own.item(Tag::frame_content);
  frame.time_point = file.number(Tag::temporal_position).value_or(0) +
                     content.binary<uint32_t>(Tag::temporal_position_index).value_or(0) +
                     file.binary<uint16_t>(Tag::time_slot_vector, frame.index).value_or(0) +
                     file.binary<uint16_t>(Tag::time_slice_vector, frame.index).value_or(0);
  frame.acquisition = file.number(Tag::acquisition_number).value_or(0);
  frame.instance = file.number(Tag::instance_number).value_or(0);
  const std::string moment = content.text(Tag::frame_acquisition_date_time);
  frame.clock = moment.size() > 8 ? seconds_at(moment, moment.substr(8))
                                  : seconds_at(file.text(Tag::acquisition_date),
                                               file.text(Tag::acquisition_time));
  const double classic =
      file.number(Tag::trigger_time).value_or(file.number(Tag::frame_reference_time).value_or(0));
  const double milliseconds = scope.own.item(Tag::cardiac_synchronization)
                                  .binary<double>(Tag::cardiac_trigger_delay)
                                  .value_or(classic);
  frame.delay = (milliseconds + frame.index * file.number(Tag::frame_time).value_or(0)) / 1000;
}

/// Magnitude, phase, real and imaginary parts are 0 to 3.
double component_of(const Scope& scope, const std::string& type) {
  const std::string stated =
      scope.with(Tag::mr_frame_type, Tag::complex_component).text(Tag::complex_component);
  constexpr std::array<std::string_view, 3> names = {"PHASE", "REAL", "IMAGINARY"};
  for (size_t index = 0; index < names.size(); ++index) {
    const auto has = [&](std::string_view value) {
      return type.find(vx::text('\\', value, '\\')) != std::string::npos;
    };
    if (stated == names[index] || has(names[index]) || has(names[index].substr(0, 1))) {
      return index + 1;
    }
  }
  return 0;
}

void set_channel(const Scope& scope, Frame& frame) {
  const Attributes& file = scope.file;
  const std::string type = file.text(Tag::image_type) + '\\';
  frame.localizer = type.find("\\LOCALIZER\\") != std::string::npos;
  frame.channel = {file.number(Tag::echo_number).value_or(0),
                   scope.with(Tag::mr_echo, Tag::effective_echo_time)
                       .binary<double>(Tag::effective_echo_time)
                       .value_or(file.number(Tag::echo_time).value_or(0)),
                   component_of(scope, type),
                   1.0 * scope.with(Tag::segment_identification, Tag::segment_number)
                             .binary<uint16_t>(Tag::segment_number)
                             .value_or(0),
                   1.0 * file.binary<uint16_t>(Tag::energy_window_vector, frame.index).value_or(0)};
}

}  // namespace

void describe_frames(const Attributes& file, Header& header) {
  const size_t count = header.frames.size();
  const Attributes shared = file.item(Tag::shared_groups);
  const std::vector<Attributes> own = file.items(Tag::per_frame_groups);
  if (!own.empty() && own.size() < count) {
    throw vx::file_error(vx::text("it describes ", own.size(), " of its ", count, " frames"));
  }
  const auto offsets = exactly(count, file, Tag::grid_frame_offsets, "list of frame offsets");
  const std::vector<double> intervals = file.numbers(Tag::frame_time_vector);
  const bool in_time = file.number(Tag::frame_time).value_or(0) > 0 || !intervals.empty() ||
                       file.has(Tag::time_slot_vector) || file.has(Tag::time_slice_vector);
  double elapsed = 0;
  for (size_t index = 0; index < count; ++index) {
    const Scope scope{file, shared, own.empty() ? Attributes() : own[index]};
    Frame& frame = header.frames[index];
    frame.index = static_cast<int64_t>(index);
    set_plane(scope, frame);
    const double step = set_spacing(scope, frame);
    set_scaling(scope, frame);
    set_time(scope, frame);
    set_channel(scope, frame);
    elapsed += index < intervals.size() && !file.has(Tag::frame_time) ? intervals[index] / 1000 : 0;
    frame.delay += elapsed;
    if (count > 1 && !scope.own.item(Tag::plane_position).has(Tag::position)) {
      const auto slice = file.binary<uint16_t>(Tag::slice_vector, index);
      const double steps = slice ? *slice - 1.0 : in_time ? 0.0 : index;
      // Offsets start at 0, or at the first frame's z.
      const double distance = offsets.empty() ? steps * step : offsets[index] - offsets[0];
      frame.position = moved(frame.position, frame.normal(), distance);
      frame.placed = true;
    }
  }
}

}  // namespace dicom
