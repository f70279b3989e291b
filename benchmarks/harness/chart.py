"""Draws each side's steady speed-up over the stock JVM as an SVG dot plot, on a logarithmic axis."""

import math
from pathlib import Path
from xml.etree import ElementTree

from harness.programs import Failure
from harness.results import SIDES, Results

WIDTH, LEFT, RIGHT, TOP, BOTTOM, ROW_HEIGHT = 760, 120, 730, 84, 28, 22
INK, FAINT, GRID = "#1f2328", "#59636e", "#e4e7eb"
# The sides are drawn in this order, each a little off the row's line, so that equal figures stay visible.
MARKS = {"aparapi": ("#e69f00", 4), "cuda": ("#6e7781", -4), "sunda": ("#0b62d6", 0)}


class Canvas:
    def __init__(self, height: int) -> None:
        size = {"viewBox": f"0 0 {WIDTH} {height}", "width": str(WIDTH), "height": str(height)}
        font = {"font-family": "sans-serif", "font-size": "12"}
        self.root = ElementTree.Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **size, **font})
        self.add("rect", width=WIDTH, height=height, fill="white")

    def add(self, tag: str, text: str | None = None, **attributes: str | float) -> None:
        written = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
        ElementTree.SubElement(self.root, tag, written).text = text

    def dot(self, x: float, y: float, colour: str, hollow: bool) -> None:
        self.add("circle", cx=x, cy=y, r=4.5, stroke=colour, stroke_width=2, fill="white" if hollow else colour)

    def save(self, file: Path) -> None:
        ElementTree.indent(self.root)
        file.write_text(ElementTree.tostring(self.root, encoding="unicode") + "\n")


def draw_heading(canvas: Canvas, conditions: str, sides: list[str]) -> None:
    canvas.add("text", "Speed-up over the stock JVM, copies included", x=16, y=24, fill=INK, font_size=15)
    canvas.add("text", conditions, x=16, y=42, fill=FAINT, font_size=11)
    keys = [(SIDES[side], MARKS[side][0], False) for side in reversed(sides)] + [("not Java's result", INK, True)]
    for index, (label, colour, hollow) in enumerate(keys):
        canvas.dot(LEFT + 90 * index, 64, colour, hollow)
        canvas.add("text", label, x=LEFT + 90 * index + 10, y=68, fill=INK)


def draw_chart(results: Results, file: Path) -> None:
    gains = {
        (index, side): gain
        for side in MARKS
        for index, row in enumerate(results.rows)
        if (gain := row.ratio("jvm", side, "steady"))
    }
    if not gains:
        raise Failure("a chart needs the JVM's times and another side's")
    low, high = min(1, *gains.values()) / 1.3, max(1, *gains.values()) * 1.3

    def x_of(gain: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * math.log(gain / low) / math.log(high / low), 1)

    def y_of(index: int) -> int:
        return TOP + ROW_HEIGHT * index + ROW_HEIGHT // 2

    bottom = TOP + ROW_HEIGHT * len(results.rows)
    canvas = Canvas(bottom + BOTTOM)
    draw_heading(canvas, results.conditions, [side for side in MARKS if any(side == drawn for _, drawn in gains)])
    for tick in (digit * 10.0**power for power in range(-3, 5) for digit in (1, 2, 5)):
        if low <= tick <= high:
            canvas.add("line", x1=x_of(tick), x2=x_of(tick), y1=TOP, y2=bottom, stroke=INK if tick == 1 else GRID)
            canvas.add("text", f"{tick:g}x", x=x_of(tick), y=bottom + 16, fill=FAINT, text_anchor="middle")
    for index, row in enumerate(results.rows):
        canvas.add("line", x1=LEFT, x2=RIGHT, y1=y_of(index), y2=y_of(index), stroke=GRID)
        canvas.add("text", row.name, x=LEFT - 8, y=y_of(index) + 4, fill=INK, text_anchor="end")
    for (index, side), gain in gains.items():
        colour, offset = MARKS[side]
        canvas.dot(x_of(gain), y_of(index) + offset, colour, results.rows[index].differs(side))
    canvas.save(file)
