#!/usr/bin/env python3
"""Measures `swb bake` on the mosaic, alone or turn about with the program of another commit.

Needs Linux and two idle cores. Without --against it takes a few minutes and 1.3 GB of temporary space.
"""

import argparse
import hashlib
import json
import os
import shutil
import statistics
import struct
import subprocess
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", PROJECT / "target")).resolve()
SERVERS_BYTES = 17_637_962
WIDTH, HEIGHT = 7168, 4096
WIDER, TALLER = 5, 2
HEADER_BYTES = 40
INDEX_ENTRY_BYTES = 8
CORES = 2
RUNS = 5
PAIRS = 41


@dataclass(frozen=True)
class Run:
    """One whole process, and what it reported of its one map."""

    wall: float
    processor: float
    peak_bytes: int
    report: dict[str, Any]


@dataclass(frozen=True)
class Bake:
    """Bakes map 1 of a client folder into a folder inside that."""

    swb: Path
    client: Path
    size: str
    out: str = "bakes"

    def start(self, *options: str, jobs: int = CORES) -> "subprocess.Popen[bytes]":
        world = ["--client", ".", "--map", "1", "--size", self.size]
        command = [str(self.swb), "bake", "--json", "--out", self.out, "--jobs", str(jobs), *world, *options]
        return subprocess.Popen(command, cwd=self.client, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def run(self, *options: str, jobs: int = CORES) -> Run:
        started = time.perf_counter()
        process = self.start(*options, jobs=jobs)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        return Run(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, report_of(process))

    def peak_heap(self) -> int:
        """The most memory that is not a mapped file. The kernel keeps no such peak, so it is sampled."""
        process, peak = self.start("--force"), 0
        while process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("RssAnon:"):
                    peak = max(peak, int(line.split()[1]) * 1024)
            time.sleep(0.001)
        report_of(process)
        return peak

    def hash_of_bodies(self) -> str:
        """Inflates the last bake's bodies with Python's zlib, which shares no code with either program."""
        file = (self.client / self.out / "1.swb").read_bytes()
        chunks, index = struct.unpack_from("<IQ", file, 28)
        bodies, start = hashlib.sha256(), HEADER_BYTES
        for _, length in struct.iter_unpack("<II", file[index : index + chunks * INDEX_ENTRY_BYTES]):
            body_length, payload = int.from_bytes(file[start : start + 4], "little"), file[start + 4 : start + length]
            bodies.update(payload if len(payload) == body_length else zlib.decompress(payload))
            start += length
        return bodies.hexdigest()


def report_of(process: "subprocess.Popen[bytes]") -> dict[str, Any]:
    output, errors = process.communicate()
    if process.returncode != 0:
        raise SystemExit(f"swb failed:\n{errors.decode()}")
    report: dict[str, Any] = json.loads(output)["maps"][0]
    return report


def build(source: Path, target: Path) -> Path:
    command = ["cargo", "build", "--release", "--locked", "--package", "swb", "--target-dir", str(target)]
    subprocess.run(command, cwd=source, check=True)
    return target / "release/swb"


def build_commit(name: str) -> Path:
    """Builds a commit in a folder of its own, where a later run finds it again."""
    git = ["git", "-C", str(PROJECT)]
    found = subprocess.run(
        [*git, "rev-parse", "--quiet", "--verify", f"{name}^{{commit}}"], stdout=subprocess.PIPE, text=True, check=False
    )
    if found.returncode != 0:
        raise SystemExit(f"{name} is neither a commit of this clone nor a program")
    commit = found.stdout.strip()
    source = TARGET / "commits" / commit
    source.mkdir(parents=True, exist_ok=True)
    archive = subprocess.check_output([*git, "archive", commit])
    subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    return build(source, source / "target")


def show_pairs(pairs: list[tuple[Run, Run]]) -> None:
    """The figures of the first run of each pair, and its ratios to the second."""
    runs = [ours for ours, _ in pairs]
    show("whole process", spread([it.wall for it in runs], "s"), spread([a.wall / b.wall for a, b in pairs], "times"))
    ratios = [a.processor / b.processor for a, b in pairs]
    show("processor time", spread([it.processor for it in runs], "s"), spread(ratios, "times"))
    show("peak memory, mapped input included", peak_of(runs))


def other_program(name: str | None) -> Path | None:
    """What --against names."""
    return None if name is None else Path(name).resolve() if Path(name).is_file() else build_commit(name)


def enlarge(mosaic: Path, folder: Path) -> None:
    """Writes the mosaic WIDER times across and TALLER times down. The copies share one statics file."""
    folder.mkdir()
    for name in ["tiledata.mul", "statics1.mul"]:
        shutil.copy(mosaic / name, folder)
    for name, block_bytes in [("map1.mul", 196), ("staidx1.mul", 12)]:
        with (mosaic / name).open("rb") as source, (folder / name).open("wb") as target:
            for _ in range(WIDER):
                source.seek(0)
                while column := source.read(HEIGHT // 8 * block_bytes):
                    target.write(column * TALLER)


def show(name: str, *figures: str) -> None:
    print((f"{name:<42}" + "".join(f"{figure:<28}" for figure in figures)).rstrip(), flush=True)


def size_of(run: Run) -> str:
    return f"{run.report['bytes']:,} bytes, {run.report['bytes'] / SERVERS_BYTES - 1:+.2%}"


def peak_of(runs: list[Run]) -> str:
    return f"{max(run.peak_bytes for run in runs) / 1e6:.1f} MB"


def spread(values: list[float], unit: str) -> str:
    return f"{statistics.median(values):.2f} {unit} ({min(values):.2f} to {max(values):.2f})"


def median_wall(runs: list[Run]) -> float:
    return statistics.median(run.wall for run in runs)


def show_cores(runs: list[Run]) -> None:
    cores = sum(run.processor for run in runs) / sum(run.wall for run in runs)
    is_busy = cores < 0.9 * CORES
    show("cores in use", f"{cores:.2f}", "THE MACHINE IS BUSY, so trust only processor times" if is_busy else "")


def compare(ours: Bake, theirs: Bake, name: str) -> None:
    """Takes turns, and takes the ratio within each pair, since a machine's speed drifts."""
    pairs = [(ours.run("--force"), theirs.run("--force")) for _ in range(PAIRS)]
    sides = [[pair[side] for pair in pairs] for side in [0, 1]]

    def show_time(label: str, time_of: Callable[[Run], float]) -> None:
        ratios = [time_of(their) / time_of(our) for our, their in pairs]
        show(label, *(spread([time_of(run) for run in runs], "s") for runs in sides), spread(ratios, "times"))

    show("", "this program", name[-26:], "faster")
    show_time("bake, whole process", lambda run: run.wall)
    show_time("processor time", lambda run: run.processor)
    show("peak memory, mapped input included", *map(peak_of, sides))
    show("size, against the server's", *(size_of(runs[0]) for runs in sides))
    show_cores(sides[0])
    hashes = [ours.hash_of_bodies(), theirs.hash_of_bodies()]
    show("SHA-256 of the bodies", *(digest[:16] for digest in hashes))
    if hashes[0] != hashes[1]:
        raise SystemExit("the two programs bake different bodies")


def measure_mosaic(bake: Bake) -> None:
    # Bakes before and after the yardstick, since a machine's speed drifts.
    runs = [bake.run("--force") for _ in range(RUNS)]
    smallest = bake.run("--force", "--level", "12", jobs=1)
    runs += [bake.run("--force") for _ in range(RUNS)]
    yardstick = smallest.report["compressing_seconds"]
    show("yardstick: level 12 on one thread", f"{yardstick:.1f} s")
    show("bake, whole process", spread([run.wall for run in runs], "s"))
    show("  faster than the yardstick", f"{yardstick / median_wall(runs):.1f} times")

    processor = statistics.mean(run.processor for run in runs)
    show("  processor time", f"{processor:.2f} s")
    for work in ["building", "compressing"]:
        show(f"    {work}", f"{statistics.mean(run.report[f'{work}_seconds'] for run in runs) / processor:.0%}")
    show("  peak memory, mapped input included", peak_of(runs))
    show_cores(runs)
    show("size, against the server's", size_of(runs[0]))
    show("  at level 12", size_of(smallest))

    again = [bake.run() for _ in range(RUNS)]
    if any(run.report["status"] != "fresh" for run in again):
        raise SystemExit("a second bake did not find the file fresh")
    show("second bake, which finds the file fresh", f"{median_wall(again):.3f} s")


def measure_growth(small: Bake, large: Bake) -> None:
    pairs = [(small.run("--force"), large.run("--force")) for _ in range(RUNS)]
    growth = [after.wall / before.wall for before, after in pairs]
    show(f"{WIDER * TALLER} times the area ({large.size})", spread(growth, "times"))
    before, after = pairs[0]
    index = (after.report["chunks"] - before.report["chunks"]) * INDEX_ENTRY_BYTES
    show("  peak heap", f"{large.peak_heap() / 1e6:.1f} MB, from {small.peak_heap() / 1e6:.1f} MB")
    show("  growth of the index", f"{index / 1e6:.1f} MB")


@contextmanager
def unpacked_mosaic(archive: Path, swb: Path | None) -> Iterator[Bake]:
    """Builds the program unless one is given, keeps this process to two cores, and unpacks the mosaic."""
    swb = swb or build(PROJECT, TARGET)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    with tempfile.TemporaryDirectory() as scratch:
        # Linux counts this process's own peak memory in each child's, so the archive is unpacked by another.
        subprocess.run(["tar", "-xf", archive, "-C", scratch], check=True)
        yield Bake(swb.resolve(), Path(scratch, "mosaic"), f"{WIDTH}x{HEIGHT}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mosaic", type=Path, default=PROJECT.parent / "shared/worlds/mosaic.tar.xz")
    parser.add_argument("--swb", type=Path, help="the program to measure [default: a new release build]")
    parser.add_argument("--against", metavar="COMMIT", help="a commit to build and compare with, or a built program")
    arguments = parser.parse_args()
    if not arguments.mosaic.is_file():
        parser.error(f"{arguments.mosaic} is missing; name the archive with --mosaic")
    against: str | None = arguments.against
    other = other_program(against)

    with unpacked_mosaic(arguments.mosaic, arguments.swb) as mosaic:
        os.sync()
        if against and other:
            compare(mosaic, replace(mosaic, swb=other, out="other"), against)
            return
        measure_mosaic(mosaic)
        large = Bake(mosaic.swb, mosaic.client.with_name("large"), f"{WIDTH * WIDER}x{HEIGHT * TALLER}")
        enlarge(mosaic.client, large.client)
        os.sync()
        measure_growth(mosaic, large)


if __name__ == "__main__":
    main()
