"""Lays a chart out as SVG, in the subset that browsers, editors and Qt all read alike.

The drawing is scaled as a whole to make its text the size that is asked for, so lines, ticks and
gaps keep their proportion to the text.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.charts.chart import Chart, Dots, Key
from core.charts.figure import AUTO, Figure, FigureError, Size
from core.charts.line_ends import LineEnd, line_ends, spread
from core.charts.palette import LIGHT
from core.output import svg_shapes as shapes
from core.output.svg_legend import Legend
from core.output.svg_plot import CENTRED, TICK, PlotArea, x_ticks, y_ticks
from core.output.svg_shapes import EM, LINE, MIDDLE, Box, fitted, width_of, wrapped

WIDTH, PLOT_HEIGHT, MARGIN = 720, 320, 14  # Of a figure with no size.
PAPER_MARGIN = 2  # The page around a figure has margins of its own.
SMALLEST_PLOT = 3 * LINE
NAMES_SHARE = 0.36  # The most of the width that names at the ends of lines may take.
BOLD_WIDTH = 1.14
INSET, NAME_LINE = 8, 13


class Drawing(NamedTuple):
    svg: str
    size: Size


def as_on_screen(chart: Chart) -> Figure:
    return Figure(title=chart.title, caption=chart.caption)


def to_svg(chart: Chart) -> str:
    return draw(chart, as_on_screen(chart)).svg


def draw(chart: Chart, figure: Figure) -> Drawing:
    """The figure's ranges, bands and dashes are not applied here: `framed` does that."""
    return _Page(chart, figure).drawing()


class _Page:
    def __init__(self, chart: Chart, figure: Figure) -> None:
        self.chart, self.figure = chart, figure
        self.scale = figure.font_size / EM  # Points to a unit.
        self.width = figure.size.width / self.scale if figure.size else WIDTH
        self.margin = PAPER_MARGIN if figure.size else MARGIN
        self.room = self.width - 2 * self.margin
        self.title = wrapped(figure.title, self.room / BOLD_WIDTH)
        self.caption = wrapped(figure.caption or chart.measured, self.room)
        self.under_plot = TICK + LINE + (LINE if chart.x.label else 0)

    def drawing(self) -> Drawing:
        plot, ends, legend, legend_height = self._arrange()
        height = plot.box.bottom + self.under_plot + legend_height + self.margin
        is_legend_inside = bool(legend) and not legend_height
        size = self.figure.size or Size(self.width * self.scale, height * self.scale)
        elements = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{size.width:.3f}pt" '
            f'height="{size.height:.3f}pt" viewBox="0 0 {self.width:.4f} {height:.4f}" '
            f'font-family="sans-serif" font-size="{EM}">',
            shapes.rectangle(Box(0, self.width, 0, height), "card"),
            *self._headings(),
            *([] if is_legend_inside else plot.grid()),  # Its lines would strike the words out.
            *plot.marks(),
            *plot.axes(),
            *self._axis_labels(plot.box),
            *_names(plot, ends),
            *legend,
            "</svg>",
        ]
        return Drawing("\n".join(elements), size)

    def _arrange(self) -> tuple[PlotArea, list[LineEnd], list[str], float]:
        """The plot, the names at its lines' ends, the legend, and the height that this takes."""
        chart, place = self.chart, self.figure.legend
        if place == "none":
            return self._plot([], 0), [], [], 0
        ends = self._ends() if place == AUTO else []
        # Where every line has its name at its end, a legend would only say it again.
        keys = [] if len(ends) == len(chart.keys) else chart.keys
        if not (keys or chart.notes):
            return self._plot(ends, 0), ends, [], 0
        if place == "inside" or (place == AUTO and self.figure.size):
            plot = self._plot(ends, 0)
            if inside := self._legend_inside(plot, keys):
                return plot, ends, inside, 0
        legend = Legend(keys, chart.notes, self.room)
        height = legend.height + MIDDLE
        plot = self._plot(ends, height)
        left = min(plot.box.left, self.width - self.margin - legend.width)
        return plot, ends, legend.elements(left, plot.box.bottom + self.under_plot + MIDDLE), height

    def _ends(self) -> list[LineEnd]:
        """The lines' ends, if there is room to name them all."""
        ends = line_ends(self.chart)
        if self.chart.keys and len({end.x for end in ends}) > 1:
            return []  # The name of a line that ends early would lie across the others.
        widest = max((width_of(end.name) for end in ends), default=0)
        # The legend may yet take two lines of the plot's height.
        height = self._plot([], 0).box.height - 2 * LINE
        return (
            ends if widest <= NAMES_SHARE * self.width and len(ends) * NAME_LINE <= height else []
        )

    def _legend_inside(self, plot: PlotArea, keys: Sequence[Key]) -> list[str]:
        """In the emptiest corner. Unless it was asked for there, that must be quite empty."""
        legend = Legend(keys, self.chart.notes, self.room, stacked=True)
        corner = min(legend.corners(plot.box, INSET), key=plot.marks_under, default=None)
        if self.figure.legend == AUTO and (not corner or plot.marks_under(corner)):
            return []
        if not corner:
            raise FigureError("legend", "it is larger than the plot. Put it below, or leave it out")
        backing = shapes.rectangle(corner, "card", 'fill-opacity="0.85"')
        return [backing, *legend.elements(corner.left, corner.top)]

    def _plot(self, ends: Sequence[LineEnd], legend_height: float) -> PlotArea:
        chart, size = self.chart, self.figure.size
        headings = len(self.title) + len(self.caption)
        top = self.margin + LINE / 3 + (headings * LINE + MIDDLE if headings else 0)
        bottom = top + PLOT_HEIGHT
        if size:
            bottom = size.height / self.scale - self.margin - legend_height - self.under_plot
        self._check_room(bottom - top)
        numbers = max((width_of(tick.text) for tick in y_ticks(chart.y, bottom - top)), default=0)
        left = self.margin + (LINE + 2 if chart.y.label else 0) + numbers + TICK + 3
        names = max((width_of(end.name) + _name_gap(chart) for end in ends), default=0)
        right = self.width - self.margin - names
        self._check_room(right - left)
        # The last number is centred on its tick, so it may stick out.
        plot = PlotArea(chart, Box(left, right, top, bottom))
        reaches = [
            float(plot.across(position)) + width_of(words) / 2
            for position, words in x_ticks(chart.x, right - left)
        ]
        excess = max(reaches, default=0) - (self.width - self.margin)
        return PlotArea(chart, Box(left, right - max(excess, 0), top, bottom))

    def _check_room(self, length: float) -> None:
        if length < SMALLEST_PLOT:
            raise FigureError(
                "size",
                f"the words leave no room for the plot at {self.figure.font_size:g} pt. "
                "Enlarge the figure, use a smaller font, or leave out the title or the legend",
            )

    def _headings(self) -> Iterator[str]:
        lines = [(words, "text", 'font-weight="bold"') for words in self.title]
        lines += [(words, "muted", "") for words in self.caption]
        for row, (words, ink, style) in enumerate(lines):
            yield shapes.text(self.margin, self.margin + 11 + row * LINE, words, ink, style)

    def _axis_labels(self, box: Box) -> Iterator[str]:
        """Each is centred on the plot, unless that would take it off the page."""
        if words := fitted(self.chart.x.label, self.room):
            x = min((box.left + box.right) / 2, self.width - self.margin - width_of(words) / 2)
            yield shapes.text(x, box.bottom + self.under_plot - 3, words, style=CENTRED)
        if words := fitted(self.chart.y.label, box.bottom + self.under_plot - self.margin):
            y = max((box.top + box.bottom) / 2, self.margin + width_of(words) / 2)
            upright = f'{CENTRED} transform="rotate(-90)"'
            yield shapes.text(-y, self.margin + 10, words, style=upright)


def _name_gap(chart: Chart) -> float:
    """From a line's end to its name, past any dot that may be there."""
    return 4 + max((mark.size / 2 for mark in chart.marks if isinstance(mark, Dots)), default=0)


def _names(plot: PlotArea, ends: Sequence[LineEnd]) -> Iterator[str]:
    wanted = plot.ys([end.y for end in ends]).tolist()
    heights = spread(wanted, NAME_LINE, plot.box.top, plot.box.bottom - MIDDLE)
    for end, height in zip(ends, heights, strict=True):
        x = float(plot.xs(end.x)) + _name_gap(plot.chart)
        yield shapes.text(x, height + MIDDLE, end.name, LIGHT.lettering(end.ink))
