"""The JSON Schema of pipeline files, as an editor would apply it."""

import json

import jsonschema
import pytest
import yaml
from driver import ROOT


@pytest.fixture
def validator(cpu):
    schema = json.loads(cpu.call("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_accepts_the_examples(validator):
    examples = list((ROOT / "apps/examples").glob("*.yaml"))
    assert examples
    for example in examples:
        validator.validate(yaml.safe_load(example.read_text()))


@pytest.mark.parametrize(
    "step",
    [
        "{op: gausian}",
        "{op: gaussian}",
        "{op: gaussian, sigma: {w: 1}}",
        "{op: label, colour: red}",
    ],
)
def test_rejects_mistakes(validator, step):
    assert not validator.is_valid({"steps": [yaml.safe_load(step)]})
