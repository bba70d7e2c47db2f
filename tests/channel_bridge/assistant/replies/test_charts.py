import random
import subprocess
import sys
from datetime import date, timedelta

import pytest
from PIL import ImageColor

from channel_bridge.assistant.replies.charts import canvas, drawing
from channel_bridge.assistant.replies.charts.axes import abbreviate, ticks_for
from channel_bridge.assistant.replies.charts.chart import Bars, Chart, Series, Step, Timeline
from channel_bridge.assistant.replies.charts.datasets import chart_of_dataset
from channel_bridge.assistant.replies.charts.lists import chart_of_list
from channel_bridge.assistant.replies.forms import present
from channel_bridge.assistant.replies.tables import table_of
from channel_bridge.language import phrases
from tests.support.files import IDENTITY, NOW, listing, open_picture


def of_dataset(rows, by, *, aggregate="sum", arguments=None, **wire):
    measures = [{"name": "valor", "title": "Valor", "aggregate": aggregate, "unit": "BRL"}]
    fetched = listing(
        rows,
        hints={"dataset": {"measures": measures}},
        arguments={"by": by, **(arguments or {})},
        **{"metricas": {"valor": 380}, "units": {"valor": "BRL"}, "groups": len(rows), **wire},
    )
    return chart_of_dataset(fetched.tool.hints.dataset, fetched)


def of_list(rows, asked="", **wire):
    return chart_of_list(table_of(listing(rows, **wire), IDENTITY, NOW), is_cut=False, asked=asked)


def draw(plot, **fields):
    chart = Chart(
        **{"title": "T", "subtitle": "", "unit": "BRL", **fields}, plot=plot, decimals=None
    )
    return open_picture(drawing.draw_chart(chart))


def pixels_of(picture, colour):
    counts = {rgb: count for count, rgb in picture.getcolors(2**24)}
    return counts.get(ImageColor.getrgb(colour), 0)


def test_ranking_has_the_total_each_share_and_the_rest():
    rows = [{"cliente": "B", "valor": 180, "valorShare": 47.37}, {"cliente": None, "valor": 100}]
    chart = of_dataset(
        rows, ["cliente"], groups=5, others={"valor": 100}, reading="Valor por cliente, em março"
    )
    assert (chart.title, chart.subtitle, chart.total) == (
        "Valor por cliente",
        "Em março",
        "R$ 380,00",
    )
    assert (chart.plot.names, chart.plot.remarks) == (["B", "não informado"], ["47,4%", ""])
    assert chart.notes == ["Outros 3, fora do gráfico: R$ 100,00"]


def test_series_keeps_its_gaps_its_unfinished_step_and_both_periods():
    rows = [
        {"mes": "2026-02", "valor": None, "valorPrevious": 5},
        {"mes": "2026-03", "valor": 7, "valorPrevious": None, "partial": True},
    ]
    earlier = {"period": {"from": "2025-02-01", "to": "2025-03-31"}, "metricas": {"valor": 5}}
    chart = of_dataset(rows, ["mes"], previous=earlier, changes={"valor": {"percent": -2.54}})
    assert chart.plot.steps == [
        Step("fev/2026", "fev", "2026"),
        Step("mar/2026", "mar", "2026", is_partial=True),
    ]
    assert [each.values for each in chart.plot.series] == [[None, 7], [5, None]]
    assert chart.plot.series[1].name == "01/02 a 31/03/2025"
    assert chart.about_total == "-2,5% · antes R$ 5,00"


@pytest.mark.parametrize(
    "arguments",
    [{"orderBy": "valor"}, {"filters": [{"field": "valor", "op": "gt", "values": [1]}]}],
)
def test_days_that_were_picked_out_are_no_series(arguments):
    rows = [{"dia": "2026-03-10", "valor": 9}, {"dia": "2026-03-02", "valor": 3}]
    assert of_dataset(rows, ["dia"], arguments=arguments).plot.names == ["ter 10/03", "seg 02/03"]


@pytest.mark.parametrize(("aggregate", "absent"), [("sum", 0), ("ratio", None)])
def test_a_step_without_facts_is_zero_only_for_what_adds_up(aggregate, absent):
    rows = [
        {"mes": "2025-12", "filial": "SP01", "valor": 1},
        {"mes": "2026-02", "filial": "RJ02", "valor": 2},
    ]
    chart = of_dataset(rows, ["mes", "filial"], aggregate=aggregate)
    assert chart.plot.series == [
        Series("RJ02", [absent, absent, 2]),
        Series("SP01", [1, absent, absent]),
    ]


def test_a_list_is_drawn_by_its_names_and_never_by_a_code():
    rows = [
        {"orderId": 900, "customer": "A", "items": 3, "amount": 10},
        {"orderId": 901, "customer": "B", "items": 1, "amount": 20},
    ]
    wire = {"labels": {"items": "Itens", "customer": "Cliente"}, "units": {"amount": "BRL"}}
    assert of_list(rows, **wire).plot == Bars(["B", "A"], [Series("amount", [20, 10])])
    assert of_list(rows, "gráfico dos itens", **wire).title == "Itens por cliente"
    assert of_list([{"orderId": 900, "customer": "A"}] * 2) is None


def test_a_day_that_a_list_leaves_out_is_unknown():
    chart = of_list([{"day": "2026-03-04", "n": 2}, {"day": "2026-03-02", "n": 1}])
    assert chart.plot.series[0].values == [1, None, 2]


def test_only_totals_of_one_unit_share_a_chart():
    units = {"a": "count", "b": "BRL", "c": "count"}
    assert of_list([], metricas={"a": 1, "b": 2, "c": 3}, units=units).plot.names == ["a", "c"]
    assert of_list([], metricas={"a": 1, "b": 2}, units=units) is None


def test_a_bar_is_in_proportion_to_its_figure_and_a_negative_one_has_another_colour():
    picture = draw(Bars(["a", "b"], [Series("", [300, -100])]))
    ratio = pixels_of(picture, canvas.BLUE) / pixels_of(picture, canvas.ORANGE)
    assert ratio == pytest.approx(3, rel=0.03)


def test_an_unfinished_column_is_not_solid():
    def blue(is_partial):
        step = Step("a", "a", is_partial=is_partial)
        return pixels_of(draw(Timeline([step], [Series("", [5])])), canvas.BLUE)

    assert blue(True) < blue(False) / 2


def test_long_names_are_still_told_apart_and_accents_have_their_letters():
    style = canvas.Style(35)
    names = [style.fit(f"{'Construção ' * 9}Filial {n}", 500) for n in (2, 3)]
    assert [name[-8:] for name in names] == ["Filial 2", "Filial 3"]
    assert max(map(style.width, names)) <= 500
    shapes = {bytes(style.font.getmask(letter)) for letter in "ãçéõÂº·…\ue123"}
    assert len(shapes) == 9


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [(48_210.5, "BRL", "48,2 mil"), (999_600, None, "1 mi"), (-2.5, "%", "-2,5%"), (0, "%", "0")],
)
def test_short_figures_are_brazilian(value, unit, text):
    assert abbreviate(value, unit) == text


@pytest.mark.parametrize("seed", range(12))
def test_any_figures_are_drawn_inside_the_picture(seed):
    rng = random.Random(seed)
    size = 10.0 ** rng.randint(-3, 13)
    count = rng.choice([1, 2, 15, 31, 120, 400])
    text = "W" * rng.randint(0, 90) + " ação\n🍇" * rng.randint(0, 40)

    def values(length):
        return [rng.choice([None, 0, size, rng.uniform(-size, size)]) for _ in range(length)]

    def periods(length):
        return [
            Series(text, values(length), is_earlier=side) for side in (False, True)[: 1 + seed % 2]
        ]

    days = [date(2026, 1, 1) + timedelta(n) for n in range(count)]
    steps = [Step(text, f"{day:%d/%m}", is_partial=day == days[-1]) for day in days]
    timeline = Timeline(steps, periods(count), is_level=rng.random() < 0.5)
    known = [value for value in timeline.series[0].values if value is not None]
    ticks = ticks_for(known)
    assert ticks[0] <= min([0, *known]) <= max([0, *known]) <= ticks[-1]
    for plot in (timeline, Bars([text] * 15, periods(15))):
        picture = draw(plot, title=text, subtitle=text, total=text, notes=[text], footer=text)
        width, height = picture.size
        assert (picture.mode, width) == ("RGB", 1080)
        for edge in (
            (0, 0, 8, height),
            (width - 8, 0, width, height),
            (0, height - 8, width, height),
        ):
            assert [rgb for _, rgb in picture.crop(edge).getcolors(2**24)] == [(255, 255, 255)]


async def test_the_text_goes_if_drawing_fails(monkeypatch, tmp_path):
    monkeypatch.setattr(canvas, "_FONTS", tmp_path)
    canvas._font.cache_clear()
    fetched = listing([{"name": "A", "n": 1}, {"name": "B", "n": 2}])
    reply = await present("chart", fetched, IDENTITY, now=NOW)
    assert reply.file is None
    assert "B" in reply.text
    assert reply.text.endswith(phrases.NOT_MADE["chart"])


def test_a_worker_loads_neither_library_until_it_makes_a_file():
    code = "import sys, channel_bridge.worker; print({'PIL', 'xlsxwriter'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
