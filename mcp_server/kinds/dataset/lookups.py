"""A call with `lookup`, which lists a dimension's values or finds those that a text names."""

from mcp_server.kinds.dataset.doubts import settle_doubt
from mcp_server.kinds.dataset.filters import Doubt
from mcp_server.kinds.dataset.question import invalid, require_at_most
from mcp_server.kinds.dataset.reading import branches_reading
from mcp_server.kinds.dataset.source import DatasetSource
from mcp_server.kinds.dataset.values import Value, Values
from mcp_server.tools.results import Report, Result, Row
from shared.definitions.dataset import Dataset
from shared.sql.datasets.requests import Lookup
from shared.sql.settings import SqlSettings
from shared.text.names import Match
from shared.text.words import in_a_sentence
from shared.wire import BRANCH_ARGUMENT, IDENTITY_ARGUMENTS

_USUAL_LIMIT = 50
_BESIDE_A_LOOKUP = {"lookup", "limit", "offset", BRANCH_ARGUMENT, *IDENTITY_ARGUMENTS}
_MATCHES = {Match.LOOSE_KEY: "key"}


async def look_up(source: DatasetSource, dataset: Dataset, settings: SqlSettings) -> Result:
    call = source.call
    arguments = call.arguments
    for name, value in arguments.items():
        if name not in _BESIDE_A_LOOKUP and value != []:
            raise invalid(f"A lookup only finds values, of any date. Leave {name} out of it.")
    field = arguments["lookup"]["field"]
    text = arguments["lookup"].get("text", "").strip()
    limit = int(arguments.get("limit", _USUAL_LIMIT))
    offset = int(arguments.get("offset", 0))
    require_at_most(limit, settings.dataset_most_rows, "rows in limit")

    branches = call.coverage.branches
    lookup = Lookup(
        branches=tuple(branch.code for branch in branches),
        dimension=field,
        at_last_position=dataset.is_of_balances,
    )
    values = Values(source, lookup)
    title = dataset.dimensions[field].title
    reading = f"Valores de {in_a_sentence(title)}"
    if text:
        search = await values.search(text)
        if not search.matches:
            return settle_doubt(Doubt(field, search, branches), call)
        rows = [_row(field, value, match) for value, match in search.matches[offset:]]
        reading += f' que combinam com "{text}"'
        has_more = search.is_cut or len(rows) > limit
    else:
        rows = [_row(field, value) for value in await values.page(limit=limit + 1, offset=offset)]
        has_more = len(rows) > limit
    parts = [reading, *branches_reading(branches, call.view.branches)]
    return Result(
        data=Report({}, rows[:limit], truncated=has_more),
        about={"reading": ", ".join(parts)},
        labels={field: title},
        units={},
    )


def _row(field: str, value: Value, match: Match | None = None) -> Row:
    cells = {field: value.name, f"{field}Key": value.key}
    if match:
        cells["match"] = _MATCHES.get(match, match.name.lower())
    return Row(cells)
