import random
from datetime import date, datetime

import pytest

from channel_bridge.language.periods.finding import Fault, find_groupings, find_periods, read_period
from channel_bridge.language.words import split_words
from shared.calendar_units import Span, Unit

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
    hj                                      | 15/04/26
    de onte                                 | 14/04/26
    sem passada                             | 06/04/26 12/04/26
    dessa sem                               | 13/04/26 15/04/26
    mes pass                                | 01/03/26 31/03/26
    no fds                                  | 11/04/26 12/04/26
    ult 30d                                 | 17/03/26 15/04/26
    dos 3 últimos meses                     | 16/01/26 15/04/26
    na 6ª feira                             | 10/04/26
    de seg a qua                            | 13/04/26 15/04/26
    sex passada                             | 10/04/26
    nov/25                                  | 01/11/25 30/11/25
    fev-2024                                | 01/02/24 29/02/24
    dez/24                                  | 01/12/24 31/12/24
    dez 2024                                | 01/12/24 31/12/24
    em dez                                  | 01/12/25 31/12/25
    de out a dez                            | 01/10/25 31/12/25
    de jan                                  | 01/01/26 31/01/26
    novembro de 24                          | 01/11/24 30/11/24
    novembro 24                             | 01/11/24 30/11/24
    neste mês de abril                      | 01/04/26 15/04/26
    do mês 2                                | 01/02/26 28/02/26
    5/nov/24                                | 05/11/24
    2024                                    | 01/01/24 31/12/24
    do ano 2024 inteiro                     | 01/01/24 31/12/24
    primeira quinzena                       | 01/04/26 15/04/26
    segunda quinzena                        | 16/03/26 31/03/26
    2ª quinzena de fev                      | 16/02/26 28/02/26
    1a quinzena do mês passado              | 01/03/26 15/03/26
    última quinzena de novembro de 2024     | 16/11/24 30/11/24
    quinzena passada                        | 16/03/26 31/03/26
    nessa quinzena                          | 01/04/26 15/04/26
    primeira metade de março                | 01/03/26 15/03/26
    segunda metade do ano passado           | 01/07/25 31/12/25
    3º tri                                  | 01/07/25 30/09/25
    3° trim de 2024                         | 01/07/24 30/09/24
    3T24                                    | 01/07/24 30/09/24
    3º tri/24                               | 01/07/24 30/09/24
    Q1                                      | 01/01/26 31/03/26
    T4 2024                                 | 01/10/24 31/12/24
    último trimestre                        | 01/01/26 31/03/26
    último trimestre de 2024                | 01/10/24 31/12/24
    1º sem 2025                             | 01/01/25 30/06/25
    2S25                                    | 01/07/25 31/12/25
    segundo semestre do ano passado         | 01/07/25 31/12/25
    1º bimestre                             | 01/01/26 28/02/26
    segunda semana de março                 | 08/03/26 14/03/26
    última semana de fevereiro              | 22/02/26 28/02/26
    semana do dia 5                         | 30/03/26 05/04/26
    semana de 6 a 10                        | 06/04/26 10/04/26
    último dia do mês passado               | 31/03/26
    primeiros 10 dias de março              | 01/03/26 10/03/26
    desde o começo do ano                   | 01/01/26 15/04/26
    do início de março até o dia 20 de março | 01/03/26 20/03/26
    de janeiro de 2025 a março              | 01/01/25 31/03/25
    na véspera de natal                     | 24/12/25
    terça-feira dia 14                      | 14/04/26
    terça, 7                                | 07/04/26
    sexta 20/03                             | 20/03/26
    dia 10, sexta                           | 10/04/26
    ontem, terça                            | 14/04/26
    por dia da semana passada               | 06/04/26 12/04/26
    dia a dia dessa semana                  | 13/04/26 15/04/26
    mês a mês do ano passado                | 01/01/25 31/12/25
    por semana em março                     | 01/03/26 31/03/26
    da semana de cimento                    | 13/04/26 15/04/26
    abril passado                           | 01/04/25 30/04/25
    top 10 de março                         | 01/03/26 31/03/26
    do mês passado até o dia 10             | 01/03/26 10/03/26
    01/03-15/03                             | 01/03/26 15/03/26
    1-15/03                                 | 01/03/26 15/03/26
    mês                                     | 01/04/26 15/04/26
    ano todo                                | 01/01/26 15/04/26
    na semana do natal                      | 22/12/25 28/12/25
    o mês todo                              | 01/04/26 15/04/26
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
            "terceira quinzena de março",
            "começo de março",
            "até ontem",
            "3º semestre",
        ),
        *(
            "antes de março",
            "de 28 a 3 de abril",
            "véspera do dia 10",
            "últimos 9999 anos",
            "5/3/0026",
        ),
    ],
)
def test_impossible_or_unread_date_is_never_a_guess(text):
    assert (read(text).period, read(text).unclear) == (None, True)


@pytest.mark.parametrize(
    "text",
    [
        *("", "bom dia", "do Rio de Janeiro", "10432", "acima de 2 mil", "sem estoque", "de sabão"),
        *("por dia", "dia a dia", "do dia a dia", "mês a mês", "semana a semana", "semanal"),
        *("segunda via", "em dez vezes", "vai ter", "quanta tinta", "top 5"),
    ],
)
def test_no_date_is_no_period(text):
    assert (read(text).period, read(text).unclear) == (None, False)


def days(span):
    return f"{span.first:%d/%m/%y} {span.last:%d/%m/%y}"


def span_of(text):
    first, last = (datetime.strptime(f"{day} +0000", "%d/%m/%y %z").date() for day in text.split())
    return Span(first, last)


def find(text, last=None):
    return find_periods(split_words(text), WEDNESDAY, span_of(last) if last else None)


@pytest.mark.parametrize(
    ("text", "first", "second"),
    cases("""
    de outubro pra novembro                  | 01/10/25 31/10/25 | 01/11/25 30/11/25
    outubro e novembro de 2024               | 01/10/24 31/10/24 | 01/11/24 30/11/24
    março vs março de 2025                   | 01/03/26 31/03/26 | 01/03/25 31/03/25
    essa semana vs a passada                 | 13/04/26 15/04/26 | 06/04/26 12/04/26
    a semana passada com essa                | 06/04/26 12/04/26 | 13/04/26 15/04/26
    esse mês em relação ao anterior          | 01/04/26 15/04/26 | 01/03/26 31/03/26
    fevereiro contra o mês anterior          | 01/02/26 28/02/26 | 01/01/26 31/01/26
    contra o mês anterior, como foi fevereiro | 01/01/26 31/01/26 | 01/02/26 28/02/26
    esse mês e mesmo período do ano passado  | 01/04/26 15/04/26 | 01/04/25 15/04/25
    hoje x mesmo dia da semana passada       | 15/04/26 15/04/26 | 08/04/26 08/04/26
    primeira quinzena de março vs a segunda  | 01/03/26 15/03/26 | 16/03/26 31/03/26
    1º e 2º trimestre de 2024                | 01/01/24 31/03/24 | 01/04/24 30/06/24
    dia 3 e dia 20 de março                  | 03/03/26 03/03/26 | 20/03/26 20/03/26
    de 1 a 10 de março vs de 1 a 10 de abril | 01/03/26 10/03/26 | 01/04/26 10/04/26
    mês atual x passado                      | 01/04/26 15/04/26 | 01/03/26 31/03/26
    2024 x 2025                              | 01/01/24 31/12/24 | 01/01/25 31/12/25
    """),
)
def test_two_periods(text, first, second):
    assert [days(one.period.until(WEDNESDAY)) for one in find(text)] == [first, second]


@pytest.mark.parametrize(
    ("last", "text", "expected"),
    cases("""
    06/04/26 12/04/26 | e na semana anterior?          | 30/03/26 05/04/26
    06/04/26 12/04/26 | e na anterior?                 | 30/03/26 05/04/26
    06/04/26 12/04/26 | e na sexta da semana anterior  | 03/04/26 03/04/26
    02/03/26 08/03/26 | e na semana passada?           | 06/04/26 12/04/26
    01/01/26 31/01/26 | no mês seguinte                | 01/02/26 28/02/26
    01/01/26 31/01/26 | e um mês antes                 | 01/12/25 31/12/25
    01/02/26 28/02/26 | dois meses depois              | 01/04/26 15/04/26
    01/04/26 15/04/26 | e no período anterior          | 01/03/26 31/03/26
    11/03/26 20/03/26 | e no período anterior          | 01/03/26 10/03/26
    01/02/26 31/03/26 | e no período anterior          | 01/12/25 31/01/26
    10/03/26 10/03/26 | e no dia seguinte              | 11/03/26 11/03/26
    10/03/26 10/03/26 | e no dia anterior              | 09/03/26 09/03/26
    01/02/25 28/02/25 | mesmo período do ano passado   | 01/02/24 29/02/24
    01/04/26 15/04/26 | mesmo período do ano passado   | 01/04/25 15/04/25
    01/01/26 10/01/26 | mesmo período do mês passado   | 01/03/26 10/03/26
    01/03/26 31/03/26 | mesmo mês de 2023              | 01/03/23 31/03/23
    13/04/26 15/04/26 | mesmo período da sem passada   | 06/04/26 08/04/26
    01/03/25 31/03/25 | e março do ano anterior        | 01/03/24 31/03/24
    """),
)
def test_period_counted_from_the_last_one(last, text, expected):
    [found] = find(text, last)
    assert days(found.period.until(WEDNESDAY)) == expected


def test_period_has_its_words_its_unit_and_the_days_to_come():
    words = split_words("os 5 maiores desse mês até agora contra o 3T25 por dia")
    month, quarter = find_periods(words, WEDNESDAY)
    assert [word.typed for word in words[month.start : month.end]] == "desse mês até agora".split()
    assert (month.period.unit, days(month.period.whole)) == (Unit.MONTH, "01/04/26 30/04/26")
    assert [word.typed for word in words[quarter.start : quarter.end]] == ["3T25"]
    assert quarter.period.unit is Unit.QUARTER
    assert find_groupings(words) == [(len(words) - 2, len(words), Unit.DAY)]


def test_no_two_periods_share_a_word():
    draw = random.Random(1)
    vocabulary = """
        dia 1 5 31 0 2025 9999 de a e até do da o mês semana ano anterior seguinte passado mesmo
        período sexta dez nov sem tri quinzena primeira última vs desde entre 3T26 nov/26 29/02
        1-5/3 início natal antes meses dias há ½ ٣ próximo essa ontem segunda
        """.split()
    for _ in range(1000):
        words = split_words(" ".join(draw.choices(vocabulary, k=draw.randint(1, 8))))
        found = find_periods(words, WEDNESDAY, draw.choice([None, span_of("03/03/26 09/03/26")]))
        used = [index for one in found for index in range(one.start, one.end)]
        assert used == sorted(set(used) & set(range(len(words)))), words


def test_range_keeps_its_ends_for_a_comparison():
    [found] = find("diferença entre janeiro e março")
    assert [days(end.whole) for end in found.ends] == ["01/01/26 31/01/26", "01/03/26 31/03/26"]


@pytest.mark.parametrize(
    ("text", "fault", "reason"),
    [
        (
            "terça dia 10",
            Fault.WRONG_WEEKDAY,
            "10/04/2026 é sexta-feira; terça-feira é 07/04/2026.",
        ),
        ("semana que vem", Fault.FUTURE, "“semana que vem” ainda não chegou."),
        ("no começo de março", Fault.VAGUE, "Não sei quais dias contar em “começo de março”."),
        ("31/02", Fault.IMPOSSIBLE, "“31/02” não existe no calendário"),
        ("mesmo período do ano passado", Fault.UNANCHORED, "Não sei a partir de qual período"),
    ],
)
def test_refusal_has_its_true_reason(text, fault, reason):
    [found] = find(text)
    assert found.fault is fault
    assert found.reason.startswith(reason)


@pytest.mark.parametrize(
    ("text", "is_guess"),
    [
        *[
            (text, True)
            for text in ("pedido 2025", "entre 5 e 10", "vendedor Marco", "tubo T4", "3/4")
        ],
        *[(text, False) for text in ("ano de 2025", "dia 5 a 10", "março", "nov/25", "hj")],
    ],
)
def test_words_that_may_be_something_else_are_a_guess(text, is_guess):
    [found] = find(text)
    assert found.is_guess is is_guess
