"""What clients are told about the subscription tools."""

from typing import Any, get_args

import mcp_types

from mcp_server.tools.listing import output_schema, text_argument
from shared.definitions.arguments import ArgumentChecker
from shared.definitions.tool import Annotations
from shared.subscriptions import wire
from shared.wire import CONFIRMATION_ID, HINTS_KEY, Form, ToolHints


def _object(properties: dict[str, Any], *required: str, about: str = "") -> dict[str, Any]:
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    if required:
        schema["required"] = list(required)
    if about:
        schema["description"] = about
    return schema


def _one_of(names: Any, about: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(get_args(names)), "description": about}


def _whole(least: int, most: int, about: str) -> dict[str, Any]:
    return {"type": "integer", "minimum": least, "maximum": most, "description": about}


def _flag(about: str) -> dict[str, Any]:
    return {"type": "boolean", "description": about}


_PERIOD = _object(
    {
        "unit": _one_of(wire.PeriodUnit, "A semana começa na segunda."),
        "offset": _whole(-wire.MOST_UNITS, wire.MOST_UNITS, "0 é a atual; -1, a anterior."),
        "count": _whole(1, wire.MOST_UNITS, "Quantas unidades, terminando nessa. Padrão: 1."),
        "untilYesterday": _flag("Conta a partir de ontem, como em “o mês até ontem”."),
    },
    "unit",
    about=(
        "O período, recalculado a cada vez. Ontem: {unit: dia, offset: -1}. Este mês: {unit: mes}. "
        "Semana passada: {unit: semana, offset: -1}. Últimos 7 dias: {unit: dia, count: 7}. "
        "Omita se a ferramenta não recebe datas."
    ),
)
_CALL = {
    "tool": text_argument("Nome de outra ferramenta deste servidor, só de leitura.", 64),
    "arguments": {
        "type": "object",
        "additionalProperties": True,
        "description": "Os argumentos dela, com branchId e sem as datas: para elas, use period.",
    },
    "period": _PERIOD,
}
_FORM = _one_of(Form, "Texto (padrão), gráfico ou planilha. Os dois últimos pedem linhas.")
_CONFIRMATION = text_argument("Só depois que a pessoa aceitar os termos que vieram com ele.")
_SCHEDULE = _object(
    {
        "times": {
            "type": "array",
            "items": {"type": "string", "pattern": wire.TIME_OF_DAY},
            "minItems": 1,
            "description": 'Horários HH:MM no fuso da empresa, como ["08:00"].',
        },
        "weekdays": {
            "type": "array",
            "items": {"type": "string", "enum": list(wire.WEEKDAYS)},
            "description": "Só nestes dias da semana.",
        },
        "dayOfMonth": _whole(wire.LAST, 31, "Só neste dia do mês; -1 é o último."),
        "workingDays": _flag(
            "Sozinho: de segunda a sexta, sem feriados. Com weekdays: pula os feriados. "
            "Com dayOfMonth: conta só dias úteis (5 é o quinto dia útil)."
        ),
    },
    "times",
    about="Quando mandar. Só com times, vai todo dia.",
)
_CONDITION = _object(
    {
        "field": text_argument(
            "Um campo do resultado, de metricas ou de rows, como faturamento ou status. "
            "Pontos entram em objetos: changes.faturamento.percent.",
            200,
        ),
        "op": _one_of(
            wire.Operator,
            "lt, lte, gt e gte comparam com value. in e not_in comparam um estado com values. "
            "changes avisa a cada mudança.",
        ),
        "value": {"type": "number"},
        "values": {"type": "array", "items": {"type": "string"}},
        "where": {
            "type": "string",
            "enum": ["total", "rows"],
            "description": "rows acompanha cada linha à parte. É o padrão se a consulta agrupa.",
        },
    },
    "field",
    "op",
)
_HOW_IT_GOES = (
    "A primeira chamada só testa a consulta e devolve os termos: mostre-os à pessoa e, se ela "
    f"aceitar, repita a chamada com {CONFIRMATION_ID}."
)
_SUBSCRIPTION = {"type": "object", "required": ["id", "kind", "status", "description"]}
_WRITES = Annotations(readOnlyHint=False)


def _tool(
    name: str,
    title: str,
    description: str,
    *,
    takes: dict[str, Any],
    gives: dict[str, Any],
    annotations: Annotations = _WRITES,
) -> mcp_types.Tool:
    callers_own = tuple(each for each in takes["properties"] if each == CONFIRMATION_ID)
    return mcp_types.Tool(
        name=name,
        title=title,
        description=description,
        input_schema=takes,
        output_schema=output_schema(gives),
        annotations=mcp_types.ToolAnnotations.model_validate(annotations.to_wire()),
        _meta={HINTS_KEY: ToolHints(identity_arguments=callers_own).to_wire()},
    )


SUBSCRIPTION_LISTINGS = (
    _tool(
        wire.CREATE_REPORT,
        "Agendar relatório",
        "Manda o resultado de uma consulta ao WhatsApp da pessoa em dias e horários fixos, como "
        f"“todo dia às 8h, o faturamento de ontem”. {_HOW_IT_GOES}",
        takes=_object(
            {**_CALL, "schedule": _SCHEDULE, "form": _FORM, CONFIRMATION_ID: _CONFIRMATION},
            "tool",
            "schedule",
        ),
        gives={"subscription": _SUBSCRIPTION},
    ),
    _tool(
        wire.CREATE_ALERT,
        "Criar alerta",
        "Repete uma consulta a cada poucos minutos e avisa no WhatsApp da pessoa quando um número "
        "passa de um limite ou um estado muda, como “quando o estoque de cimento ficar abaixo de "
        f"200” ou “quando o pedido 12345 sair”. {_HOW_IT_GOES}",
        takes=_object(
            {
                **_CALL,
                "condition": _CONDITION,
                "once": _flag("Termina no primeiro aviso. Use para o que só acontece uma vez."),
                "form": _FORM,
                CONFIRMATION_ID: _CONFIRMATION,
            },
            "tool",
            "condition",
        ),
        gives={"subscription": _SUBSCRIPTION},
    ),
    _tool(
        wire.LIST_SUBSCRIPTIONS,
        "Meus avisos",
        "Lista os relatórios agendados e os alertas da pessoa, com o id e a situação de cada um.",
        takes=_object({}),
        gives={"subscriptions": {"type": "array", "items": _SUBSCRIPTION}},
        annotations=Annotations(),
    ),
    _tool(
        wire.CHANGE_SUBSCRIPTION,
        "Alterar um aviso",
        "Pausa, retoma, cancela ou manda agora ao WhatsApp um relatório ou alerta da pessoa. "
        "Para mudar o horário ou a consulta, cancele e crie outro.",
        takes=_object(
            {
                "subscriptionId": text_argument(f"O id, de {wire.LIST_SUBSCRIPTIONS}."),
                "action": _one_of(wire.Action, "cancel não tem volta."),
            },
            "subscriptionId",
            "action",
        ),
        gives={"subscription": _SUBSCRIPTION},
        annotations=Annotations(readOnlyHint=False, destructiveHint=True, idempotentHint=False),
    ),
    _tool(
        wire.STOP_SUBSCRIPTIONS,
        "Parar todos os avisos",
        "Pausa de uma vez todos os relatórios e alertas da pessoa.",
        takes=_object({}),
        gives={"stopped": {"type": "integer"}},
    ),
)
CHECKERS = {
    listing.name: ArgumentChecker(listing.input_schema) for listing in SUBSCRIPTION_LISTINGS
}
