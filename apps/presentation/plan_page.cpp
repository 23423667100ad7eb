// Draws a plan as SVG: inputs and stages are boxes, in rows by their distance from the inputs.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "presentation/html.hpp"
#include "presentation/plan.hpp"

namespace presentation {
namespace {

using voxloom::Explanation;

constexpr int box_width = 300;
constexpr int line_height = 18;
constexpr int gap = 44;
constexpr size_t letters_per_line = 38;

constexpr std::string_view style = R"(
body { font: 15px system-ui, sans-serif; margin: 2em; color: #1c2430; background: #fff }
th { text-align: left; padding-right: 1em; color: #56657a; font-weight: normal }
pre { background: #f3f5f8; padding: 1em; overflow-x: auto }
)";

constexpr std::string_view drawing_style = R"(
svg.voxloom { max-width: 100%; height: auto; font: 12.5px ui-monospace, monospace }
.voxloom rect { stroke: #56657a } .voxloom .head { font-weight: bold }
.voxloom .edge { fill: none; stroke: #56657a; stroke-width: 1.5; marker-end: url(#arrow) }
.voxloom .moved { stroke: #c2410c; stroke-dasharray: 5 3 }
)";

struct Box {
  Words lines;
  size_t headings = 1;
  std::string colour;
  std::string anchor{};
  /// The boxes that feed it, and whether their data changes memory on the way.
  std::vector<std::pair<size_t, bool>> sources{};
  int row = 0;
  int x = 0;
  int y = 0;

  [[nodiscard]] int height() const { return line_height * static_cast<int>(lines.size()) + 14; }
};

std::vector<Box> boxes_of(const Explanation& plan) {
  constexpr std::array colours = {"#dbeafe", "#dcfce7", "#fef3c7", "#fae8ff"};
  std::vector<Box> boxes;
  std::map<size_t, size_t> maker;
  std::map<std::string, size_t> devices;
  const size_t inputs =
      plan.stages.empty() ? plan.values.size() : plan.stages.front().makes.front();
  for (size_t index = 0; index < inputs; ++index) {
    maker[index] = boxes.size();
    boxes.push_back({{plan.values[index].name, value_text(plan.values[index])}, 1, "#f3f5f8"});
  }
  for (const Explanation::Stage& stage : plan.stages) {
    const size_t device = devices.try_emplace(stage.device, devices.size()).first->second;
    Box box{stage.parts, stage.parts.size(), colours[device % colours.size()],
            fmt::format("#stage{}", &stage - plan.stages.data() + 1)};
    box.lines.push_back(placement_text(stage));
    for (const size_t index : stage.reads) {
      const auto moves = std::ranges::count(stage.transfers, plan.values[index].name,
                                            &Explanation::Transfer::value);
      box.sources.emplace_back(maker.at(index), moves > 0);
      box.row = std::max(box.row, boxes[maker.at(index)].row + 1);
    }
    for (const size_t index : stage.makes) {
      const Explanation::Value& value = plan.values[index];
      maker[index] = boxes.size();
      box.lines.push_back("= " + value_text(value) + (value.outputs.empty() ? "" : ", output"));
    }
    boxes.push_back(box);
  }
  return boxes;
}

/// Gives the drawing's width and height.
std::pair<int, int> arrange(std::vector<Box>& boxes) {
  std::map<int, std::vector<Box*>> rows;
  for (Box& box : boxes) {
    rows[box.row].push_back(&box);
  }
  int width = 0;
  int y = 1;
  for (const auto& [row, members] : rows) {
    int x = 3 * gap;  // Edges that pass a row run down this margin.
    int height = 0;
    for (Box* box : members) {
      box->x = std::exchange(x, x + box_width + gap);
      box->y = y;
      height = std::max(height, box->height());
    }
    width = std::max(width, x);
    y += height + gap;
  }
  return {width, y};
}

std::string edge(const Box& from, const Box& to, bool moved) {
  const char* kind = moved ? "edge moved" : "edge";
  if (to.row == from.row + 1) {
    return fmt::format("<path class='{0}' d='M{1} {2} C{1} {5} {3} {5} {3} {4}'/>\n", kind,
                       from.x + box_width / 2, from.y + from.height(), to.x + box_width / 2, to.y,
                       to.y - gap / 2);
  }
  const int margin = std::max(4, 3 * gap - 22 * (to.row - from.row));
  return fmt::format("<path class='{0}' d='M{1} {2} V{3} H{4} V{5} H{6} V{7}'/>\n", kind,
                     from.x + 30, from.y + from.height(), from.y + from.height() + gap / 4, margin,
                     to.y - gap / 2, to.x + 60, to.y);
}

std::string stage_section(const Explanation& plan, const Explanation::Stage& stage) {
  std::string html =
      fmt::format("<h2 id='stage{0}'>Stage {0}: {1}</h2>\n<table>\n",
                  &stage - plan.stages.data() + 1, escaped(joined(stage.parts, " + ")));
  for (const Words& fact : stage_facts(plan, stage)) {
    html += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", fact[0], escaped(fact[1]));
  }
  html += "</table>\n";
  for (const auto& [label, code] :
       {std::pair("Instructions", stage.instructions), {"Source", stage.source}}) {
    if (!code.empty()) {
      html += fmt::format("<details><summary>{}</summary><pre>{}</pre></details>\n", label,
                          escaped(code));
    }
  }
  return html;
}

}  // namespace

std::string explanation_drawing(const Explanation& plan) {
  std::vector<Box> boxes = boxes_of(plan);
  const auto [width, height] = arrange(boxes);
  std::string svg = fmt::format(
      "<svg class='voxloom' width='{0}' height='{1}' "
      "viewBox='0 0 {0} {1}' role='img'>\n<style>{2}</style>\n<marker id='arrow' "
      "markerWidth='7' markerHeight='6' refX='7' refY='3' orient='auto'><path d='M0 0L7 3L0 6z' "
      "fill='#56657a'/></marker>\n",
      width, height, drawing_style);
  for (const Box& box : boxes) {
    for (const auto& [source, moved] : box.sources) {
      svg += edge(boxes[source], box, moved);
    }
  }
  for (const Box& box : boxes) {
    svg += fmt::format(
        "<a href='{}'><rect x='{}' y='{}' width='{}' height='{}' rx='6' fill='{}'/>\n",
        box.anchor.empty() ? "#" : box.anchor, box.x, box.y, box_width, box.height(), box.colour);
    for (size_t line = 0; line < box.lines.size(); ++line) {
      svg += fmt::format("<text class='{}' x='{}' y='{}'>{}</text>\n",
                         line < box.headings ? "head" : "", box.x + 10,
                         box.y + 20 + line * line_height,
                         escaped(fmt::format("{:.{}}", box.lines[line], letters_per_line)));
    }
    svg += "</a>\n";
  }
  return svg + "</svg>\n";
}

std::string explanation_page(const Explanation& plan, const std::string& title) {
  std::string html = fmt::format(
      "<!DOCTYPE html>\n<html lang='en'>\n<head><meta charset='utf-8'><title>{0}</title>\n"
      "<style>{1}</style></head>\n<body>\n<h1>{0}</h1>\n"
      "<p>Each box computes as one unit. A dashed arrow is a transfer between memories.</p>\n{2}",
      escaped(title), style, explanation_drawing(plan));
  for (const auto& [device, bytes] : plan.peak_bytes) {
    html += fmt::format("<p>Peak memory on {}: {}</p>\n", escaped(device), size_text(bytes));
  }
  for (const std::string& note : plan.notes) {
    html += fmt::format("<p>{}</p>\n", escaped(note));
  }
  for (const Explanation::Stage& stage : plan.stages) {
    html += stage_section(plan, stage);
  }
  return html + "</body>\n</html>\n";
}

}  // namespace presentation
