"""The figures of one run of the workloads, and their JSON form."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from harness.programs import Failure, Measurement

SIDES = {"jvm": "JVM", "sunda": "Sunda", "cuda": "CUDA", "aparapi": "Aparapi"}


@dataclass
class Row:
    """One workload, on each side that ran it."""

    name: str
    group: str
    sides: dict[str, Measurement] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    def differs(self, side: str) -> bool:
        """Whether the side's result is known not to be Java's."""
        return side in self.sides and "jvm" in self.sides and not self.sides[side].agrees_with(self.sides["jvm"])

    def figure(self, side: str, kind: str) -> float | None:
        """`kind` is first, steady or kernel."""
        return getattr(self.sides.get(side), kind, None)

    def ratio(self, above: str, below: str, kind: str) -> float | None:
        dividend, divisor = self.figure(above, kind), self.figure(below, kind)
        return dividend / divisor if dividend and divisor else None


@dataclass
class Results:
    conditions: str
    rows: list[Row] = field(default_factory=list)

    def save(self, file: Path) -> None:
        file.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @staticmethod
    def load(file: Path) -> "Results":
        try:
            saved = json.loads(file.read_text())
            for row in saved["rows"]:
                row["sides"] = {side: Measurement(**figures) for side, figures in row["sides"].items()}
            return Results(saved["conditions"], [Row(**row) for row in saved["rows"]])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise Failure(f"{file} does not hold results: {error}") from error
