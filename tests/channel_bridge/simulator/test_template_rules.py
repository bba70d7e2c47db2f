"""The Graph stand-in refuses the templates that Meta refuses."""

import re

import pytest

from channel_bridge.simulator.limits import MetaError
from channel_bridge.simulator.templates import Library

TEXT = "O seu pedido número {{pedido}} saiu hoje."


def definition(text=TEXT, label="Ver", **fields):
    named = [{"param_name": name, "example": "1"} for name in re.findall(r"{{(\w+)}}", text)]
    body = {"type": "BODY", "text": text, "example": {"body_text_named_params": named}}
    buttons = {"type": "BUTTONS", "buttons": [{"type": "QUICK_REPLY", "text": label}]}
    basics = {"name": "saiu", "language": "pt_BR", "category": "UTILITY"}
    return {**basics, "parameter_format": "named", "components": [body, buttons], **fields}


def message(language="pt_BR", more=(), **values):
    parameters = [{"type": "text", "parameter_name": n, "text": v} for n, v in values.items()]
    components = [{"type": "body", "parameters": parameters}, *more]
    return {"name": "saiu", "language": {"code": language}, "components": components}


def button(index, payload):
    parameters = [{"type": "payload", "payload": payload}]
    return {"type": "button", "sub_type": "quick_reply", "index": index, "parameters": parameters}


@pytest.mark.parametrize(
    ("document", "subcode"),
    [
        (definition(name="Saiu"), None),
        (definition(label="x" * 26), None),
        (definition(message_send_ttl_seconds=43_201), None),
        (definition(components=[]), None),
        (definition(components=[{"type": "BODY", "text": TEXT}]), None),
        (definition("{{pedido}} saiu para a entrega."), 2388299),
        (definition("Saiu hoje o seu pedido {{pedido}}"), 2388299),
        (definition("Pedido {{pedido}} em {{dia}}."), 2388293),
        (definition("x " * 600), 2388040),
    ],
)
def test_bad_template_is_not_created(document, subcode):
    with pytest.raises(MetaError) as refusal:
        Library().create(document)
    assert (refusal.value.code, refusal.value.subcode) == (100, subcode)


def test_repeated_name_is_refused_and_a_repeated_or_crowded_text_is_rejected():
    library = Library()
    assert library.create(definition()).status == "PENDING"
    with pytest.raises(MetaError):
        library.create(definition())
    assert library.create(definition(name="outro")).status == "REJECTED"
    crowded = "O seu pedido de número {{a}} {{b}} saiu hoje."
    assert library.create(definition(crowded, name="junto")).status == "REJECTED"


@pytest.mark.parametrize(
    ("status", "sent", "code"),
    [
        ("PENDING", message(pedido="1"), 132001),
        ("PAUSED", message(pedido="1"), 132015),
        ("DISABLED", message(pedido="1"), 132016),
        ("APPROVED", message("en_US", pedido="1"), 132001),
        ("APPROVED", message(), 132000),
        ("APPROVED", message(pedido="1", dia="2"), 132000),
        ("APPROVED", message(pedido=""), 132018),
        ("APPROVED", message(pedido="a\nb"), 132018),
        ("APPROVED", message(pedido="a     b"), 132018),
        ("APPROVED", message(pedido="x" * 1000), 132005),
        ("APPROVED", message(more=[button(1, "x")], pedido="1"), 132012),
        ("APPROVED", message(more=[button(0, "x" * 129)], pedido="1"), 132012),
    ],
)
def test_bad_send_has_metas_code(status, sent, code):
    library = Library()
    library.create(definition()).review(status)
    with pytest.raises(MetaError) as refusal:
        library.render(sent)
    assert refusal.value.code == code
