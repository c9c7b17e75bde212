from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

from scan4mc.reports.plots import draw_logo, information_heights, log_scale, new_figure, to_svg


def labelled_plot(label):
    with new_figure(1.5, 4) as figure:
        axes = figure.add_subplot(title=label)
        axes.plot([0.01, 1])
        log_scale(axes.yaxis)
        return to_svg(figure, label)


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("label", ['"><script>alert(1)</script>', r"$\nonsense{$", "染色体"])
def test_text_stays_text(label):
    svg = labelled_plot(label)
    assert {label, "0.01"} <= set(texts(svg))
    assert ElementTree.fromstring(svg).get("aria-label") == label


def test_threads_and_the_users_settings_change_nothing():
    labels = [f"${number}$" for number in range(4)]
    expected = [labelled_plot(label) for label in labels]
    with matplotlib.rc_context({"text.usetex": True}), ThreadPoolExecutor(4) as pool:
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
