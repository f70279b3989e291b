#!/usr/bin/env python3
"""Times each workload on the stock JVM, under Sunda and as hand-written CUDA, in one run.

The CUDA columns appear where there are a GPU and nvcc. Sunda starts each workload with an empty cache, so its first
run includes unpacking and compiling. Where there is no javac, pass --classes from a machine that has one, after
`bench.py --classes DIR --compile-only` there.
"""

import argparse
import json
import math
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
DIGEST_TOLERANCE = 1e-9
NVCC_FLAGS = ["-std=c++20", "-O3", "-arch=native", "-fmad=false", "-Xcompiler", "-ffp-contract=off"]

Figures = dict[str, float]


class Failure(Exception):
    """A program did not run, or gave another result than the JVM's."""


@dataclass
class Result:
    """What each side printed for one workload."""

    name: str
    jvm: Figures
    sunda: Figures
    cuda: Figures = field(default_factory=dict)


@dataclass
class Column:
    title: str
    value: Callable[[Result], float]
    is_ratio: bool = False

    def cell(self, value: float) -> str:
        return (f"{value:.2f}x" if self.is_ratio else f"{value:.2f}").rjust(self.width())

    def width(self) -> int:
        return max(len(self.title), 8) + 2


COLUMNS = [
    Column("JVM first", lambda r: r.jvm["first_ms"]),
    Column("JVM", lambda r: r.jvm["median_ms"]),
    Column("Sunda first", lambda r: r.sunda["first_ms"]),
    Column("Sunda", lambda r: r.sunda["median_ms"]),
    Column("first gain", lambda r: r.jvm["first_ms"] / r.sunda["first_ms"], is_ratio=True),
    Column("gain", lambda r: r.jvm["median_ms"] / r.sunda["median_ms"], is_ratio=True),
]
CUDA_COLUMNS = [
    Column("CUDA kernel", lambda r: r.cuda["kernel_ms"]),
    Column("CUDA total", lambda r: r.cuda["total_ms"]),
    Column("gain on CUDA", lambda r: r.cuda["total_ms"] / r.sunda["median_ms"], is_ratio=True),
]


def execute(command: Sequence[str | Path], timeout: int) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=timeout, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(str(error)) from error
    if done.returncode:
        raise Failure(f"{command[0]} ended with status {done.returncode}: {(done.stderr or done.stdout).strip()[:400]}")
    return done.stdout


def figures(output: str) -> Figures:
    """Reads a last line such as `Blur size=small first_ms=9.1 median_ms=3.2 digest=1.5e+00`."""
    words = output.splitlines()[-1].split()[2:]
    return {key: float(value) for key, value in (word.split("=") for word in words)}


def find_nvcc() -> str | None:
    """Returns None too if there is no GPU to compile for."""
    lister = shutil.which("nvidia-smi")
    if not lister or subprocess.run([lister, "-L"], capture_output=True, check=False).returncode:
        return None
    return shutil.which("nvcc") or shutil.which("nvcc", path="/usr/local/cuda/bin")


def run_baseline(args: argparse.Namespace, name: str) -> Figures:
    source, program = HERE / "baselines" / f"{name}.cu", args.baselines / name
    if not args.nvcc or not source.exists():
        return {}
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        program.parent.mkdir(parents=True, exist_ok=True)
        execute([args.nvcc, *NVCC_FLAGS, source, "-o", program], args.timeout)
    return figures(execute([program, args.size], args.timeout))


def measure(args: argparse.Namespace, name: str) -> Result:
    java = [args.java, *args.jvm_flag]
    program = ["-cp", args.classes, name, args.size, str(args.repeats)]
    jvm = figures(execute([*java, *program], args.timeout))
    with tempfile.TemporaryDirectory() as cache:
        agent = [f"-javaagent:{args.jar}", f"-Dsunda.device={args.device}", f"-Dsunda.cache={args.cache or cache}"]
        sunda = figures(execute([*java, *agent, *program], args.timeout))
    result = Result(name, jvm, sunda, run_baseline(args, name))
    for side, printed in (("Sunda", result.sunda), ("CUDA", result.cuda)):
        if printed and not math.isclose(printed["digest"], jvm["digest"], rel_tol=DIGEST_TOLERANCE):
            raise Failure(f"WRONG: {side}'s digest is {printed['digest']}, and the JVM's {jvm['digest']}")
    return result


def row(title: str, columns: list[Column], results: list[Result]) -> str:
    """The geometric mean of each column, over the results that have it."""
    cells = []
    for column in columns:
        values = [column.value(result) for result in results if result.cuda or column not in CUDA_COLUMNS]
        cells.append(column.cell(statistics.geometric_mean(values)) if values else " " * column.width())
    return f"{title:16}{''.join(cells)}"


def run_all(args: argparse.Namespace, names: list[str]) -> list[Result]:
    columns = COLUMNS + (CUDA_COLUMNS if args.nvcc else [])
    print(f"size {args.size}, device {args.device}, times in ms; steady times are medians of the later runs")
    print(f"{'workload':16}{''.join(column.title.rjust(column.width()) for column in columns)}")
    results = []
    for name in names:
        try:
            results.append(measure(args, name))
            print(row(name, columns, results[-1:]), flush=True)
        except Failure as failure:
            print(f"{name:16}{failure}", flush=True)
    print(row("geometric mean", columns, results))
    return results


def parse_arguments() -> argparse.Namespace:
    build = HERE.parent / "build"
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help="all of them by default")
    parser.add_argument("--size", choices=["small", "large"], help="large by default if there is a GPU")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--java", default="java")
    parser.add_argument("--jvm-flag", action="append", default=[], help="for both sides: --jvm-flag=-Xmx32g")
    parser.add_argument("--jar", type=Path, default=build / "sunda.jar")
    parser.add_argument("--cache", type=Path, help="use this cache, and not an empty one")
    parser.add_argument("--classes", type=Path, default=build / "workloads")
    parser.add_argument("--baselines", type=Path, default=build / "baselines", help="for the CUDA programs")
    parser.add_argument("--no-cuda", action="store_true", help="leave out the hand-written CUDA")
    parser.add_argument("--compile-only", action="store_true")
    parser.add_argument("--json", type=Path, help="also write the figures here")
    parser.add_argument("--timeout", type=int, default=300, help="seconds for one program")
    args = parser.parse_args()
    nvcc = find_nvcc()
    args.nvcc = None if args.no_cuda else nvcc
    args.size = args.size or ("large" if nvcc else "small")
    return args


def main() -> int:
    args = parse_arguments()
    sources = sorted((HERE / "workloads").rglob("*.java"))
    known = [source.stem for source in sources if source.stem != "Workload"]
    if unknown := sorted(set(args.names) - set(known)):
        sys.exit(f"no workload is called {', '.join(unknown)}; there are {', '.join(known)}")
    if shutil.which("javac"):
        subprocess.run(["javac", "--release", "17", "-d", args.classes, *sources], check=True)
    elif not args.classes.is_dir():
        sys.exit(f"there is no javac, and {args.classes} holds no classes")
    if args.compile_only:
        return 0
    if not args.jar.exists():
        sys.exit(f"{args.jar} is not built")
    names = args.names or known
    results = run_all(args, names)
    if args.json:
        args.json.write_text(json.dumps([asdict(result) for result in results], indent=1) + "\n")
    return 0 if len(results) == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
