import pytest

from channel_bridge.channels.lengths import shorten
from channel_bridge.language.cuts import cut


@pytest.mark.parametrize("shortened", [cut, shorten])
@pytest.mark.parametrize(
    "figure",
    [
        "-R$ 15.300,50",
        "1 240 000",
        "15,3 mil",
        "2 milhões",
        "12,5 %",
        "05/03/2026",
        "https://a.b/c1",
    ],
)
def test_figure_is_kept_whole_or_left_out_wherever_the_cut_falls(shortened, figure):
    text = f"Total: {figure} neste mês"
    for limit in range(7, len(text)):
        shown = shortened(text, limit)
        assert len(shown) <= limit
        assert shown == "Total:…" or shown.startswith(f"Total: {figure}")
        assert shown.endswith("…")
