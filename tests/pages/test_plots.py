from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

from scan4mc.core.motifs import Motif
from scan4mc.reports.plots import (
    add_panels,
    draw_chart,
    draw_logo,
    information_heights,
    log_scale,
    new_figure,
    text,
)
from scan4mc.reports.plots.logo import draw_motif_logo


def labelled_plot(label):
    def draw(figure):
        (axes,) = add_panels(figure, 1, 1.5)
        axes.set_title(label)
        axes.plot([0.01, 1])
        log_scale(axes.yaxis)

    return draw_chart("plot", label, draw)


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("label", ['"><script>alert(1)</script>', r"$\nonsense{$", "染色体"])
def test_text_stays_text(label):
    chart = labelled_plot(label)
    assert {label, "0.01"} <= set(texts(chart.svg))
    layouts = ElementTree.fromstring(f"<div>{chart.elements}</div>")
    assert [svg.get("aria-label") for svg in layouts] == [label, label]
    ids = [element.get("id") for element in layouts.findall(".//*[@id]")]
    assert len(ids) == len(set(ids))


def test_threads_and_the_users_settings_change_nothing():
    labels = [f"${number}$" for number in range(2)]
    expected = [labelled_plot(label) for label in labels]
    with matplotlib.rc_context({"text.usetex": True}), ThreadPoolExecutor(2) as pool:
        assert list(pool.map(labelled_plot, labels)) == expected
        assert matplotlib.rcParams["text.usetex"]


def test_information_heights():
    many = 10**9
    heights = information_heights([[many, 0, 0, 0], [0, many, many, 0], [many] * 4, [1, 0, 0, 0], [0] * 4])
    expected = [[2, 0, 0, 0], [0, 0.5, 0.5, 0], [0] * 4, [0] * 4, [0] * 4]
    np.testing.assert_allclose(heights, expected, atol=1e-6)


def test_letters_stack_outwards_from_the_axis_with_the_largest_last():
    with new_figure(2) as figure:
        axes = figure.add_subplot()
        draw_logo(axes, [[3, -1, 1, -2], [0, 50, 0, 0], [0, 0, 0, 0]])
        boxes = [path.get_extents() for path in axes.collections[0].get_paths()]
    places = sorted(np.round([(box.intervalx.mean(), box.y0, box.y1) for box in boxes], 6).tolist())
    assert places == [[-1, -3, -1], [-1, -1, 0], [-1, 0, 1], [-1, 1, 4], [0, 0, 4]]


def test_a_motifs_logo_has_two_bits_for_a_base_one_for_a_pair_and_none_for_n():
    with new_figure(1) as figure:
        axes = figure.add_subplot()
        draw_motif_logo(axes, Motif("CNW", 1))
        boxes = [path.get_extents() for path in axes.collections[0].get_paths()]
    places = sorted(np.round([(box.intervalx.mean(), box.y0, box.y1) for box in boxes], 6).tolist())
    assert places == [[1, 0, 2], [3, 0, 0.5], [3, 0.5, 1]]


def test_rounding_and_shortening_keep_what_matters():
    assert [text.percent(share, 0) for share in (0, 0.001, 0.5, 0.999, 1)] == [
        "0%",
        "<1%",
        "50%",
        ">99%",
        "100%",
    ]
    assert [text.pvalue(value) for value in (1e-9, 0.01)] == ["1.0e-09", "0.0100"]
    assert text.shortened("strain_7_of_many_contig_12", 15) == "strain_…ntig_12"
    assert text.with_code("<b> `a <i>`") == "&lt;b&gt; <code>a &lt;i&gt;</code>"
