"""Lays out results as a Markdown table, a row at a time."""

import statistics
from collections.abc import Collection
from dataclasses import dataclass

from harness.results import Row

NAME_WIDTH = 14
LEGEND = "Times are in ms. * marks a result that is not Java's. A mean is geometric, over the rows that have a figure."


@dataclass(frozen=True)
class Column:
    """A time of `side`, or with `over` that time divided by another side's."""

    title: str
    side: str
    kind: str
    over: str | None = None

    def value(self, row: Row) -> float | None:
        return row.ratio(self.side, self.over, self.kind) if self.over else row.figure(self.side, self.kind)

    def text(self, value: float) -> str:
        return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}" + ("x" if self.over else "")

    def cell(self, row: Row) -> str:
        if self.kind == "device":
            return getattr(row.sides.get(self.side), "device", "")
        if (value := self.value(row)) is None:
            return "failed" if self.side in row.failures else ""
        return self.text(value) + ("*" if self.kind == "steady" and row.differs(self.side) else "")

    def mean(self, rows: list[Row]) -> str:
        values = [value for row in rows if self.kind != "device" and (value := self.value(row))]
        return self.text(statistics.geometric_mean(values)) if values else ""


COLUMNS = [
    Column("JVM first", "jvm", "first"),
    Column("JVM", "jvm", "steady"),
    Column("Sunda first", "sunda", "first"),
    Column("Sunda", "sunda", "steady"),
    Column("ran on", "sunda", "device"),
    Column("first gain", "jvm", "first", over="sunda"),
    Column("gain", "jvm", "steady", over="sunda"),
    Column("CUDA", "cuda", "steady"),
    Column("gain on CUDA", "cuda", "steady", over="sunda"),
    Column("Sunda kernel", "sunda", "kernel"),
    Column("CUDA kernel", "cuda", "kernel"),
    Column("kernel gain", "cuda", "kernel", over="sunda"),
    Column("Aparapi first", "aparapi", "first"),
    Column("Aparapi", "aparapi", "steady"),
    Column("gain on Aparapi", "aparapi", "steady", over="sunda"),
]


class Table:
    def __init__(self, sides: Collection[str]) -> None:
        self.columns = [column for column in COLUMNS if column.side in sides and column.over in (None, *sides)]
        self.widths = [max(len(column.title), 6) for column in self.columns]

    def header(self) -> str:
        titles = self.line("Workload", [column.title for column in self.columns])
        return titles + "\n" + self.line("-" * NAME_WIDTH, ["-" * (width - 1) + ":" for width in self.widths])

    def row(self, row: Row) -> str:
        return self.line(row.name, [column.cell(row) for column in self.columns])

    def means(self, rows: list[Row]) -> str:
        return self.line(f"**Mean of {len(rows)}**", [column.mean(rows) for column in self.columns])

    def line(self, name: str, cells: list[str]) -> str:
        return "| " + " | ".join([name.ljust(NAME_WIDTH), *map(str.rjust, cells, self.widths)]) + " |"
