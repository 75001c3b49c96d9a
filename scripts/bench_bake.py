#!/usr/bin/env python3
"""Measures `swb bake` on the mosaic, and prints each figure beside its target.

Needs Linux, two idle cores, a few minutes and 1.3 GB of temporary space. A missed target is marked, and is no error.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tarfile
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parent.parent
SERVERS_BYTES = 17_637_962
WIDTH, HEIGHT = 7168, 4096
WIDER, TALLER = 5, 2
INDEX_ENTRY_BYTES = 8
CORES = 2
RUNS = 5


@dataclass(frozen=True)
class Run:
    """One whole process, and what it reported of its one map."""

    wall: float
    processor: float
    peak_bytes: int
    report: dict[str, Any]


@dataclass(frozen=True)
class Bake:
    """Bakes map 1 of a client folder into that folder."""

    swb: Path
    client: Path
    size: str

    def start(self, *options: str, jobs: int = CORES) -> "subprocess.Popen[bytes]":
        world = ["--client", ".", "--map", "1", "--size", self.size]
        command = [str(self.swb), "bake", "--json", "--jobs", str(jobs), *world, *options]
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


def report_of(process: "subprocess.Popen[bytes]") -> dict[str, Any]:
    output, errors = process.communicate()
    if process.returncode != 0:
        raise SystemExit(f"swb failed:\n{errors.decode()}")
    report: dict[str, Any] = json.loads(output)["maps"][0]
    return report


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


def show(name: str, figure: str, target: str = "", is_met: bool = True) -> None:
    verdict = f"{'ok' if is_met else 'MISSED'}: {target}" if target else ""
    print(f"{name:<42}{figure:<38}{verdict}".rstrip(), flush=True)


def show_size(name: str, run: Run, most: float) -> None:
    excess = run.report["bytes"] / SERVERS_BYTES - 1
    show(name, f"{run.report['bytes']:,} bytes, {excess:+.2%}", f"within {most:.0%} of the server's", excess <= most)


def median_wall(runs: list[Run]) -> float:
    return statistics.median(run.wall for run in runs)


def measure_mosaic(bake: Bake) -> None:
    # Bakes before and after the yardstick, since a machine's speed drifts.
    runs = [bake.run("--force") for _ in range(RUNS)]
    smallest = bake.run("--force", "--level", "12", jobs=1)
    runs += [bake.run("--force") for _ in range(RUNS)]
    yardstick, wall = smallest.report["compressing_seconds"], median_wall(runs)
    show("yardstick: level 12 on one thread", f"{yardstick:.1f} s")
    walls = [run.wall for run in runs]
    show("bake, whole process", f"{wall:.3f} s ({min(walls):.3f} to {max(walls):.3f})")
    show("  faster than the yardstick", f"{yardstick / wall:.1f} times", "at least 40", yardstick / wall >= 40)

    processor = statistics.mean(run.processor for run in runs)
    building, compressing = (
        statistics.mean(run.report[key] for run in runs) for key in ["building_seconds", "compressing_seconds"]
    )
    cores = processor / statistics.mean(walls)
    show("  processor time", f"{processor:.3f} s, {cores:.2f} cores")
    if cores < 0.9 * CORES:
        print("  THE MACHINE IS BUSY, so these times mean little; run this again when it is idle")
    show("    building", f"{building:.3f} s, {building / processor:.1%}", "at most 20%", building <= processor / 5)
    show("    compressing", f"{compressing:.3f} s, {compressing / processor:.1%}")
    peak = max(run.peak_bytes for run in runs)
    show("  peak memory, mapped input included", f"{peak / 1e6:.0f} MB", "at most 200 MB", peak <= 200e6)
    show_size("size at the default level", runs[0], 0.10)
    show_size("size at level 12", smallest, 0.01)

    again = [bake.run() for _ in range(RUNS)]
    is_met = median_wall(again) < 0.1 and all(run.report["status"] == "fresh" for run in again)
    show("second bake, which finds the file fresh", f"{median_wall(again):.3f} s", "under 0.1 s", is_met)


def measure_growth(small: Bake, large: Bake) -> None:
    pairs = [(small.run("--force"), large.run("--force")) for _ in range(RUNS)]
    before, after = ([pair[side] for pair in pairs] for side in [0, 1])
    growth, area = median_wall(after) / median_wall(before), WIDER * TALLER
    figure = f"{median_wall(after):.2f} s, {growth:.2f} times"
    show(f"{area} times the area ({large.size})", figure, f"at most {area} times", growth <= area)
    heap, larger_heap = small.peak_heap(), large.peak_heap()
    index = (after[0].report["chunks"] - before[0].report["chunks"]) * INDEX_ENTRY_BYTES
    figure = f"{larger_heap / 1e6:.1f} MB, from {heap / 1e6:.1f} MB"
    target = f"grows by the index's {index / 1e6:.1f} MB, to within 1 MB"
    show("  peak heap", figure, target, larger_heap - heap <= index + 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mosaic", type=Path, default=PROJECT.parent / "shared/worlds/mosaic.tar.xz")
    parser.add_argument("--swb", type=Path, help="the program to measure [default: a new release build]")
    arguments = parser.parse_args()
    if not arguments.mosaic.is_file():
        parser.error(f"{arguments.mosaic} is missing; name the archive with --mosaic")
    if arguments.swb is None:
        target = PROJECT / "target"
        subprocess.run(["cargo", "build", "--release", "-p", "swb", "--target-dir", target], cwd=PROJECT, check=True)
        arguments.swb = target / "release/swb"
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])

    with tempfile.TemporaryDirectory() as scratch:
        with tarfile.open(arguments.mosaic) as archive:
            archive.extractall(scratch, filter="data")
        mosaic = Bake(arguments.swb.resolve(), Path(scratch, "mosaic"), f"{WIDTH}x{HEIGHT}")
        os.sync()
        measure_mosaic(mosaic)
        large = Bake(mosaic.swb, Path(scratch, "large"), f"{WIDTH * WIDER}x{HEIGHT * TALLER}")
        enlarge(mosaic.client, large.client)
        os.sync()
        measure_growth(mosaic, large)


if __name__ == "__main__":
    main()
