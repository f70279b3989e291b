#!/usr/bin/env python3
"""Times each workload on the stock JVM, under Sunda, as hand-written CUDA and under Aparapi, in one run.

See README.md beside this script for the method.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from harness.chart import draw_chart
from harness.programs import Failure, Measurement, run_baseline
from harness.results import SIDES, Results, Row
from harness.setup import SOURCES, Setup, check_names, common_parser, run_script
from harness.table import LEGEND, Table

GROUPS = {"numeric": "workloads", "fields": "workloads/fields", "variants": "variants"}
# A variant uses Sunda's API. The other sides' figures are those of the workload that it extends.
VARIANT_OF = {"JacobiInScope": "Jacobi"}
# A wrong result or a failure on these sides fails the run. A peer's is only shown.
OWN_SIDES = ("jvm", "sunda", "cuda")
# Where writing Sunda's report is more than a negligible share of a run, the run is timed again without it.
REPORT_MS_PER_STREAM = 0.05
NEGLIGIBLE = 0.02


def all_rows() -> Iterator[Row]:
    for group, folder in GROUPS.items():
        names = sorted(source.stem for source in (SOURCES / folder).glob("*.java"))
        yield from (Row(name, group) for name in names if name != "Workload")


def is_ported(side: str, name: str) -> bool:
    sources = {"cuda": f"baselines/{name}.cu", "aparapi": f"peers/aparapi/Aparapi{name}.java"}
    return side not in sources or (SOURCES / sources[side]).exists()


class Bench:
    def __init__(self, args: argparse.Namespace, rows: list[Row]) -> None:
        self.args = args
        self.rows = rows
        self.setup = Setup(args)
        self.measured: dict[tuple[str, str], Measurement] = {}

    def build(self) -> None:
        self.setup.compile_java("workloads")
        if any(row.name in VARIANT_OF for row in self.rows):
            self.setup.compile_java("variants")
        for side in list(self.args.sides):
            names = [name for name in {self.name_on(side, row) for row in self.rows} if is_ported(side, name)]
            try:
                if side == "aparapi" and names:
                    self.setup.compile_java("peers")
                elif side == "cuda":
                    self.setup.compile_baselines(names, self.args.cuda_arch)
            except Failure as failure:
                print(f"{SIDES[side]} is left out, as it cannot be built: {failure}", file=sys.stderr)
                self.args.sides.remove(side)

    @staticmethod
    def name_on(side: str, row: Row) -> str:
        return row.name if side == "sunda" else VARIANT_OF.get(row.name, row.name)

    def measure(self, side: str, name: str) -> Measurement:
        if side == "jvm":
            return self.setup.measure("workloads", name)
        if side == "cuda":
            return run_baseline(self.setup.baseline(name), self.args.size, self.args.timeout)
        if side == "aparapi":
            return self.setup.measure("peers", f"Aparapi{name}", ["--enable-native-access=ALL-UNNAMED"])
        reported = self.under_sunda(name, report=True)
        if reported.counters["streams"] * REPORT_MS_PER_STREAM < NEGLIGIBLE * reported.steady:
            return reported
        return replace(self.under_sunda(name, report=False), kernel=reported.kernel, device=reported.device)

    def under_sunda(self, name: str, report: bool) -> Measurement:
        with tempfile.TemporaryDirectory() as empty:
            agent = self.setup.agent(self.args.device, self.args.cache or empty)
            return self.setup.measure("variants" if name in VARIANT_OF else "workloads", name, agent, report=report)

    def fill(self, row: Row) -> None:
        for side in self.args.sides:
            name = self.name_on(side, row)
            row.sides.pop(side, None)
            row.failures.pop(side, None)
            try:
                if is_ported(side, name):
                    row.sides[side] = self.measured.get((side, name)) or self.measure(side, name)
                    self.measured[side, name] = row.sides[side]
            except Failure as failure:
                row.failures[side] = str(failure)


def parse_arguments() -> argparse.Namespace:
    parser = common_parser(__doc__)
    sides = ",".join(SIDES) if parser.get_default("gpu") else "jvm,sunda"
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"workloads, or the groups {', '.join(GROUPS)}")
    parser.add_argument("--sides", default=sides, help=f"some of {','.join(SIDES)}, or none; all if there is a GPU")
    parser.add_argument("--device", default="auto", help="Sunda's")
    parser.add_argument("--cache", type=Path, help="give Sunda this cache, and not an empty one for each workload")
    parser.add_argument("--cuda-arch", default="native", help="such as sm_90, to build for another machine")
    parser.add_argument("--reuse", type=Path, help="take the sides that are not run from this earlier --json")
    parser.add_argument("--chart", type=Path, help="draw the speed-ups into this SVG file")
    args = parser.parse_args()
    args.sides = [side for side in args.sides.lower().split(",") if side != "none"]
    check_names("side", args.sides, list(SIDES))
    return args


def choose_rows(names: list[str], known: list[Row]) -> list[Row]:
    check_names("workload or group", names, [*(row.name for row in known), *GROUPS])
    return [row for row in known if not names or row.name in names or row.group in names]


def report_faults(rows: list[Row]) -> bool:
    """Returns whether the project's own sides all ran and gave Java's results."""
    for row in rows:
        for side, failure in row.failures.items():
            print(f"{row.name} failed on {SIDES[side]}: {failure}", file=sys.stderr)
    return not any(side in row.failures or row.differs(side) for row in rows for side in OWN_SIDES)


def main() -> bool:
    args = parse_arguments()
    earlier = Results.load(args.reuse) if args.reuse else Results("", list(all_rows()))
    bench = Bench(args, choose_rows(args.names, earlier.rows))
    if args.sides:
        bench.build()
    if args.build_only:
        return True
    reused = [side for side in SIDES if side not in args.sides and any(side in row.sides for row in bench.rows)]
    results = Results(bench.setup.conditions() if args.sides else earlier.conditions)
    if args.sides and reused:
        results.conditions += f"; {', '.join(reused)} from an earlier run"
    table = Table([*args.sides, *reused])
    print(f"{results.conditions}\n{LEGEND}\n\n{table.header()}", flush=True)
    for _, members in groupby(bench.rows, lambda row: row.group):
        rows = list(members)
        for row in rows:
            bench.fill(row)
            print(table.row(row), flush=True)
            results.rows.append(row)
            if args.json:
                results.save(args.json)
        if len(rows) > 1:
            print(table.means(rows), flush=True)
    held = report_faults(results.rows)
    if args.chart:
        draw_chart(results, args.chart)
    return held


if __name__ == "__main__":
    run_script(main)
