import pytest

from channel_bridge.language.figures import figures_in, unsupported_figures
from mcp_server.tools.packs import load_pack
from shared.wire import Vocabulary

WORDS = load_pack("wms").vocabulary
RESULT = {
    "metricas": {
        "skus": 2,
        "onHand": 1240,
        "stockValue": 15300.5,
        "share": 0.125,
        "big": 2_480_000,
    },
    "rows": [{"productName": "Tinta branca 18 L", "orderId": "10432"}],
    "asOf": "2026-12-25T09:37:00-03:00",
}
KNOWN = figures_in(RESULT, WORDS) | figures_in("eu tinha cinquenta reais e 7 caixas", WORDS)


@pytest.mark.parametrize(
    "reply",
    [
        "Temos 1.240 unidades, ou 1240, ou 1,240, ou 1 240, ou **1240**un.",
        "Vale R$ 15.300,50 (R$15,300.50, 15300.5).",
        "Cerca de R$ 15.301, R$ 15.300, 15,3 mil, 15 mil, 15,3k, 1.200 ou 1,2 mil.",
        "São 2,5 milhões, ou 2,48 mi; a fatia é 0,13 ou 0,12.",
        "Mil duzentas e quarenta unidades, nas quatro operações.",
        "Você tinha 50 reais e 7 caixas da tinta de 18 L do 10432.",
        "Em 25/12/2026 às 09:30, 2026-12-24, de 4 a 22 de março de 2026.",
        "No dia 5, 14h30, 1º trimestre.",
        "No dia 24/12/2026, dia 24/12, **24** de dezembro, 24 dez 2026, 24 de dez. de 2026.",
        "Em 24.12.2026, 24-12-2026, Dezembro 2026, 12/2026, quinta-feira (24), às 19 horas.",
        "Às 4h40min.",
        "Dia vinte e quatro de dezembro. Quer ver os últimos 30 dias, ou comparar com 2025?",
        "3️⃣ São 15.300 reais e 50 centavos: quinze mil e trezentos reais e cinquenta centavos.",
        "De 1 a 15/12, em dezembro de 2025 e em 2024.",
        "Filial SP01 e 0101, produto PAR-0840 e A_77*3, pedido 555, #889, (fone 4002-8922).",
        "1. Produtos: 2\n2) Estoque: 1.240\n**3.** Veja https://exemplo.com/77",
    ],
)
def test_supported(reply):
    assert unsupported_figures(reply, KNOWN, WORDS) == []


@pytest.mark.parametrize(
    ("reply", "figure"),
    [
        ("Temos 1.241 unidades.", "1.241"),
        ("Temos 1.000 unidades.", "1.000"),
        ("Temos 1.300 unidades.", "1.300"),
        ("Temos 12.400 unidades.", "12.400"),
        ("Temos 999un.", "999"),
        ("Vale R$15.300,70.", "15.300,70"),
        ("Vale 16 mil.", "16 mil"),
        ("Vale 2 mil.", "2 mil"),
        ("Valor do pedido 950 reais.", "950"),
        ("Meio milhão de reais.", "500 mil"),
        ("Faturamos 1240-2000 pedidos.", "2000"),
        ("Foram faturados em 2030 notas.", "2030"),
        ("Faturados 18/19 pedidos.", "19"),
        ("Subiu 12%.", "12"),
        ("Há 0 pedidos.", "0"),
        ("Há 37 pedidos.", "37"),
        ("Há 25 pedidos.", "25"),
        ("Há 2026 pedidos.", "2026"),
        ("Foram trezentos pedidos.", "300"),
        ("1. Faturados: 88", "88"),
        ("No dia 5, 88 pedidos.", "88"),
        ("Vendas de março 880", "880"),
    ],
)
def test_unsupported(reply, figure):
    assert unsupported_figures(reply, KNOWN, WORDS) == [figure]


def test_only_a_packs_word_makes_a_number_a_code():
    assert unsupported_figures("Veja o pedido 555.", KNOWN, WORDS) == []
    assert unsupported_figures("Veja o pedido 555.", KNOWN, Vocabulary()) == ["555"]
