"""From a table or a query to the text of a dataset's file, which passes its check as it is."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

import yaml
from pydantic import TypeAdapter, ValidationError

from shared.definitions.dataset import DatasetDefinition, source_fault
from shared.definitions.dialects import respell
from shared.definitions.statements import bare
from shared.definitions.tool import ToolName
from shared.errors import SetupError
from shared.sql.datasets.checks.run import check_dataset
from shared.sql.datasets.checks.selects import NAME
from shared.sql.datasets.drafts import vocabulary
from shared.sql.datasets.drafts.guesses import Guesses, guess_members
from shared.sql.datasets.drafts.roles import says
from shared.sql.datasets.drafts.survey import Survey, survey_source
from shared.sql.datasets.drafts.writing import Draft
from shared.sql.datasets.probe import Probe, explain
from shared.sql.source import NoSuchTableError, SqlSource
from shared.text.words import fold
from shared.wire import CallError

_TABLE = re.compile(rf"(?:{NAME}\.)*(?P<name>{NAME})")
_LONGEST_NAME = 40
_LINE = 88
_QUOTES = """A name that was made with quotes needs them here too, as in '"Vendas 2026"'."""
_PROTHEUS_DELETED = "d_e_l_e_t_"


async def draft_dataset(
    database: SqlSource, table_or_query: str, *, name: str | None, local_now: datetime
) -> str:
    """Raises `SetupError`. It reads a few hundred rows, and writes none of their values."""
    written = respell(table_or_query, database.dialect).strip()
    table = _TABLE.fullmatch(written)
    source = f"SELECT * FROM {table[0]}" if table else bare(written)
    fault = source_fault(source, database.dialect)
    if fault:
        raise SetupError(f"Give a table's name, or a query. As a query, this {fault}. {_QUOTES}")
    subject = table["name"] if table else name or "dados"
    subject = "_".join(re.findall(r"[a-z0-9]+", fold(subject))) or "dados"
    # The verb keeps it from taking the name of a built-in tool, which it would replace.
    name = _checked(name or f"consultar_{subject}"[:_LONGEST_NAME])
    probe = Probe(database, source, local_now)
    try:
        survey = await survey_source(probe)
    except CallError as error:
        hint = f". {_QUOTES}" if isinstance(error, NoSuchTableError) else ""
        raise SetupError(f"Cannot read it: {explain(error)}{hint}") from error

    deleted = [each for each in survey.columns if each.name.lower() == _PROTHEUS_DELETED]
    columns = [each for each in survey.columns if each not in deleted]
    guesses = guess_members(columns, table=subject, sql=probe.sql)
    guesses.left_out |= dict.fromkeys(survey.unusable, "rename with AS, in a query")
    lines = [
        _select_list(guesses),
        f"FROM {table[0]}" if table else f"FROM (\n{source}\n) q",
        *(f"WHERE {each.sql} <> '*'" for each in deleted),
    ]
    draft = Draft(name, subject.replace("_", " "), "\n".join(lines), guesses, list(_notes(survey)))
    return await _passing(draft, replace(probe, source=draft.source))


async def _passing(draft: Draft, probe: Probe) -> str:
    """A measure that the check finds a fault in, such as a fan-out, becomes a comment.

    The check reads every row, so it may also refute a label that the first rows bore out.
    """
    definition = DatasetDefinition.model_validate(yaml.safe_load(draft.text({})))
    faults = {}
    notes = list(draft.notes)
    for finding in await check_dataset(definition.dataset, probe):
        group, _, rest = finding.field.partition(".")
        if finding.severity == "warning" and group == "dimensions" and rest.endswith(".label"):
            draft.guesses.drop_label(rest.removesuffix(".label"))
        elif finding.severity == "warning":
            notes.append(f"The check warns of {finding.field}: {finding.text}")
        elif group == "measures":
            faults[rest.partition(".")[0]] = f"Left out for a {finding.text}"
        else:
            raise SetupError(f"The draft fails its check: {finding}")
    for name, measure in definition.dataset.measures.items():
        if any(part in faults for part in measure.ratio or ()):
            faults[name] = "Left out with its part"
    return replace(draft, notes=notes).text(faults)


def _select_list(guesses: Guesses) -> str:
    items = [
        alias if value == alias else f"{value} AS {alias}"
        for alias, value in guesses.selected.items()
    ]
    lines = ["SELECT"]
    for item in items or ["1 AS one"]:
        if len(lines[-1]) + len(item) > _LINE and lines[-1] != "SELECT":
            lines.append(" " * len("SELECT"))
        lines[-1] += f" {item},"
    return "\n".join(lines).removesuffix(",")


def _notes(survey: Survey) -> Iterator[str]:
    marks = vocabulary.UNDOING | {"status", "situacao"}
    undoing = [each.name for each in survey.columns if says(each, marks)]
    if undoing:
        yield f"Every row counts. If {' or '.join(undoing)} marks some that should not, add a WHERE"
    else:
        yield "Every row counts. Add a WHERE if some should not, such as cancelled ones"


def _checked(name: str) -> str:
    try:
        return TypeAdapter[str](ToolName).validate_python(name)
    except ValidationError as error:
        message = f"--name takes up to {_LONGEST_NAME} of a-z, 0-9 and _, starting with a letter."
        raise SetupError(message) from error
