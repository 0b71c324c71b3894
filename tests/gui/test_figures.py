"""Figures from the command line and from a plot's menu."""

import re
import threading
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2 as pdfium
import pytest
from PySide6.QtGui import QGuiApplication, QImage

from core.charts.chart import Axis, Bars, Chart, Dots, Key, Line, band, categories
from core.charts.compare import Plot
from core.charts.figure import FigureError, read_figure
from core.charts.framing import framed
from core.charts.line_ends import named_lines
from core.experiment.files import Source, save
from core.output.svg import draw, to_svg
from core.output.svg_plot import PlotArea
from core.output.svg_shapes import Box
from gui.plots import export
from gui.plots.figure_dialog import FigureDialog
from tests.helpers import document

COLUMN = {"size": "8.5x6cm", "font_size": "8"}
RED = Line([1, 10, 100], [0, 5, 10], "#FF0000")
DIAGONAL = Chart("T", Axis("x", 1, 100, log=True), Axis("y", 0, 10), [RED])


def drawing(chart, **options):
    figure = read_figure(COLUMN | options)
    return draw(framed(chart, figure), figure)


def red_points(svg):
    [line] = [each for each in ElementTree.fromstring(svg) if each.get("stroke") == "#FF0000"]
    return np.reshape([float(n) for n in re.findall(r"[\d.]+", line.get("d"))], (-1, 2))


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg) if each.tag.endswith("text")]


def test_svg_marks_sit_on_their_ticks():
    root, points = ElementTree.fromstring(to_svg(DIAGONAL)), red_points(to_svg(DIAGONAL))
    across = {
        each.text: float(each.get("x")) for each in root if each.get("text-anchor") == "middle"
    }
    up = {each.text: float(each.get("y")) - 4 for each in root if each.get("text-anchor") == "end"}
    assert points[:, 0] == pytest.approx([across[tick] for tick in ("1", "10", "100")], abs=0.1)
    assert points[[0, 2], 1] == pytest.approx([up["0"], up["10"]], abs=0.1)


@pytest.mark.parametrize("suffix", ["png", "pdf"])
def test_png_and_pdf_have_the_svgs_geometry(qapp, tmp_path, suffix):
    export.save_figure(DIAGONAL, read_figure(COLUMN), path := tmp_path / f"plot.{suffix}")
    if suffix == "pdf":
        bitmap = pdfium.PdfDocument(path)[0].render(scale=300 / 72, rev_byteorder=True)
        pixels = bitmap.to_numpy().astype(int)
    else:
        image = QImage(str(path)).convertToFormat(QImage.Format.Format_RGBA8888)
        assert (image.width(), image.height(), image.dotsPerMeterX()) == (1004, 709, 11811)
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(709, 1004, 4).astype(int)
    ys, xs = np.nonzero(pixels[..., 0] - pixels[..., 1] > 150)
    units = np.array([xs.min(), ys.max(), xs.max(), ys.min()]) * 72 / 300 * 12 / 8
    assert units == pytest.approx(red_points(drawing(DIAGONAL).svg)[[0, -1]].ravel(), abs=1.5)


@pytest.mark.parametrize(
    ("size", "points", "font"),
    [("8.5x6cm", (240.945, 170.079), 8), ("3.3 x 1.38in", (237.6, 99.36), 6.5)],
)
def test_a_pdf_is_vector_with_its_page_and_text_as_asked(qapp, cli, tmp_path, size, points, font):
    out = tmp_path / "a.pdf"
    cli("figure", "five-slots", out, "--size", size, "--font-size", font, "--title", "A <b>")
    page = pdfium.PdfDocument(out)[0]
    assert page.get_size() == pytest.approx(points, abs=0.001)
    assert "A <b>" in " ".join(page.get_textpage().get_text_range().split())
    objects = list(page.get_objects())
    assert pdfium.raw.FPDF_PAGEOBJ_IMAGE not in {each.type for each in objects}
    words = [each for each in objects if each.type == pdfium.raw.FPDF_PAGEOBJ_TEXT]
    sizes = [each.get_font_size() * np.hypot(*each.get_matrix().get()[:2]) for each in words]
    assert sizes == pytest.approx([font] * len(words), abs=0.01)
    left, bottom, right, top = np.array([each.get_bounds() for each in words]).T
    assert min(*left, *bottom, *(points[0] - right), *(points[1] - top)) >= 0


def test_ranges_cut_the_marks_where_they_cross():
    xs = np.array([0.0, 10.0])
    marks = [
        Line(xs, xs, "text"),
        band(xs, xs - 1, xs + 1, "text"),
        Dots([3, 5, 9], [9, 5, 5], "text"),
        Bars(np.array([[3.0, 4, 0, 9], [5, 6, 0, 1]]), ["text", "muted"]),
    ]
    chart = Chart("", Axis("", 0, 10), Axis("", -1, 11), marks)
    line, area, dots, bars = framed(chart, read_figure({"x_range": "2:8", "y_range": "4:6"})).marks
    assert line.x[np.isfinite(line.x)].tolist() == pytest.approx([4, 6])
    corners = set(zip(area.x.round(9), area.y.round(9), strict=True))
    assert corners == {(5, 4), (7, 6), (5, 6), (3, 4)}
    assert (dots.x.tolist(), bars.boxes.tolist()) == ([5], [[3, 4, 4, 6]])


def test_a_log_axis_starts_below_the_least_positive_value():
    chart = framed(DIAGONAL, read_figure({"log_y": True}))
    assert (chart.y.low, chart.y.high, np.nanmin(chart.marks[0].y)) == (1, 10, 1)


def lines(*names):
    keys = [Key(name, ("policy", index)) for index, name in enumerate(names)]
    marks = [Line([0, 1], [0, i / 99], key.ink, name=key.name) for i, key in enumerate(keys)]
    return Chart("", Axis("x", 0, 1), Axis("y", 0, 1), marks, keys)


@pytest.mark.parametrize(
    ("legend", "times"), [("auto", 1), ("inside", 1), ("below", 1), ("none", 0)]
)
def test_each_line_is_named_once(legend, times):
    for name in ("a & b", "a name too long for the end of a line"):
        assert texts(drawing(lines(name, "c"), legend=legend).svg).count(name) == times


def test_lines_that_end_apart_are_named_in_a_legend():
    chart = lines("a", "b")
    assert drawing(chart).svg.count('stroke-width="1.7"') == 2
    assert (
        drawing(chart, y_range="0:0.005").svg.count('stroke-width="1.7"') == 4
    )  # Two lines, two swatches.


def test_live_on_a_log_axis_keeps_its_first_rounds(user):
    user.do("end")
    chart = framed(user.window.live.regret.chart, read_figure({"log_x": True}))
    rounds = np.asarray(named_lines(chart)[0].x)
    assert {1, 2, 3, 1000} <= set(rounds.tolist())


def test_dashes_differ_and_respect_a_policys_own():
    chart = lines("a", "b", "c")
    chart.keys[0] = Key("a", ("policy", 0), "dashed")
    chart.marks[0] = Line([0, 1], [0, 1], ("policy", 0), "dashed", "a")
    chart = framed(chart, read_figure({"dashes": True}))
    assert [line.stroke for line in chart.marks] == ["dashed", "solid", "dotted"]
    assert [key.look for key in chart.keys] == ["dashed", "solid", "dotted"]


@pytest.mark.parametrize(
    ("chart", "options", "key"),
    [
        (DIAGONAL, {"size": "8x6"}, "size"),
        (DIAGONAL, {"size": "121x6cm"}, "size"),
        (DIAGONAL, {"font_size": "nan"}, "font_size"),
        (DIAGONAL, {"font_size": "60"}, "size"),
        (DIAGONAL, {"title": "x" * 201}, "title"),
        (DIAGONAL, {"x_range": "0:10"}, "x_range"),
        (DIAGONAL, {"x_range": "200:300"}, "x_range"),
        (DIAGONAL, {"y_range": "20:"}, "y_range"),
        (DIAGONAL, {"band": "sd"}, "band"),
        (DIAGONAL, {"legend": "left"}, "legend"),
        (lines(*map(str, range(40))), {"legend": "inside"}, "legend"),
        (Chart("", categories("", "ab"), DIAGONAL.y, []), {"log_x": True}, "log_x"),
    ],
)
def test_a_bad_option_is_named(chart, options, key):
    with pytest.raises(FigureError) as raised:
        drawing(chart, **options)
    assert raised.value.key == key


@pytest.mark.parametrize(
    ("name", "options", "complaint"),
    [
        ("a.jpg", [], "must end in .pdf, .svg or .png"),
        ("a.png", ["--size", "100x100cm"], "--dpi: that makes 11,811 × 11,811"),
        ("a.pdf", ["--plot", "pulls"], "best-arm-pulls"),
        ("a.pdf", ["--plot", "zzz"], "final-regret, mean-pulls-per-arm.\n"),
        ("a.pdf", ["--plot", "stopping"], 'has no plot "Stopping times"'),
        ("a.pdf", ["--y-range", "9:1"], "--y-range: must rise"),
    ],
)
def test_a_refusal_leaves_the_older_file(qapp, cli, tmp_path, name, options, complaint):
    (tmp_path / name).write_bytes(older := b"\x89PNG, from an earlier run")
    assert complaint in cli("figure", "five-slots", tmp_path / name, *options, fails=True)
    assert (tmp_path / name).read_bytes() == older


def test_the_command_chooses_the_plot_and_its_band(qapp, cli, tmp_path):
    out = tmp_path / "a.svg"
    cli("figure", "five-slots", out, "--plot", "final")
    assert "middle half" in texts(out.read_text("utf-8"))
    cli("figure", "five-slots", out, "--log-time", "--band", "quartiles", "--no-guides")
    words = texts(out.read_text("utf-8"))
    assert {"Median regret", "middle 50% of runs", "1", "10", "100"} <= set(words)
    assert not any("Lai" in each for each in words)


@pytest.mark.parametrize(
    ("vary", "caption"),
    [
        (["ucb1.c=1,2", "rounds=5,9"], "Colour: Extra regret per round of ucb1 over thompson"),
        (["ucb1.c=1,2"], "Each policy's regret minus that of thompson"),
    ],
)
def test_a_sweeps_figure_says_what_it_measures(qapp, cli, tmp_path, vary, caption):
    sweep = {"vary": vary, "baseline": "thompson"}
    made = document(policies=["ucb1", "thompson"], rounds=9, runs=3, sweep=sweep)
    file = save(Source(made), tmp_path / "mine.toml").path
    cli("figure", file, out := tmp_path / "a.svg", "--plot", "sweep")
    assert caption in texts(out.read_text("utf-8"))


def test_a_diamond_in_a_corner_stays_clear_of_the_axes():
    corners = Dots([1, 100], [0, 10], "#FF0000", "diamond", 20)
    plot = PlotArea(replace(DIAGONAL, marks=[corners]), Box(0, 200, 0, 100))
    assert plot.xs(corners.x).tolist() == [11, 189]
    assert plot.ys(corners.y).tolist() == [89, 11]


def test_the_lines_at_changes_are_in_the_legend(qapp, cli, tmp_path):
    cli("figure", "changing-arms", tmp_path / "a.svg", "--runs", 2, quiet=False)
    assert ">arms change<" in (tmp_path / "a.svg").read_text("utf-8")


def test_the_dialog_says_when_a_figure_is_saved(user, answers, tmp_path):
    user.do("compare")
    user.choose(user.window.compare.cards[Plot.REGRET].menu_button, "Save as")
    dialog = user.window.findChild(FigureDialog)
    user.qtbot.waitUntil(user.find("Save SVG…", dialog).isEnabled)
    answers.append(tmp_path / "regret.svg")
    user.click(user.find("Save SVG…", dialog))
    user.qtbot.waitUntil(lambda: dialog.saved.full_text == "Saved regret.svg")
    assert (tmp_path / "regret.svg").exists()


def test_the_dialog_previews_and_saves_off_the_windows_thread(user, answers, tmp_path, monkeypatch):
    threads, real = set(), export.to_image
    monkeypatch.setattr(
        export, "to_image", lambda *a: threads.add(threading.current_thread()) or real(*a)
    )
    user.do("compare")
    card = user.window.compare.cards[Plot.REGRET]
    user.choose(card.menu_button, "Copy")
    assert QGuiApplication.clipboard().image().width() == 2250
    user.choose(card.menu_button, "Save as")
    dialog = user.window.findChild(FigureDialog)
    user.type(user.find("Size", dialog), "8x")
    assert dialog.problem.text().startswith("Size: must be like")
    assert not user.find("Save PNG…", dialog).isEnabled()
    user.type(user.find("Size", dialog), "4x4in")
    user.qtbot.waitUntil(lambda: not dialog.preview.outdated)
    assert dialog.preview.image.width() == dialog.preview.image.height()
    user.type(user.find("Y label", dialog), "Loss")
    user.select(user.find("Band", dialog), "sd")
    answers += [tmp_path / "a.svg", tmp_path / "a.png"]
    user.click(user.find("Save SVG…", dialog))
    user.click(user.find("Save PNG…", dialog))
    assert {"Regret", "Loss", "± 1 sd of the runs"} <= set(texts((tmp_path / "a.svg").read_bytes()))
    assert QImage(str(tmp_path / "a.png")).width() == 1200
    assert threading.main_thread() not in threads
    dialog.close()
    user.settle()
    user.choose(card.menu_button, "Save as")
    assert user.find("Size", user.window.findChild(FigureDialog)).text() == "4x4in"


@pytest.mark.parametrize("shown", [DIAGONAL.x, Axis("x", 2, 20, log=True)], ids=["whole", "zoomed"])
def test_a_figure_cannot_be_saved_until_it_is_all_there(user, shown):
    def detail(part):
        return replace(DIAGONAL, x=part, detail=detail, complete=replayed.is_set())

    replayed = threading.Event()
    dialog = FigureDialog(user.window, detail(DIAGONAL.x), shown)
    dialog.show()
    user.qtbot.waitUntil(lambda: not dialog.preview.image.isNull())
    assert not any(output.isEnabled() for output in dialog.outputs)
    replayed.set()
    user.qtbot.waitUntil(lambda: all(output.isEnabled() for output in dialog.outputs))
