#!/usr/bin/env python3
"""Measures `swb audit` on the mosaic, turn about with a bake of it. Needs Linux."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from bench_bake import PROJECT, RUNS, Bake, Run, peak_of, show, show_cores, spread, unpacked_mosaic

SHARED = PROJECT.parent / "shared"


def audit(bake: Bake, *options: str) -> Run:
    """Audits the map of a bake. The report goes to a file, since a pipe would fill before the process ends."""
    command = [str(bake.swb), "audit", "--json", "--client", ".", "--map", "1", "--size", bake.size, *options]
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=bake.client, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            raise SystemExit(f"{' '.join(command)} failed")
        output.seek(0)
        report = {"findings": len(json.load(output)["findings"])}
    return Run(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, report)


def compare(mosaic: Bake, name: str, *options: str) -> None:
    pairs = [(audit(mosaic, *options), mosaic.run("--force")) for _ in range(RUNS)]
    audits = [ours for ours, _ in pairs]
    show(name, f"{audits[0].report['findings']} findings", "against a bake")
    show(
        "whole process", spread([run.wall for run in audits], "s"), spread([a.wall / b.wall for a, b in pairs], "times")
    )
    ratios = [a.processor / b.processor for a, b in pairs]
    show("processor time", spread([run.processor for run in audits], "s"), spread(ratios, "times"))
    show("peak memory, mapped input included", peak_of(audits))
    show_cores(audits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED, help="the reference material")
    parser.add_argument("--swb", type=Path, help="the program to measure [default: a new release build]")
    arguments = parser.parse_args()
    shared: Path = arguments.shared.resolve()
    with unpacked_mosaic(shared / "worlds/mosaic.tar.xz", arguments.swb) as mosaic:
        compare(mosaic, "pits alone")
        compare(mosaic, "with Trammel's stock data", "--shard", str(shared / "field/modernuo"))


if __name__ == "__main__":
    main()
