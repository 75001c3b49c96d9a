#!/usr/bin/env python3
"""Measures `swb audit` on six maps of full size with the stock data, turn about with a bake of them. Needs Linux.

The land is a stand-in: Tokuno's own, the mosaic for Felucca and Trammel, and parts of the mosaic for the others.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from bench_bake import HEIGHT, PROJECT, RUNS, WIDTH, Bake, Run, show, show_cores, show_pairs, unpacked_mosaic

SHARED = PROJECT.parent / "shared"
BLOCK = 8
# Each map's first column in the mosaic, its width and its height.
PARTS = {
    0: (0, WIDTH, HEIGHT),
    1: (0, WIDTH, HEIGHT),
    2: (0, 2304, 1600),
    3: (2576, 2560, 2048),
    5: (0, 1280, 4096),
}


def make_shard(shared: Path, mosaic: Path, folder: Path) -> None:
    client = folder / "Client"
    for source, target in [(shared / "field/modernuo", folder), (shared / "worlds/tokuno", client)]:
        for path in source.rglob("*"):
            if path.is_file():
                copy = target / path.relative_to(source)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
    for index, (first, width, height) in PARTS.items():
        shutil.copyfile(mosaic / "statics1.mul", client / f"statics{index}.mul")
        for name, block_bytes in [("map", 196), ("staidx", 12)]:
            with (mosaic / f"{name}1.mul").open("rb") as whole, (client / f"{name}{index}.mul").open("wb") as part:
                for column in range(first // BLOCK, (first + width) // BLOCK):
                    whole.seek(column * (HEIGHT // BLOCK) * block_bytes)
                    part.write(whole.read(height // BLOCK * block_bytes))


def run(swb: Path, shard: Path, *arguments: str) -> Run:
    """The report goes to a file, since a pipe would fill before the process ends. Of it, only the counts are kept."""
    command = [str(swb), *arguments, "--json", "--shard", ".", "--client", "Client"]
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=shard, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            raise SystemExit(f"{' '.join(command)} failed")
        output.seek(0)
        counts = Counter(finding["kind"] for finding in json.load(output).get("findings", []))
    return Run(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, counts)


def compare(name: str, against: str, pairs: list[tuple[Run, Run]]) -> None:
    audits = [ours for ours, _ in pairs]
    show(name, f"{sum(audits[0].report.values())} findings", against)
    show_pairs(pairs)
    show_cores(audits)


def with_teleporters(swb: Path, shard: Path, count: int) -> Run:
    """Audits with the stock teleporters replaced by random ones, most of which then do not work or strand players."""
    generator = random.Random(1)

    def place() -> dict[str, object]:
        index = generator.choice(list(PARTS))
        _, width, height = PARTS[index]
        return {"map": index, "loc": [generator.randrange(width), generator.randrange(height), 0]}

    entries = [{"src": place(), "dst": place()} for _ in range(count)]
    (shard / "Data/teleporters.json").write_text(json.dumps(entries, separators=(",", ":")))
    return run(swb, shard, "audit")


def measure(shared: Path, mosaic: Bake, runs: int) -> None:
    swb, shard = mosaic.swb, mosaic.client.parent / "shard"
    make_shard(shared, mosaic.client, shard)
    pairs = [(run(swb, shard, "audit"), run(swb, shard, "bake", "--force")) for _ in range(runs)]
    compare("six maps with the stock data", "against their bake", pairs)
    for kind, count in pairs[0][0].report.items():
        show(f"  {kind}", str(count))
    pairs = [(with_teleporters(swb, shard, 150_000), with_teleporters(swb, shard, 15_000)) for _ in range(runs)]
    compare("with 150,000 random teleporters", "against 15,000", pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED, help="the reference material")
    parser.add_argument("--swb", type=Path, help="the program to measure [default: a new release build]")
    parser.add_argument("--runs", type=int, default=RUNS, help="how often to measure each figure")
    arguments = parser.parse_args()
    shared: Path = arguments.shared.resolve()
    with unpacked_mosaic(shared / "worlds/mosaic.tar.xz", arguments.swb) as mosaic:
        measure(shared, mosaic, arguments.runs)


if __name__ == "__main__":
    main()
