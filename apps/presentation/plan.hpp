// The forms of an explanation.
#pragma once

#include <voxloom/explanation.hpp>

#include "presentation/text.hpp"

namespace presentation {

enum class Level { stages, instructions, source };

/// A value's type and shape, or its kind.
std::string value_text(const voxloom::Explanation::Value& value);
/// A stage's device and tiles.
std::string placement_text(const voxloom::Explanation::Stage& stage);
/// What a stage reads, makes and moves, and its notes: each a label and a sentence.
std::vector<Words> stage_facts(const voxloom::Explanation& plan,
                               const voxloom::Explanation::Stage& stage);

std::string explanation_text(const voxloom::Explanation& plan, Level level);
/// SVG with its own style, which touches nothing else on a page.
std::string explanation_drawing(const voxloom::Explanation& plan);
/// One page that needs no other file and no script.
std::string explanation_page(const voxloom::Explanation& plan, const std::string& title);

}  // namespace presentation
