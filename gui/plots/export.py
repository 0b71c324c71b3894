"""A chart as a file or on the clipboard. All forms come from one SVG, so they look the same."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgRenderer

from core.basics.storage import write_atomically
from core.charts.chart import Chart
from core.output.svg import to_svg

FORMATS = {"png": "PNG picture", "svg": "SVG drawing", "pdf": "PDF document"}
SHARPNESS = 3


def to_image(chart: Chart) -> QImage:
    renderer = QSvgRenderer(to_svg(chart).encode())
    image = QImage(renderer.defaultSize() * SHARPNESS, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        renderer.render(painter)
    return image


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def save_chart(chart: Chart, path: Path) -> None:
    match path.suffix.lower():
        case ".svg":
            content = to_svg(chart).encode()
        case ".pdf":
            content = _pdf_bytes(chart)
        case _:
            content = png_bytes(to_image(chart))
    write_atomically(path, content)


def _pdf_bytes(chart: Chart) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    renderer, writer = QSvgRenderer(to_svg(chart).encode()), QPdfWriter(buffer)
    size = QSizeF(renderer.defaultSize())
    writer.setResolution(72)
    writer.setPageSize(
        QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    writer.setTitle(chart.title)
    with QPainter(writer) as painter:
        renderer.render(painter, QRectF(0, 0, size.width(), size.height()))
    return bytes(buffer.data().data())
