"""Schedules as people type and speak them."""

import pytest

from channel_bridge.language.subscriptions.remainder import telling
from channel_bridge.language.subscriptions.requests import (
    ReportRequest,
    find_request,
    read_schedule_alone,
)
from channel_bridge.language.words import split_words

NAMES = "seg ter qua qui sex sab dom".split()


def summary(request):
    days = request.days
    if days is None:
        said = "?"
    elif days.is_out_of_reach:
        said = "beyond"
    else:
        parts = [NAMES[index] for index in sorted(days.weekdays)]
        parts += [f"dia {days.day_of_month}"] if days.day_of_month else []
        parts += ["util"] if days.working else []
        said = " ".join(parts) or days.unit
    return f"{said} @ {' '.join(request.times.clock)}".strip()


def table(text):
    return [tuple(cell.strip() for cell in line.split("|")) for line in text.strip().splitlines()]


SCHEDULES = table("""
todo dia às 8h | day @ 08:00
todos os dias as 7 | day @ 07:00
td dia 8h | day @ 08:00
tds os dias às 8hs | day @ 08:00
todo santo dia às seis da manhã | day @ 06:00
diariamente às 18:30 | day @ 18:30
às 8h37 todo dia | day @ 08:37
todo dia às 08h05min | day @ 08:05
todo dia às 8.30 | day @ 08:30
todo dia 8 horas | day @ 08:00
todo dia 7 e meia | day @ 07:30
todo dia às sete e vinte e cinco | day @ 07:25
todo dia às oito e quinze da noite | day @ 20:15
todo dia às vinte e duas horas | day @ 22:00
todo dia ao meio-dia | day @ 12:00
todo dia meio dia e meia | day @ 12:30
todo dia à meia-noite | day @ 00:00
todo dia à uma da tarde | day @ 13:00
todo dia às quinze pras oito | day @ 07:45
todo dia às dez para as 6 da tarde | day @ 17:50
todo dia lá pelas 9 | day @ 09:00
todo dia por volta das 9h em ponto | day @ 09:00
todo dia de manhã às 7 | day @ 07:00
todo dia à noite às 8 | day @ 20:00
todo dia no fim da tarde, às 6 | day @ 18:00
toda noite às 10 | day @ 22:00
toda manhã às 6 e 40 | day @ 06:40
todo dia às 8h e às 18h | day @ 08:00 18:00
todo dia às 8, 12 e 18h | day @ 08:00 12:00 18:00
todo dia às 8 da manhã e 6 da tarde | day @ 08:00 18:00
duas vezes por dia, 9h e 15h30 | day @ 09:00 15:30
a cada 4 horas das 8 às 18 | day @ 08:00 12:00 16:00
de 5 em 5 horas no horário comercial nos dias úteis | util @ 08:00 13:00 18:00
todo dia | day @
todo dia de manhã cedo | day @
todo dia às 25h | day @
toda segunda às 9 | seg @ 09:00
toda segunda-feira as 9 | seg @ 09:00
todas as sextas feiras às 17h | sex @ 17:00
toda segunda, quarta e sexta às 8 | seg qua sex @ 08:00
toda terça e toda quinta 10h | ter qui @ 10:00
às segundas e quintas às 7h | seg qui @ 07:00
aos sábados ao meio dia | sab @ 12:00
todo domingo à noite | dom @
sempre na sexta às 18 | sex @ 18:00
toda semana na terça às 9h | ter @ 09:00
toda semana | week @
semanalmente, segunda, 8h | seg @ 08:00
de segunda a sexta às 7 e meia | seg ter qua qui sex @ 07:30
de segunda à sábado 6h | seg ter qua qui sex sab @ 06:00
seg a sex 8h | seg ter qua qui sex @ 08:00
seg-sex às 8 | seg ter qua qui sex @ 08:00
seg/qua/sex 8h | seg qua sex @ 08:00
de 2ª a 6ª às 8h | seg ter qua qui sex @ 08:00
de sexta a segunda às 8h | seg sex sab dom @ 08:00
todo dia, de segunda a sexta, às 8 | seg ter qua qui sex @ 08:00
todo dia às 8 menos domingo | seg ter qua qui sex sab @ 08:00
todos os dias exceto aos sábados e domingos às 8 | seg ter qua qui sex @ 08:00
todo dia 8h, tirando fim de semana e feriado | seg ter qua qui sex util @ 08:00
de segunda a sábado às 8, menos feriados | seg ter qua qui sex sab util @ 08:00
nos fins de semana às 10 | sab dom @ 10:00
todo fim de semana às 10 | sab dom @ 10:00
nos dias úteis às 8 | util @ 08:00
todo dia útil as 8 | util @ 08:00
todo dia às 8, só em dia útil | util @ 08:00
em dias de semana 7h | util @ 07:00
todo dia 5 | dia 5 @
todo dia 5 às 9h | dia 5 @ 09:00
todo dia cinco as nove | dia 5 @ 09:00
todo dia primeiro às 8 | dia 1 @ 08:00
todo dia 1º às 8 | dia 1 @ 08:00
dia 10 de cada mês às 8 | dia 10 @ 08:00
todo mês no dia 20 às 8 | dia 20 @ 08:00
todo mês | month @
no fim do mês às 18h | dia -1 @ 18:00
todo final de mês | dia -1 @
no último dia do mês às 18h | dia -1 @ 18:00
no último dia útil do mês às 17h | dia -1 util @ 17:00
todo quinto dia útil às 9h | dia 5 util @ 09:00
no 5º dia útil de cada mês às 9h | dia 5 util @ 09:00
no começo de cada mês às 8 | dia 1 @ 08:00
às 18h | ? @ 18:00
a cada 15 dias às 8h | beyond @ 08:00
todo dia 5 e 20 às 8h | beyond @ 08:00
toda primeira segunda do mês às 8h | beyond @ 08:00
""")
ORDERS = [
    "{when} me manda o {what}",
    "{when}, por favor, envie o {what}",
    "quero receber {when} o {what}",
    "dá pra receber o {what} {when}?",
    "me manda o {what} {when}",
    "agenda pra mim o {what} {when}, no meu zap",
]


@pytest.mark.parametrize(("when", "expected"), SCHEDULES)
def test_schedule_is_taken_off_in_any_order_and_leaves_the_question(when, expected):
    for order in ORDERS:
        for what in ("faturamento de ontem", "top 5 clientes da semana passada", "pedido 12345"):
            request = find_request(split_words(order.format(when=when, what=what)))
            assert isinstance(request, ReportRequest), (order, what)
            assert summary(request) == expected, (order, what)
            assert telling(request.rest) == telling(split_words(what)), (order, what)


@pytest.mark.parametrize(
    "text",
    [
        "me manda o faturamento de segunda a sexta",
        "me manda o faturamento de todos os dias de março",
        "me manda as 5 maiores vendas",
        "manda as 3 filiais",
        "me manda o faturamento diário",
        "me manda o faturamento de todo o mês",
        "me passa o faturamento do dia 5",
        "me manda o faturamento do último dia útil",
        "me manda o faturamento de ontem de hora em hora",
        "faturamento no fim do mês",
        "quanto a gente vende toda segunda?",
        "me mostra os pedidos atrasados há mais de 2 horas",
        "me manda os pedidos das últimas 24 horas",
        "me manda o que tem a receber",
        "me fala se o estoque está abaixo de 200",
        "quero saber quando o pedido 12345 saiu",
        "me diz quando o pedido 12345 vai sair",
        "me avisa o estoque quando puder",
        "boa tarde, me manda o estoque",
    ],
)
def test_question_about_the_data_is_no_request(text):
    assert find_request(split_words(text)) is None


@pytest.mark.parametrize(
    ("asked", "answer", "expected"),
    table("""
    todo dia | 8 | day @ 08:00
    todo dia | pode ser 7 e meia | day @ 07:30
    todo dia | oito e quinze | day @ 08:15
    toda noite | 8 | day @ 20:00
    todo dia às 25h | às 9 | day @ 09:00
    todo dia às 8h | não, às 9 | day @ 09:00
    todo dia às 8h | só nos dias úteis | util @ 08:00
    todo dia às 8h | melhor na sexta | sex @ 08:00
    toda semana às 8h | na sexta | sex @ 08:00
    toda semana | segunda e quinta às 9 | seg qui @ 09:00
    todo mês às 8h | 5 | dia 5 @ 08:00
    todo mês às 8h | no dia 1 | dia 1 @ 08:00
    todo mês às 8h | Último dia | dia -1 @ 08:00
    todo mês às 8h | Quinto dia útil | dia 5 util @ 08:00
    às 8h | Dias úteis | util @ 08:00
    às 8h | de segunda a sexta | seg ter qua qui sex @ 08:00
    às 8h | 5 | -
    todo dia | pedido 12 | -
    todo dia | obrigado | -
    todo dia às 8h | sim | -
    todo dia às 8h | não | -
    """),
)
def test_later_message_fills_in_or_changes_the_schedule(asked, answer, expected):
    request = find_request(split_words(f"{asked} me manda o estoque"))
    changed = read_schedule_alone(split_words(answer), request.days, request.times)
    assert (summary(changed) if changed else "-") == expected
