from datetime import date

import pytest

from channel_bridge.language.periods import read_period
from channel_bridge.language.words import split_words

WEDNESDAY = date(2026, 4, 15)


def read(text, today=WEDNESDAY):
    return read_period(split_words(f"faturamento {text}"), today)


def cases(table):
    return [tuple(cell.strip() for cell in line.split("|")) for line in table.strip().splitlines()]


@pytest.mark.parametrize(
    ("text", "expected"),
    cases("""
    hoje                                    | 15/04/26
    do dia                                  | 15/04/26
    no dia de ontem                         | 14/04/26
    de ontem                                | 14/04/26
    anteontem                               | 13/04/26
    antes de ontem                          | 13/04/26
    segunda                                 | 13/04/26
    na quarta-feira                         | 15/04/26
    quinta feira                            | 09/04/26
    sábado                                  | 11/04/26
    sexta passada                           | 10/04/26
    quarta passada                          | 08/04/26
    última terça                            | 14/04/26
    terça da semana passada                 | 07/04/26
    dia 5                                   | 05/04/26
    do dia vinte e dois                     | 22/03/26
    dia 31                                  | 31/03/26
    dia primeiro                            | 01/04/26
    dia 5 do mês passado                    | 05/03/26
    05/03                                   | 05/03/26
    5/3/26                                  | 05/03/26
    05.03.2025                              | 05/03/25
    16/04                                   | 16/04/25
    29/02                                   | 29/02/24
    2026-03-05                              | 05/03/26
    12 de janeiro                           | 12/01/26
    doze de dezembro                        | 12/12/25
    1º de maio                              | 01/05/25
    5 de dez                                | 05/12/25
    cinco do três                           | 05/03/26
    três de março de dois mil e vinte e cinco | 03/03/25
    há três dias                            | 12/04/26
    2 semanas atrás                         | 01/04/26
    bom dia, ontem                          | 14/04/26
    em março                                | 01/03/26 31/03/26
    do mês de fevereiro                     | 01/02/26 28/02/26
    abril                                   | 01/04/26 15/04/26
    MAIO                                    | 01/05/25 31/05/25
    março do ano passado                    | 01/03/25 31/03/25
    02/2024                                 | 01/02/24 29/02/24
    esta semana                             | 13/04/26 15/04/26
    da semana passada                       | 06/04/26 12/04/26
    semana retrasada                        | 30/03/26 05/04/26
    no fim de semana                        | 11/04/26 12/04/26
    nesse mês                               | 01/04/26 15/04/26
    do mês                                  | 01/04/26 15/04/26
    mês passado                             | 01/03/26 31/03/26
    no último mês                           | 01/03/26 31/03/26
    deste trimestre                         | 01/04/26 15/04/26
    trimestre passado                       | 01/01/26 31/03/26
    terceiro trimestre                      | 01/07/25 30/09/25
    1º semestre de 2025                     | 01/01/25 30/06/25
    este ano                                | 01/01/26 15/04/26
    ano passado                             | 01/01/25 31/12/25
    em 2025                                 | 01/01/25 31/12/25
    últimos 7 dias                          | 09/04/26 15/04/26
    dos últimos trinta dias                 | 17/03/26 15/04/26
    últimas duas semanas                    | 02/04/26 15/04/26
    últimos 3 meses                         | 16/01/26 15/04/26
    de 4 a 22 de março                      | 04/03/26 22/03/26
    de quatro a vinte e dois de março       | 04/03/26 22/03/26
    do dia 1 ao dia 10                      | 01/04/26 10/04/26
    de primeiro a dez de março de 2025      | 01/03/25 10/03/25
    entre 1/12 e 15/12                      | 01/12/25 15/12/25
    entre os dias dez e quinze de março     | 10/03/26 15/03/26
    de 20/12 a 5/1                          | 20/12/25 05/01/26
    de 20/12 a 5/1/2025                     | 20/12/24 05/01/25
    de 10 a 30 de abril                     | 10/04/26 15/04/26
    de 2026-03-01 até 2026-03-07            | 01/03/26 07/03/26
    de janeiro a março                      | 01/01/26 31/03/26
    de segunda a sexta                      | 13/04/26 15/04/26
    de segunda a sexta da semana passada    | 06/04/26 10/04/26
    de 20 de março até ontem                | 20/03/26 14/04/26
    desde o dia 10                          | 10/04/26 15/04/26
    quarta pasada                           | 08/04/26
    do mês pasado                           | 01/03/26 31/03/26
    da semana que passou                    | 06/04/26 12/04/26
    dia 12 de janero                        | 12/01/26
    dia 10 nov                              | 10/11/25
    ante ontem                              | 13/04/26
    março passado                           | 01/03/26 31/03/26
    do dia 10 em diante                     | 10/04/26 15/04/26
    de 1/4 até agora                        | 01/04/26 15/04/26
    ontem e hoje                            | 14/04/26 15/04/26
    """),
)
def test_period(text, expected):
    days = expected.split()
    assert [f"{day:%d/%m/%y}" for day in read(text).period] == [days[0], days[-1]]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "31/02",
            "30 de fevereiro",
            "29/02/2026",
            "dia 32",
            "dia 0",
            "12/13",
            "2026-13-01",
            "0/0",
        ),
        *("5/3/27", "amanhã", "semana que vem", "próxima sexta", "últimos 0 dias", "últimos dias"),
        *("de 22 a 4 de março", "entre 15/03 e 01/03", "dia 3 e dia 20", "ontem, hoje e sexta"),
        *(
            "no carnaval",
            "segunda quinzena de março",
            "começo de março",
            "até ontem",
            "3º semestre",
        ),
        *(
            "antes de março",
            "de 28 a 3 de abril",
            "véspera do dia 10",
            "últimos 9999 anos",
            "semana do dia 5",
            "5/3/0026",
        ),
    ],
)
def test_impossible_or_unread_date_is_never_a_guess(text):
    assert (read(text).period, read(text).unclear) == (None, True)


@pytest.mark.parametrize("text", ["", "bom dia", "do Rio de Janeiro", "10432"])
def test_no_date_is_no_period(text):
    assert (read(text).period, read(text).unclear) == (None, False)
