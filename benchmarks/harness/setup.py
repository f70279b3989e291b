"""The options that the scripts share, and the building and starting of programs under them."""

import argparse
import os
import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.programs import Failure, Measurement, Words, execute, run_workload

SOURCES = Path(__file__).resolve().parent.parent
BUILD = SOURCES.parent / "build"
NVCC_FLAGS = ["-std=c++20", "-O3", "-fmad=false", "-Xcompiler", "-ffp-contract=off"]
MOST_REPEATS = 500
CORES = len(os.sched_getaffinity(0))


def find_gpu() -> str | None:
    try:
        return execute(["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]).partition("\n")[0]
    except Failure:
        return None


def common_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.set_defaults(gpu=find_gpu())
    size = "large" if parser.get_default("gpu") else "small"
    parser.add_argument("--size", choices=["small", "large"], default=size, help="large by default if there is a GPU")
    parser.add_argument("--seconds", type=float, default=3, help="repeat a program this long, and at least 3 times")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for one program")
    parser.add_argument("--java", default="java")
    parser.add_argument("--jvm-flag", action="append", default=[], help="for every JVM: --jvm-flag=-Xmx32g")
    parser.add_argument("--jar", type=Path, default=BUILD / "sunda.jar")
    parser.add_argument("--build", type=Path, default=BUILD / "benchmarks", help="the folder for compiled programs")
    steps = parser.add_mutually_exclusive_group()
    steps.add_argument("--build-only", action="store_true", help="compile, for a run on another machine")
    steps.add_argument("--no-build", action="store_true", help="use what --build-only made")
    parser.add_argument("--json", type=Path, help="also write the figures here")
    return parser


def check_names(kind: str, given: list[str], known: list[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        sys.exit(f"no {kind} is called {', '.join(unknown)}; there are {', '.join(known)}")


def run_script(main: Callable[[], bool]) -> None:
    try:
        sys.exit(0 if main() else 1)
    except Failure as failure:
        sys.exit(str(failure))


class Setup:
    """A *suite* is a folder of Java programs, which may use the workloads, Sunda's API and what its pom.xml lists."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        if not args.jar.exists():
            raise Failure(f"{args.jar} is not built")

    def class_path(self, suite: str) -> str:
        build = self.args.build
        return os.pathsep.join(map(str, [build / suite, *(build / suite).glob("lib/*.jar"), build / "workloads"]))

    def compile_java(self, suite: str) -> None:
        if self.args.no_build:
            return
        target = self.args.build.resolve() / suite
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir(parents=True)
        if (pom := SOURCES / suite / "pom.xml").exists():
            execute(["mvn", "-B", "-q", "-f", pom, "dependency:copy-dependencies", f"-DoutputDirectory={target}/lib"])
        class_path = f"{self.class_path(suite)}{os.pathsep}{self.args.jar}"
        # Aparapi translates bytecode by its table of local variables, which takes -g.
        flags = ["-g", "--release", "17", "-Xlint:all,-processing", "-Werror", "-processorpath", class_path]
        execute(["javac", *flags, "-cp", class_path, "-d", str(target), *map(str, (SOURCES / suite).rglob("*.java"))])

    def baseline(self, name: str) -> Path:
        return Path(self.args.build, "baselines", name)

    def compile_baselines(self, names: list[str], architecture: str) -> None:
        if self.args.no_build:
            return
        nvcc = shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc"
        newest = max(file.stat().st_mtime for file in (SOURCES / "baselines").iterdir() if file.suffix != ".md")

        def compile_one(name: str) -> None:
            program = self.baseline(name)
            if not program.exists() or program.stat().st_mtime < newest:
                program.parent.mkdir(parents=True, exist_ok=True)
                source = SOURCES / "baselines" / f"{name}.cu"
                execute([nvcc, *NVCC_FLAGS, f"-arch={architecture}", source, "-o", program])

        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(compile_one, names))

    def java(self, suite: str) -> list[str]:
        return [self.args.java, *self.args.jvm_flag, "-cp", self.class_path(suite)]

    def conditions(self) -> str:
        java = execute([self.args.java, "--version"]).partition("\n")[0].split()[:2]
        machine = [self.args.gpu or "no GPU", f"{CORES} cores", " ".join(java)]
        return ", ".join([*machine, f"size {self.args.size}", f"sunda.device={self.args.device}"])

    def agent(self, device: str, cache: str | Path) -> list[str]:
        return [f"-javaagent:{self.args.jar}", f"-Dsunda.device={device}", f"-Dsunda.cache={cache}"]

    def measure(
        self,
        suite: str,
        name: str,
        flags: Words = (),
        *,
        report: bool = False,
        repeats: int = MOST_REPEATS,
        size: str = "",
    ) -> Measurement:
        arguments = [name, size or self.args.size, str(repeats), f"{self.args.seconds:f}"]
        return run_workload([*self.java(suite), *flags], arguments, self.args.timeout, report)
