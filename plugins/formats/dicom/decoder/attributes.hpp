// The values in a data set. Each caller knows its attribute's representation, as implicit VR needs.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>

#include <gdcmDataSet.h>
#include <gdcmSequenceOfItems.h>

#include "storage/numbers.hpp"

namespace dicom {

/// The tags of PS3.6, as group and element.
enum class Tag : uint32_t {
  media_storage_class = 0x0002'0002,
  transfer_syntax = 0x0002'0010,
  character_set = 0x0008'0005,
  image_type = 0x0008'0008,
  sop_class = 0x0008'0016,
  sop_instance = 0x0008'0018,
  acquisition_date = 0x0008'0022,
  acquisition_time = 0x0008'0032,
  modality = 0x0008'0060,
  series_description = 0x0008'103e,
  complex_component = 0x0008'9208,
  slice_thickness = 0x0018'0050,
  echo_time = 0x0018'0081,
  echo_number = 0x0018'0086,
  spacing_between_slices = 0x0018'0088,
  trigger_time = 0x0018'1060,
  frame_time = 0x0018'1063,
  frame_time_vector = 0x0018'1065,
  imager_pixel_spacing = 0x0018'1164,
  frame_acquisition_date_time = 0x0018'9074,
  effective_echo_time = 0x0018'9082,
  mr_echo = 0x0018'9114,
  cardiac_synchronization = 0x0018'9118,
  mr_frame_type = 0x0018'9226,
  series_uid = 0x0020'000e,
  series_number = 0x0020'0011,
  acquisition_number = 0x0020'0012,
  instance_number = 0x0020'0013,
  position = 0x0020'0032,
  orientation = 0x0020'0037,
  temporal_position = 0x0020'0100,
  frame_content = 0x0020'9111,
  plane_position = 0x0020'9113,
  plane_orientation = 0x0020'9116,
  temporal_position_index = 0x0020'9128,
  cardiac_trigger_delay = 0x0020'9153,
  samples_per_pixel = 0x0028'0002,
  photometric = 0x0028'0004,
  planar_configuration = 0x0028'0006,
  frame_count = 0x0028'0008,
  rows = 0x0028'0010,
  columns = 0x0028'0011,
  pixel_spacing = 0x0028'0030,
  bits_allocated = 0x0028'0100,
  bits_stored = 0x0028'0101,
  high_bit = 0x0028'0102,
  pixel_representation = 0x0028'0103,
  rescale_intercept = 0x0028'1052,
  rescale_slope = 0x0028'1053,
  modality_lut = 0x0028'3000,
  pixel_measures = 0x0028'9110,
  pixel_value_transformation = 0x0028'9145,
  total_pixel_matrix_columns = 0x0048'0006,
  energy_window_vector = 0x0054'0010,
  detector_information = 0x0054'0022,
  time_slot_vector = 0x0054'0070,
  slice_vector = 0x0054'0080,
  time_slice_vector = 0x0054'0100,
  frame_reference_time = 0x0054'1300,
  segment_identification = 0x0062'000a,
  segment_number = 0x0062'000b,
  image_plane_pixel_spacing = 0x3002'0011,
  grid_frame_offsets = 0x3004'000c,
  dose_grid_scaling = 0x3004'000e,
  shared_groups = 0x5200'9229,
  per_frame_groups = 0x5200'9230,
  float_pixel_data = 0x7fe0'0008,
  double_pixel_data = 0x7fe0'0009,
  pixel_data = 0x7fe0'0010
};

inline gdcm::Tag gdcm_tag(Tag tag) { return gdcm::Tag(static_cast<uint32_t>(tag)); }

class Attributes {
 public:
  Attributes() = default;
  /// It borrows the data set.
  explicit Attributes(const gdcm::DataSet& set) : set_(&set) {}

  [[nodiscard]] bool has(Tag tag) const {
    return set_ != nullptr && set_->FindDataElement(gdcm_tag(tag)) && !element(tag).IsEmpty();
  }

  [[nodiscard]] std::string_view bytes(Tag tag) const {
    const gdcm::ByteValue* value = has(tag) ? element(tag).GetByteValue() : nullptr;
    return value != nullptr ? std::string_view(value->GetPointer(), value->GetLength()) : "";
  }

  [[nodiscard]] std::string text(Tag tag) const {
    return std::string(storage::trimmed(bytes(tag).substr(0, bytes(tag).find('\0'))));
  }

  /// For DS and IS. Empty if one of them is not a number.
  [[nodiscard]] std::vector<double> numbers(Tag tag) const {
    std::vector<double> values;
    std::istringstream stream(text(tag));
    for (std::string part; std::getline(stream, part, '\\');) {
      // Some writers use their locale's decimal comma.
      std::ranges::replace(part, ',', '.');
      std::erase(part, '+');
      const auto value = storage::number_in<double>(storage::trimmed(part));
      if (!value) {
        return {};
      }
      values.push_back(*value);
    }
    return values;
  }

  [[nodiscard]] std::optional<double> number(Tag tag) const {
    const std::vector<double> values = numbers(tag);
    return values.empty() ? std::nullopt : std::optional(values[0]);
  }

  /// For US, UL and FD.
  template <class T>
  [[nodiscard]] std::optional<T> binary(Tag tag, size_t index = 0) const {
    const std::string_view stored = bytes(tag);
    T value{};
    if (stored.size() < (index + 1) * sizeof(T)) {
      return std::nullopt;
    }
    std::memcpy(&value, stored.data() + index * sizeof(T), sizeof(T));
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
  }

  [[nodiscard]] std::vector<Attributes> items(Tag tag) const {
    std::vector<Attributes> result;
    const gdcm::SmartPointer<gdcm::SequenceOfItems> sequence =
        has(tag) ? element(tag).GetValueAsSQ() : nullptr;
    for (size_t number = 1; sequence && number <= sequence->GetNumberOfItems(); ++number) {
      result.emplace_back(sequence->GetItem(number).GetNestedDataSet()).owner_ = sequence;
    }
    return result;
  }

  /// Empty if there is none.
  [[nodiscard]] Attributes item(Tag tag) const {
    const std::vector<Attributes> all = items(tag);
    return all.empty() ? Attributes() : all[0];
  }

 private:
  [[nodiscard]] const gdcm::DataElement& element(Tag tag) const {
    return set_->GetDataElement(gdcm_tag(tag));
  }

  const gdcm::DataSet* set_ = nullptr;
  /// GDCM parses a sequence of unknown representation on demand, and does not keep it.
  gdcm::SmartPointer<gdcm::SequenceOfItems> owner_;
};

}  // namespace dicom
