"""What a client is told of a dataset: its members as enums, and the fields of its result."""

from collections.abc import Iterable, Mapping
from typing import Any, get_args

from mcp_server.kinds.dataset.question import NAME_OPERATORS
from mcp_server.tools.listing import PERIOD_SCHEMAS
from mcp_server.tools.tool import Schemas
from shared.definitions.dataset import Dataset
from shared.definitions.members import Dimension, Measure, Member
from shared.sql.datasets.requests import Operator
from shared.wire import (
    BY_BRANCH,
    BY_CHANGE,
    GRAINS,
    DatasetHints,
    DefaultPeriod,
    DimensionHints,
    MeasureHints,
    MemberHints,
)

_LONGEST_VALUE = 200
_WITHOUT_DATES: dict[DefaultPeriod, str] = {
    "today": "vale hoje",
    "week": "vale a semana atual",
    "month": "vale o mês atual",
    "year": "vale o ano atual",
    "all": "vale qualquer data",
}

RESULT_FIELDS: Schemas = {
    "reading": {"type": "string", "description": "O que foi calculado. Repita ao usuário."},
    "metricas": {"type": "object", "description": "Totais de tudo o que os filtros mantêm."},
    "rows": {"type": "array", "items": {"type": "object"}},
    "groups": {"type": "integer", "description": "Quantos grupos há ao todo."},
    "others": {"type": "object", "description": "Os grupos que não estão em rows, juntos."},
    "means": {"type": "object", "description": "Média por dia, semana, mês…"},
    "previous": {"type": "object", "description": "O período comparado e os seus totais."},
    "changes": {"type": "object", "description": "Diferença e variação em %, por medida."},
    "labels": {"type": "object"},
    "units": {"type": "object"},
    "truncated": {"type": "boolean"},
}


def argument_schemas(dataset: Dataset) -> Schemas:
    """`dataset` has only what the caller may see, so nothing else can be named."""
    branch = [BY_BRANCH] if dataset.branch else []
    groupings = [*dataset.dimensions, *branch, *(GRAINS if dataset.time else ())]
    schemas = {
        "measures": _names(
            dataset.measures, f"O que calcular; por padrão, a primeira. {_told(dataset.measures)}"
        )
    }
    if groupings:
        hint = f"Até dois agrupamentos; sem nenhum, vem só o total. {_told(dataset.dimensions)}"
        schemas["by"] = _names(groupings, hint.strip())
        schemas["filters"] = _filters([*dataset.dimensions, *branch, *dataset.measures])
    if dataset.segments:
        hint = f"Condições prontas; valem todas juntas. {_told(dataset.segments)}"
        schemas["segments"] = _names(dataset.segments, hint)
    if dataset.time:
        schemas |= _period_schemas(dataset)
    if groupings:
        change = [BY_CHANGE] if dataset.time else []
        schemas |= _page_schemas([*dataset.measures, *groupings, *dataset.columns, *change])
    if dataset.dimensions:
        schemas["lookup"] = _lookup(dataset.dimensions)
    return schemas


def dataset_hints(dataset: Dataset) -> DatasetHints:
    return DatasetHints(
        measures=tuple(
            MeasureHints(
                name=name,
                title=each.title,
                words=each.words,
                unit=each.unit or ("count" if each.is_count else None),
                aggregate=each.aggregate,
                balance=each.balance,
                ratio=each.ratio,
                same_unit_by=each.same_unit_by,
            )
            for name, each in dataset.measures.items()
        ),
        dimensions=tuple(
            DimensionHints(
                name=name,
                title=each.title,
                words=each.words,
                records=bool(each.show),
                ordered=each.ordered,
                dated_by=_date_column(each, dataset),
            )
            for name, each in dataset.dimensions.items()
        ),
        segments=tuple(
            MemberHints(name=name, title=each.title, words=each.words)
            for name, each in dataset.segments.items()
        ),
        default_period=dataset.usual_period,
    )


def _date_column(dimension: Dimension, dataset: Dataset) -> str | None:
    """Of those shown beside it, the dataset's own time comes first."""
    shown = {name: dataset.columns[name] for name in dimension.show if name in dataset.columns}
    dates = [name for name, column in shown.items() if column.unit in ("date", "datetime")]
    own = [name for name in dates if dataset.time and shown[name].column == dataset.time.column]
    return next(iter(own or dates), None)


def _names(names: Iterable[str], description: str) -> dict[str, Any]:
    items = {"type": "string", "enum": list(names)}
    return {"type": "array", "items": items, "description": description}


def _told(members: Mapping[str, Member]) -> str:
    return " ".join(f"{name}: {_described(member)}." for name, member in members.items())


def _described(member: Member) -> str:
    notes = [member.description.rstrip(".")] if member.description else []
    if isinstance(member, Measure) and member.unit and member.unit != "count":
        notes.append(f"em {member.unit}")
    if isinstance(member, Measure) and member.balance:
        notes.append("na última posição do período")
    if isinstance(member, Dimension) and member.show:
        notes.append(f"lista os registros, com {', '.join(member.show)}")
    return f"{member.title} ({'; '.join(notes)})" if notes else member.title


def _filters(fields: list[str]) -> dict[str, Any]:
    value = {"type": ["string", "number"], "maxLength": _LONGEST_VALUE}
    return {
        "type": "array",
        "description": (
            "Em um agrupamento, op é in (padrão) ou not_in, e values traz códigos ou nomes como o "
            "usuário os disse; se vier needs_input, repita com o value escolhido. Em uma medida, "
            "op é gt, gte, lt ou lte, values traz um número, e ficam os grupos de `by` que passam."
        ),
        "items": {
            "type": "object",
            "properties": {
                "field": {"type": "string", "enum": fields},
                "op": {"type": "string", "enum": [*NAME_OPERATORS, *get_args(Operator)]},
                "values": {"type": "array", "items": value, "minItems": 1},
            },
            "required": ["field", "values"],
            "additionalProperties": False,
        },
    }


def _period_schemas(dataset: Dataset) -> Schemas:
    usual = _WITHOUT_DATES[dataset.usual_period]
    if dataset.is_of_balances and dataset.usual_period == "all":
        usual = "vale a última posição"
    for name, segment in dataset.segments.items():
        if segment.default_period:
            usual += f"; com {name}, {_WITHOUT_DATES[segment.default_period]}"
    one_day = f"Um único dia (AAAA-MM-DD). Sem nenhuma data, {usual}."
    return {
        **PERIOD_SCHEMAS,
        "targetDate": {**PERIOD_SCHEMAS["targetDate"], "description": one_day},
        "compare": {
            "type": "string",
            "maxLength": 32,
            "description": (
                'Compara com "previous" (o período anterior), "year" (o mesmo, um ano antes) ou '
                'outro período, como "2026-10-01/2026-10-31". Um período em curso é comparado com '
                "a mesma parte do outro."
            ),
        },
    }


def _page_schemas(orders: list[str]) -> Schemas:
    hint = "Por padrão, a primeira medida, da maior para a menor; o tempo vai em ordem."
    if BY_CHANGE in orders:
        hint += f" {BY_CHANGE} é a diferença da primeira medida, com compare."
    return {
        "orderBy": {"type": "string", "enum": orders, "description": hint},
        "direction": {"type": "string", "enum": ["asc", "desc"]},
        "limit": {"type": "integer", "minimum": 1, "description": "Quantas linhas trazer."},
        "offset": {"type": "integer", "minimum": 0, "maximum": 10**9},
    }


def _lookup(dimensions: Iterable[str]) -> dict[str, Any]:
    return {
        "type": "object",
        "description": "Em vez de calcular, lista os valores de um campo, ou procura um nome nele.",
        "properties": {
            "field": {"type": "string", "enum": list(dimensions)},
            "text": {"type": "string", "maxLength": _LONGEST_VALUE},
        },
        "required": ["field"],
        "additionalProperties": False,
    }
