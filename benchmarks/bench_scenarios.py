#!/usr/bin/env python3
"""Measures what the workloads do not show: exits, garbage, moving objects, small memory and fixed costs.

See README.md beside this script for each scenario.
"""

import json
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from harness.programs import Failure, Measurement, Words, execute
from harness.setup import CORES, Setup, check_names, common_parser, run_script

# What was measured, its value and its unit.
Figures = Iterator[tuple[str, float, str]]

COMPILED_WORKLOADS = ["Mandelbrot", "BlackScholes", "Blur", "FilterSum", "RayTracer"]


class Scenarios:
    """Each public method is a scenario."""

    def __init__(self, setup: Setup, scratch: Path) -> None:
        self.setup = setup
        self.args = setup.args
        self.scratch = scratch
        self.large = self.args.size == "large"
        self.forced = setup.agent(self.args.device, scratch / "cache")
        self.auto = setup.agent("auto", scratch / "cache")

    def _stock(self, name: str, *flags: str) -> Measurement:
        return self.setup.measure("scenarios", name, flags, repeats=1)

    def _sunda(self, name: str, flags: Words, stock: Measurement, report: bool = True) -> Measurement:
        sunda = self.setup.measure("scenarios", name, flags, report=report)
        if not sunda.agrees_with(stock):
            raise Failure(f"{name}'s result is not Java's")
        return sunda

    def _offloaded(self, name: str, flags: Words, stock: Measurement) -> Measurement:
        sunda = self._sunda(name, [*self.forced, *flags], stock)
        if (share := sunda.counters["jvm_items"] / sunda.counters["items"]) >= 0.01:
            raise Failure(f"{share:.0%} of {name}'s items ran on the JVM")
        return sunda

    def rare_exits(self) -> Figures:
        stock = self._stock("Exits")
        clean = self._offloaded("Exits", [], stock)
        yield "no item leaves", clean.steady, "ms"
        for when, flag in (("before", "-DafterWrite=false"), ("after", "-DafterWrite=true")):
            rare = self._offloaded("Exits", ["-Dperiod=10000", flag], stock)
            yield f"items that leave {when} their write", rare.counters["deoptimizations"], "items"
            yield f"1 in 10,000 leaves {when} its write, against none", rare.steady / clean.steady, "x"

    def all_exit(self) -> Figures:
        flags = ["-Dperiod=1", "-DafterWrite=true"]
        stock = self.setup.measure("scenarios", "Exits", flags)
        sunda = self._sunda("Exits", [*self.auto, *flags], stock)
        yield "every item leaves under auto, against the stock JVM", sunda.steady / stock.steady, "x"

    def garbage(self) -> Figures:
        stock = self._stock("Garbage")
        sunda = self._offloaded("Garbage", ["-Dsunda.deviceMemory=1g"], stock)
        if sunda.counters["allocated_bytes"] < 1000 * sunda.counters["items"]:
            raise Failure("the kernel did not really allocate its garbage")
        yield "allocated within 1 GiB of device memory", sunda.counters["allocated_bytes"] / 1e9, "GB"
        yield "items on the JVM", sunda.counters["jvm_items"], "items"
        yield "time", sunda.steady, "ms"
        yield "the stock JVM's first run", stock.steady, "ms"

    def objects(self) -> Figures:
        for count in (1_000_000, 10_000_000) if self.large else (100_000, 1_000_000):
            flag = f"-Dcount={count}"
            sunda = self._offloaded("SmallObjects", [flag], self._stock("SmallObjects", flag))
            yield f"{count:,} objects there and back", sunda.steady, "ms"
            yield f"each of those, times {CORES} cores", sunda.steady * 1e6 * CORES / count, "ns"

    def long_list(self) -> Figures:
        sunda = self._offloaded("LongList", [], self._stock("LongList"))
        yield "a list of a million nodes", sunda.steady, "ms"
        yield "of which in the kernel", sunda.counters["kernel_ms"], "ms"

    def big_map(self) -> Figures:
        heap = "-Xmx5g"
        sunda = self._offloaded("BigMap", [heap, "-Dsunda.deviceMemory=256m"], self._stock("BigMap", heap))
        moved = sunda.counters["uploaded_bytes"] + sunda.counters["downloaded_bytes"]
        yield "moved through 256 MiB of device memory", moved / 1e9, "GB"
        yield "time", sunda.steady, "ms"

    def dispatch(self) -> Figures:
        # Writing a report would cost as much as the dispatch, so sunda.require shows that the streams are offloaded.
        sunda = self._sunda("TinyDispatch", [*self.forced, "-Dsunda.require=true"], self._stock("TinyDispatch"), False)
        yield "a warm stream of 256 items", sunda.steady, "us"

    def compile(self) -> Figures:
        agent = self.setup.agent(self.args.device, self.scratch / "empty-cache")
        # This unpacks the compiler, which is done once for all kernels.
        execute([*self.setup.java("scenarios"), *agent, "TinyDispatch", "small", "1"], self.args.timeout)
        for name in COMPILED_WORKLOADS:
            for what in ("compiled", "loaded from the cache"):
                sunda = self.setup.measure("workloads", name, agent, report=True, repeats=1, size="small")
                yield f"{name} {what}", sunda.counters["compile_ms"], "ms"

    def overhead(self) -> Figures:
        # Waking the pool's workers takes most of the time and varies most, so the second pass has none.
        for label, flags in ("", []), (", one thread", ["-Djava.util.concurrent.ForkJoinPool.common.parallelism=0"]):
            pairs = [(self._jmh(flags), self._jmh([*flags, *self.auto])) for _ in range(self.args.forks)]
            for name in pairs[0][0]:
                ratios = [sunda[name] / stock[name] for stock, sunda in pairs]
                spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
                yield f"{name}{label}, stock", median(stock[name] for stock, _ in pairs), "us"
                yield f"{name}{label}, auto against stock ({spread})", median(ratios), "x"

    def _jmh(self, flags: list[str]) -> dict[str, float]:
        """Each benchmark's median iteration, in one fork. JMH's forks inherit the flags."""
        file, iteration = self.scratch / "jmh.json", f"{max(1, round(self.args.seconds * 30))}ms"
        options = ["-bm", "avgt", "-tu", "us", "-foe", "true", "-rf", "json", "-rff", str(file)]
        lengths = ["-f", "1", "-wi", "10", "-i", "9", "-w", iteration, "-r", iteration]
        execute([*self.setup.java("jmh"), *flags, "org.openjdk.jmh.Main", *options, *lengths])
        scores = {}
        for result in json.loads(file.read_text()):
            name = " of ".join([result["benchmark"].rpartition(".")[2], *result.get("params", {}).values()])
            scores[name] = median(result["primaryMetric"]["rawData"][0])
        return scores


SCENARIOS: dict[str, Callable[[Scenarios], Figures]] = {
    name.replace("_", "-"): method for name, method in vars(Scenarios).items() if not name.startswith("_")
}


def main() -> bool:
    parser = common_parser(__doc__)
    parser.add_argument("--forks", type=int, default=5, help="pairs of JVMs for the overhead scenario")
    parser.add_argument("names", nargs="*", metavar="SCENARIO", help=f"some of {', '.join(SCENARIOS)}; all by default")
    parser.add_argument("--device", help="the device that streams are forced to: cuda if there is a GPU, or else sim")
    args = parser.parse_args()
    args.device = args.device or ("cuda" if args.gpu else "sim")
    check_names("scenario", args.names, list(SCENARIOS))
    names = args.names or list(SCENARIOS)
    setup = Setup(args)
    for suite in ("workloads", "scenarios", *(["jmh"] if "overhead" in names else [])):
        setup.compile_java(suite)
    if args.build_only:
        return True
    print(setup.conditions(), flush=True)
    figures, held = [], True
    with tempfile.TemporaryDirectory() as scratch:
        scenarios = Scenarios(setup, Path(scratch))
        for name in names:
            try:
                for what, value, unit in SCENARIOS[name](scenarios):
                    print(f"{name:12}{what:56}{value:12.2f} {unit}", flush=True)
                    figures.append({"scenario": name, "figure": what, "value": value, "unit": unit})
            except Failure as failure:
                print(f"{name:12}FAILED: {failure}", flush=True)
                held = False
    if args.json:
        args.json.write_text(json.dumps({"conditions": setup.conditions(), "figures": figures}, indent=1) + "\n")
    return held


if __name__ == "__main__":
    run_script(main)
