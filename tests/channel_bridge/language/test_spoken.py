import pytest

from channel_bridge.language.spoken import for_the_ear, suits_the_ear


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("*Estoque*\nFilial SP01 · São Paulo 📦", "Estoque. Filial SP01, São Paulo."),
        ("R$ 15.300,50", "quinze mil e trezentos reais e cinquenta centavos."),
        ("R$ 1,00, R$ 0,01 e R$ 0,00", "um real, um centavo e zero reais."),
        ("-R$ 2.000.000,00", "menos dois milhões de reais."),
        ("R$ 1,5 milhão ou R$ 15 mil", "um vírgula cinco milhão de reais ou quinze mil reais."),
        (
            "• 1.202 un\n• 2,05 un, 12,5%",
            "mil duzentas e duas unidades. dois vírgula zero cinco unidades, "
            "doze vírgula cinco por cento.",
        ),
        (
            "_Em 01/03/2026 às 02:05_",
            "Em primeiro de março de dois mil e vinte e seis às duas horas e cinco.",
        ),
        (
            "De 2026-12-05 a 25/12",
            "De cinco de dezembro de dois mil e vinte e seis a vinte e cinco de dezembro.",
        ),
        (
            "De 1/2 a 5/3/26, às 14h",
            "De primeiro de fevereiro a cinco de março de dois mil e vinte e seis, "
            "às quatorze horas.",
        ),
        ("01/12-15/12", "primeiro de dezembro a quinze de dezembro."),
        ("R$ 14k e 3,333", "quatorze mil reais e três vírgula três três três."),
        ("20 - 25 = -5", "20 menos 25 é igual a menos 5."),
        ("Registro 3/4, PAR-0840, pedido 10432?", "Registro 3/4, PAR-0840, pedido 10432?"),
    ],
)
def test_written_for_the_ear(written, spoken):
    assert for_the_ear(written) == spoken


def test_links_and_long_lists_do_not_suit_the_ear():
    assert suits_the_ear("• a\n" * 4)
    assert not any(map(suits_the_ear, ["• a\n" * 5, "Veja https://a.test", "palavra " * 100]))
