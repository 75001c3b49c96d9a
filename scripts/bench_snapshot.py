#!/usr/bin/env python3
"""Measures reading snapshots of the mosaic, turn about with a bake of it, and refusing bad ones. Needs Linux."""

import argparse
import gzip
import json
import os
import random
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench_bake import HEIGHT, PROJECT, RUNS, WIDTH, Bake, Run, show, show_pairs, unpacked_mosaic

THINGS = 250_000
FIRST_SERIAL = 0x40000000
MAP = {"index": 1, "name": "Trammel", "fileIndex": 1, "width": WIDTH, "height": HEIGHT}
HEADER = {"kind": "snapshot", "version": 1, "rules": "modernuo", "maps": [MAP], "clientFolders": ["."]}


def things(count: int) -> Iterator[dict[str, Any]]:
    """Of each 100, 1 is a private house, 4 are spawners, 3 teleporters and 2 locked doors.

    All are on the one map and scattered evenly, which is dearer than a real world's towns.
    """
    chance = random.Random(1)
    for number in range(count):
        x, y, share = chance.randrange(WIDTH), chance.randrange(HEIGHT), number % 100
        more: dict[str, Any]
        if share < 1:
            kind, name, more = "multi", "SmallOldHouse", {"id": 100, "private": [[x - 3, y - 3, x + 4, y + 4]]}
        elif share < 5:
            bounds, entries = [[x - 5, y - 5, -128, x + 6, y + 6, 128]], [{"name": "Orc", "is": "walker"}] * 2
            kind, name, more = "spawner", "Spawner", {"bounds": bounds, "count": 3, "entries": entries}
        elif share < 8:
            kind, name, more = "teleporter", "Teleporter", {"id": 0x1BC3, "to": [[1, y, y, 0]]}
        elif share < 10:
            kind, name, more = "item", "MetalDoor", {"id": 0x675, "locked": True}
        else:
            kind, name, more = "item", f"Furniture{chance.randrange(500)}", {"id": chance.randrange(2, 0x3000)}
        yield {"kind": kind, "serial": FIRST_SERIAL + number, "class": name, "map": 1, "at": [x, y, 0], **more}


def write(path: Path, count: int) -> Path:
    with gzip.open(path, "wt", compresslevel=1) as file:
        for lines in ([HEADER], things(count), [{"kind": "end"}]):
            file.writelines(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    return path


def step(swb: Path, snapshot: Path, status: int = 0) -> Run:
    """One step, for which the whole snapshot is read and placed."""
    command = [str(swb), "step", "--snapshot", str(snapshot), "1500", "1600", "0", "N"]
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, ending, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(ending)
    if process.returncode != status:
        raise SystemExit(f"{' '.join(command)} ended with status {process.returncode}")
    return Run(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, {})


def compare(mosaic: Bake, name: str, snapshot: Path, status: int = 0) -> None:
    pairs = [(step(mosaic.swb, snapshot, status), mosaic.run("--force")) for _ in range(RUNS)]
    show(name, f"{snapshot.stat().st_size / 1e6:.1f} MB", "against a bake")
    show_pairs(pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=PROJECT.parent / "shared", help="the reference material")
    parser.add_argument("--swb", type=Path, help="the program to measure [default: a new release build]")
    arguments = parser.parse_args()
    worlds: Path = arguments.shared.resolve() / "worlds"
    with unpacked_mosaic(worlds / "mosaic.tar.xz", arguments.swb) as mosaic:
        for name in ["multi.idx", "multi.mul"]:
            shutil.copy(worlds / "tokuno" / name, mosaic.client)
        path = mosaic.client / "snapshot.jsonl.gz"
        for count in [THINGS, 10 * THINGS]:
            compare(mosaic, f"{count:,} things", write(path, count))
        megabyte = gzip.compress(json.dumps({"kind": "note", "text": "a" * 2**20}).encode() + b"\n")
        path.write_bytes(gzip.compress(json.dumps(HEADER).encode() + b"\n") + megabyte * 4096)
        compare(mosaic, "refused: inflates to 4 GiB", path, status=2)


if __name__ == "__main__":
    main()
