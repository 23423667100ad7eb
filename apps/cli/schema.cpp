// The JSON Schema of pipeline files, with the operations of every plugin that is found.
#include "printing.hpp"

namespace cli {
namespace {

/// Draft 7 is what editors know best.
constexpr std::string_view frame = R"json({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "Voxloom pipeline",
  "type": "object",
  "additionalProperties": false,
  "properties": {
    "$schema": {"type": "string"},
    "version": {"enum": [1, "1"]},
    "params": {"type": ["object", "null"], "description": "Values for $name."},
    "functions": {"type": ["object", "null"], "description": "Functions for expressions: {sq(v): v * v}.",
                  "additionalProperties": {"type": ["string", "number"]}},
    "manifest": {"type": ["string", "null"], "description": "A CSV or TSV file with a row for each item."},
    "inputs": {"$ref": "#/definitions/paths"},
    "steps": {"type": ["array", "null"], "items": {"$ref": "#/definitions/step"}},
    "outputs": {"$ref": "#/definitions/paths"}
  },
  "definitions": {
    "paths": {"type": ["object", "null"], "additionalProperties": {"type": ["string", "null"]}},
    "reference": {"type": ["string", "null"], "pattern": "^\\$[A-Za-z_][A-Za-z0-9_]*$"},
    "number": {"type": ["number", "string"], "pattern": "^[-+]?([0-9.]+([eE][-+]?[0-9]+)?|\\.?(inf|Inf|nan|NaN))$"},
    "integer": {"type": "integer"},
    "boolean": {"type": "boolean"},
    "text": {"type": ["string", "number"]},
    "code": {"type": ["string", "number"]},
    "formula": {"type": ["string", "number"]},
    "file": {"type": "string"},
    "type": {"enum": ["uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float32", "float64"]},
    "one-length": {"anyOf": [{"$ref": "#/definitions/number"}, {"$ref": "#/definitions/reference"},
                             {"type": "string", "pattern": "^[-+0-9.eE]+ *[^-+0-9. ]+$"}]},
    "length": {"anyOf": [
      {"$ref": "#/definitions/one-length"},
      {"type": "array", "minItems": 1, "maxItems": 3, "items": {"$ref": "#/definitions/one-length"}},
      {"type": "object", "propertyNames": {"enum": ["x", "y", "z"]}, "additionalProperties": {"$ref": "#/definitions/one-length"}}]},
    "per-axis": {"$ref": "#/definitions/length"},
    "numbers": {"anyOf": [{"$ref": "#/definitions/number"}, {"$ref": "#/definitions/reference"},
                          {"type": "array", "items": {"$ref": "#/definitions/numbers"}}]},
    "step": {
      "type": "object",
      "required": ["op"],
      "properties": {
        "op": {"anyOf": [{"$ref": "#/definitions/reference"}]},
        "id": {"type": "string", "description": "A name for the result."},
        "in": {"type": ["string", "array"], "items": {"type": "string"}, "description": "By default the previous step, or the first input."},
        "type": {"anyOf": [{"$ref": "#/definitions/type"}, {"$ref": "#/definitions/reference"}], "description": "Casts the result."},
        "device": {"type": "string", "description": "A selector that pins the step."}
      },
      "allOf": []
    }
  }
})json";

Json reference_to(const std::string& definition) {
  return {{"$ref", "#/definitions/" + definition}};
}

Json parameter_schema(const voxloom::ParameterInfo& parameter) {
  Json choices = Json::array();  // YAML reads `connectivity: 8` as a number.
  for (const std::string& choice : parameter.choices) {
    choices.push_back(choice);
    if (const Json number = Json::parse(choice, nullptr, false); number.is_number()) {
      choices.push_back(number);
    }
  }
  const Json own =
      parameter.type == "choice" ? Json{{"enum", choices}} : reference_to(parameter.type);
  Json schema = {{"description", parameter.help}, {"anyOf", {own, reference_to("reference")}}};
  if (parameter.minimum) {
    schema["minimum"] = *parameter.minimum;
  }
  if (parameter.maximum) {
    schema["maximum"] = *parameter.maximum;
  }
  return schema;
}

Json step_schema(const voxloom::OperationInfo& operation) {
  Json own = {
      {"properties", {{"op", true}, {"id", true}, {"in", true}, {"type", true}, {"device", true}}},
      {"required", Json::array()},
      {"additionalProperties", false}};
  for (const voxloom::ParameterInfo& parameter : operation.parameters) {
    own["properties"][parameter.name] = parameter_schema(parameter);
    if (parameter.required) {
      own["required"].push_back(parameter.name);
    }
  }
  return {{"if", {{"properties", {{"op", {{"const", operation.name}}}}}, {"required", {"op"}}}},
          {"then", own}};
}

}  // namespace

ExitStatus schema(const CommandLine&, const voxloom::Context& context) {
  Json json = Json::parse(frame);
  Json& step = json["definitions"]["step"];
  for (const voxloom::OperationInfo& operation : context.operations()) {
    step["properties"]["op"]["anyOf"].push_back(
        {{"const", operation.name}, {"description", operation.summary}});
    step["allOf"].push_back(step_schema(operation));
  }
  print_json(json);
  return all_done;
}

}  // namespace cli
