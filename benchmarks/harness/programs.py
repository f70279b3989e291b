"""Runs one benchmark program and reads what it measured."""

import json
import math
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

DIGEST_TOLERANCE = 1e-9

Words = Sequence[str | Path]


class Failure(Exception):
    """A program did not run, or did not do what was asked of it."""


@dataclass
class Measurement:
    """Times are in milliseconds. A steady figure is the median over the later half of the runs."""

    steady: float
    digest: float
    first: float | None = None
    kernel: float | None = None
    # From Sunda's report: where the steady runs spent most time, and its counters for one steady run.
    device: str | None = None
    counters: dict[str, float] = field(default_factory=dict)

    def agrees_with(self, other: "Measurement") -> bool:
        return math.isclose(self.digest, other.digest, rel_tol=DIGEST_TOLERANCE)


def execute(command: Words, timeout: float | None = None) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=timeout, check=False)
    except subprocess.TimeoutExpired as error:
        raise Failure(f"{Path(command[0]).name} did not end in {timeout} s") from error
    except OSError as error:
        raise Failure(str(error)) from error
    if done.returncode:
        lines = [line for line in (done.stdout + done.stderr).splitlines() if not line.startswith(("WARNING", "\tat "))]
        raise Failure(f"{Path(command[0]).name} ended with status {done.returncode}: " + "\n".join(lines)[:1000])
    return done.stdout


def figures(output: str) -> dict[str, float]:
    """Reads a last line such as `Blur size=small runs=9 first_ms=9.1 median_ms=3.2 digest=1.5e+00`."""
    try:
        return {key: float(value) for key, value in (word.split("=") for word in output.splitlines()[-1].split()[2:])}
    except (IndexError, ValueError) as error:
        raise Failure(f"the output does not end in figures: {output[-200:]!r}") from error


def run_baseline(program: Path, size: str, timeout: float) -> Measurement:
    printed = figures(execute([program, size], timeout))
    return Measurement(printed["total_ms"], printed["digest"], kernel=printed["kernel_ms"])


def run_workload(java: Words, arguments: Words, timeout: float, report: bool = False) -> Measurement:
    """Runs a subclass of Workload. `report` needs Sunda's agent among the flags in `java`."""
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "report.jsonl"
        printed = figures(execute([*java, *([f"-Dsunda.report={file}"] if report else []), *arguments], timeout))
        measurement = Measurement(printed["median_ms"], printed["digest"], printed["first_ms"])
        if report:
            add_report(measurement, [json.loads(line) for line in file.read_text().splitlines()], int(printed["runs"]))
    return measurement


def add_report(measurement: Measurement, records: list[dict[str, Any]], runs: int) -> None:
    """Relies on every run making the same streams, and on the set-up making no parallel one."""
    if not records or len(records) % runs:
        raise Failure(f"the report has {len(records)} records for {runs} runs")
    streams = len(records) // runs
    late = [records[run * streams : (run + 1) * streams] for run in range(runs - max(1, runs // 2), runs)]
    measurement.counters["streams"] = streams
    for name, value in records[0].items():
        if isinstance(value, int | float):
            measurement.counters[name] = statistics.median(sum(record[name] for record in run) for run in late)
    time_on: Counter[str] = Counter()
    for record in (record for run in late for record in run):
        time_on[record["device"]] += record["total_ms"]
    measurement.device = time_on.most_common(1)[0][0]
    measurement.kernel = measurement.counters["kernel_ms"] or None
