"""Programs written against a release keep working: its surface only grows."""

import pkgutil
from importlib.util import find_spec

import pytest

from tests.releases.recordings import read_json
from tests.releases.surface import breaks, collect_surface, describe_function, describe_schema

TEXT = {"type": "string"}
UNIT = {"type": "string", "enum": ["kg", "un"]}


def tool_taking(required=("code",), **properties):
    schema = {"type": "object", "properties": properties, "required": required}
    return describe_schema("tool", schema, is_input=True)


async def test_todays_surface_holds_the_releases(release, world):
    today = await collect_surface(world)
    assert breaks(read_json(release / "surface.json"), today) == []


def test_module_paths_that_the_release_named_still_resolve(release, monkeypatch):
    # `WorkerSettings` reads the settings when it is asked for, and connects to nothing.
    monkeypatch.setenv("REDIS_URL", "redis://127.0.0.1:1")
    for path in read_json(release / "module_paths.json"):
        if path.endswith(".__main__"):
            assert find_spec(path), path
        else:
            assert pkgutil.resolve_name(path), path


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        (tool_taking(code=TEXT), ["tool > unit: is gone"]),
        (
            tool_taking(["sku"], sku=TEXT, unit=UNIT),
            ["tool > code: is gone", "tool > sku: is new and required"],
        ),
        (tool_taking(["code", "unit"], code=TEXT, unit=UNIT), ["tool > unit: is now required"]),
        (
            tool_taking(["code", "lot"], code=TEXT, unit=UNIT, lot=TEXT),
            ["tool > lot: is new and required"],
        ),
        (
            tool_taking(code={"type": "integer"}, unit=UNIT),
            ["tool > code: type was 'string' and is 'integer'"],
        ),
        (
            tool_taking(code=TEXT, unit=UNIT | {"enum": ["kg"]}),
            ["tool > unit: lost the values ['un']"],
        ),
        (tool_taking(code=UNIT, unit=UNIT), ["tool > code: now takes only some values"]),
    ],
    ids=["removed", "renamed", "required", "added as required", "retyped", "narrowed", "limited"],
)
def test_breaking_change_is_caught(changed, expected):
    assert breaks(tool_taking(code=TEXT, unit=UNIT), changed) == expected


def test_additions_and_rewording_break_nothing():
    changed = tool_taking(
        required=[],
        code=TEXT | {"description": "Reworded."},
        unit=UNIT | {"enum": ["kg", "un", "cx"]},
        lot={"type": "object", "properties": {"number": TEXT}, "required": ["number"]},
    )
    assert breaks(tool_taking(code=TEXT, unit=UNIT), changed) == []


def test_parameter_made_keyword_only_is_caught():
    before = describe_function("fold", lambda text, limit=1: None)
    after = describe_function("fold", lambda text, *, limit=1: None)
    assert breaks(before, after) == ["fold > limit: position was 2 and is None"]
