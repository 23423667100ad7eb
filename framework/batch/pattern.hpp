// Paths with wildcards.
#pragma once

#include <map>
#include <span>

#include "pipeline/pipeline_file.hpp"

namespace voxloom::host {

/// By name. The text that each `*` matched is under "*1", "*2" and so on.
using Wildcards = std::map<std::string, std::string>;

struct PathMatch {
  std::filesystem::path path;
  Wildcards values;
};

class Pattern {
 public:
  /// A path that exists as it is written has no wildcards.
  Pattern(const std::string& text, std::filesystem::path folder);

  /// In order of appearance, each once.
  [[nodiscard]] const Names& wildcards() const { return wildcards_; }
  /// Hidden files match only a pattern that spells out their dot.
  [[nodiscard]] std::vector<PathMatch> matches() const;
  [[nodiscard]] std::filesystem::path filled(const Wildcards& values) const;
  /// The deepest folder that lies above every filled path.
  [[nodiscard]] std::filesystem::path fixed_folder() const;

 private:
  struct Piece {
    std::string text;
    bool wild = false;
    /// "%d", which matches any digits and stays in the path.
    bool counts = false;
  };
  using Component = std::vector<Piece>;

  Component parse_component(std::string_view text);
  static std::string filled(const Component& component, const Wildcards& values);
  static bool match(std::span<const Piece> pieces, std::string_view name, Wildcards& values,
                    int& attempts_left);

  std::filesystem::path folder_;
  std::vector<Component> components_;
  /// With their '#'.
  std::string options_;
  Names wildcards_;
  int stars_ = 0;
};

inline bool is_star(const std::string& wildcard) { return wildcard.starts_with('*'); }

}  // namespace voxloom::host
