from random import Random

import pytest

from channel_bridge.channels.whatsapp.payloads import split_reply, to_payload
from channel_bridge.messages import Address, Option, Outbound, Reply
from channel_bridge.simulator.limits import check_message

PIECES = ["a", "ção", "😀", "Centro de Distribuição", " ", "\n", "\n\n", "x" * 300]


@pytest.mark.parametrize("seed", range(5))
def test_any_reply_fits_metas_limits_and_loses_no_text(seed):
    random = Random(seed)
    for _ in range(60):
        text = "Olá" + "".join(random.choices(PIECES, k=random.choice([1, 30, 400])))
        labels = [
            "F" + "".join(random.choices(PIECES[:5], k=3)) for _ in range(random.randrange(14))
        ]
        options = tuple(
            Option(id=str(n), value=str(n), label=label) for n, label in enumerate(labels)
        )
        parts = split_reply(Reply(text=text, options=options))
        for part in parts:
            payload = to_payload(Outbound(to=Address(user_id="5511999990001"), reply=part))
            check_message({"messaging_product": "whatsapp", **payload})
        assert "".join("".join(p.text for p in parts).split()).startswith("".join(text.split()))


def test_long_text_is_split_at_a_paragraph_end():
    first = "a" * 3000 + "\n" + "b" * 500
    second = "c" * 300 + "\n" + "d " * 500
    assert [part.text for part in split_reply(Reply(text=f"{first}\n\n{second}"))] == [
        first,
        second,
    ]
