import pytest

from channel_bridge.language.markup import from_markdown, literal


@pytest.mark.parametrize(
    ("markdown", "markup"),
    [
        ("**Saldo**: *bom*, __ok__, ~~velho~~, `x_1`", "*Saldo*: _bom_, *ok*, ~velho~, `x_1`"),
        ("## Estoque **hoje**\ntexto\nlinha\n\n---\nfim", "*Estoque hoje*\n\ntexto\nlinha\n\nfim"),
        ("* a\n  - b\n* c\n\n3. x\n4. y", "• a\n  • b\n• c\n\n3. x\n4. y"),
        (
            "[painel](https://a.test/x_y_z) <https://b.test>",
            "painel (https://a.test/x_y_z) https://b.test",
        ),
        ("| Item | Qtd |\n|-|-|\n| Broca | 3 |", "• Broca: 3"),
        ("| Item | Qtd | Valor |\n|-|-|-|\n| Broca | 3 | 9 |", "• Item: Broca · Qtd: 3 · Valor: 9"),
        ("| Pedidos | Valor |\n|-|-|\n| 30 | R$ 9 |", "• Pedidos: 30 · Valor: R$ 9"),
        (
            "**Valor:**R$ 9<br>**Pedidos: **30, **a**, **b**",
            "*Valor:* R$ 9 *Pedidos:* 30, *a*, *b*",
        ),
        ("> aviso\n\n```sql\nSELECT *\n```", "> aviso\n\n```SELECT *```"),
        (
            "**PAR_M8_40** e CX*12*A, 2 * 3 * 4, B1\\_COD",
            "*PAR_M8_40* e CX*12*A, 2 * 3 * 4, B1_COD",
        ),
        ("<b>a</b> & R$ 5 < 6", "<b>a</b> & R$ 5 < 6"),
    ],
)
def test_markdown_becomes_the_chats_markup(markdown, markup):
    assert from_markdown(markdown) == markup


def test_known_codes_survive_even_when_they_look_like_formatting():
    codes = ["__KIT__", "*A1*", "***.456.789-**"]
    written = from_markdown("Há __KIT__, `*A1*` e ***.456.789-** no **total**.", codes=codes)
    assert written == "Há `__KIT__`, `*A1*` e `***.456.789-**` no *total*."


def test_literal_guards_only_what_the_chat_would_format():
    assert literal("Kit _A_ B_1*2 3 * 4") == "Kit `_A_` B_1*2 3 * 4"
