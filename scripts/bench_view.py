#!/usr/bin/env python3
"""Measures `swb view` on the mosaic beside a bake in the same run. It asks what the page asks, with no browser.

Needs Linux and two idle cores.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from http import HTTPStatus
from pathlib import Path
from typing import Any

from bench_bake import HEIGHT, PROJECT, WIDTH, Bake, other_program, show, spread, unpacked_mosaic

TILE_SIDE = 256
# In a window of 1280 x 720, the page shows the whole mosaic at this level, and asks for so many tiles at once.
WHOLE_LEVEL, AT_ONCE = 3, 3
RUNS = 3
PAIRS = 15
COLOUR_FILE_BYTES = 163_768
MOVERS = ["creature,doors", "player,doors", "creature,swim", "creature,swim,no-walk"]


@dataclass(frozen=True)
class Server:
    address: str
    pid: int

    def get(self, question: str) -> bytes:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        while True:
            with opener.open(f"{self.address}api/{question}") as reply:
                if reply.status == HTTPStatus.OK:
                    return bytes(reply.read())

    def json(self, question: str) -> dict[str, Any]:
        return dict(json.loads(self.get(question)))

    def draw_whole(self, *layers: str, more: str = "") -> None:
        side = TILE_SIDE << WHOLE_LEVEL
        tiles = [f"x={x // side}&y={y // side}" for x in range(0, WIDTH, side) for y in range(0, HEIGHT, side)]
        questions = [f"tile?map=1&layer={layer}&level={WHOLE_LEVEL}&{tile}{more}" for layer in layers for tile in tiles]
        with ThreadPoolExecutor(AT_ONCE) as pool:
            list(pool.map(self.get, questions))

    def processor_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> float:
        return int(Path(f"/proc/{self.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


@contextmanager
def serving(bake: Bake) -> Iterator[Server]:
    command = [str(bake.swb), "view", "--client", ".", "--map", "1", "--size", bake.size, "--port", "0", "--no-open"]
    with subprocess.Popen(command, cwd=bake.client, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout
            yield Server(process.stdout.readline().decode().strip(), process.pid)
        finally:
            process.terminate()


def first_picture(bake: Bake, layer: str) -> float:
    started = time.perf_counter()
    with serving(bake) as server:
        server.get("map?map=1")
        server.draw_whole(layer)
        return time.perf_counter() - started


def close_tiles(server: Server, layer: str, dice: random.Random) -> list[float]:
    seconds = []
    for _ in range(100):
        x, y = dice.randrange(WIDTH // TILE_SIDE), dice.randrange(HEIGHT // TILE_SIDE)
        started = time.perf_counter()
        server.get(f"tile?map=1&layer={layer}&level=0&x={x}&y={y}")
        seconds.append(time.perf_counter() - started)
    return seconds


def tile_processor_time(server: Server, layer: str, seed: int) -> float:
    before = server.processor_seconds()
    count = len(close_tiles(server, layer, random.Random(seed)))
    return (server.processor_seconds() - before) / count


def save(server: Server, client: Path, dice: random.Random) -> tuple[float, float]:
    """Changes one cell's land, and times from the last write to the whole picture, and to what was cut off."""
    news = before = server.json("news")
    with (client / "map1.mul").open("r+b") as land:
        land.seek(dice.randrange(WIDTH * HEIGHT // 64) * 196 + 4)
        land.write(dice.randbytes(3))
    started = time.perf_counter()
    while news["reading"] == before["reading"]:
        news = server.json(f"news?known={news['version']}")
    if not server.json("map?map=1")["changed"]["count"]:
        raise SystemExit("the save changed no cell")
    server.draw_whole("colours", "changes")
    drawn = time.perf_counter()
    server.get("regions?map=1")
    return drawn - started, time.perf_counter() - started


def browse(server: Server, client: Path, dice: random.Random) -> None:
    """Uses all that takes memory, for several movers, with a save between them."""
    for mover in MOVERS:
        server.draw_whole("colours", "regions", more=f"&mover={mover}")
        server.get("findings?map=1")
        for _ in range(10):
            start, goal = (f"{dice.randrange(WIDTH)},{dice.randrange(HEIGHT)}" for _ in range(2))
            server.get(f"route?map=1&from={start}&to={goal}&mover={mover}")
        save(server, client, dice)


def measure(bake: Bake) -> None:
    dice = random.Random(1)
    show("a bake", spread([bake.run("--force").wall for _ in range(RUNS)], "s"))
    show("from the start to the whole picture", spread([first_picture(bake, "colours") for _ in range(RUNS)], "s"))
    with serving(bake) as server:
        rounds = [close_tiles(server, "colours", dice) for _ in range(RUNS)]
        show("a close-up tile", spread([1000 * statistics.median(times) for times in rounds], "ms"))
        show("  the slowest of 100", spread([1000 * max(times) for times in rounds], "ms"))
        saves = []
        for _ in range(RUNS):
            server.get("regions?map=1")
            saves.append(save(server, bake.client, dice))
        show("from a save to the whole picture", spread([drawn for drawn, _ in saves], "s"))
        show("  and to the areas cut off", spread([areas for _, areas in saves], "s"))
        browse(server, bake.client, dice)
        server.get("findings?map=1")
        show("peak memory", f"{server.peak_megabytes():.0f} MB")
        before = server.processor_seconds()
        time.sleep(5)
        show("processor time in 5 s of waiting", f"{server.processor_seconds() - before:.2f} s")


def compare(ours: Bake, theirs: Bake) -> None:
    """Each of our two looks against the other program's heights, in turn, since a machine's speed drifts."""
    layers = ["terrain", "colours", "terrain"]

    def show_rounds(label: str, rounds: list[list[float]]) -> None:
        ratios = [spread([times[side] / times[0] for times in rounds], "times") for side in [1, 2]]
        show(label, spread([1000 * times[0] for times in rounds], "ms"), *ratios)

    show("", "the other program", "game's colours", "heights")
    rounds = [list(map(first_picture, [theirs, ours, ours], layers)) for _ in range(PAIRS)]
    show_rounds("from the start to the whole picture", rounds)
    with serving(theirs) as their, serving(ours) as our:
        sides = list(zip([their, our, our], layers, strict=True))
        rounds = [[tile_processor_time(server, layer, seed) for server, layer in sides] for seed in range(PAIRS)]
    show_rounds("a close-up tile, processor time", rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mosaic", type=Path, default=PROJECT.parent / "shared/worlds/mosaic.tar.xz")
    parser.add_argument("--swb", type=Path, help="the program to measure [default: a new release build]")
    parser.add_argument("--against", metavar="COMMIT", help="a commit to build and compare with, or a built program")
    arguments = parser.parse_args()
    other = other_program(arguments.against)
    with unpacked_mosaic(arguments.mosaic, arguments.swb) as mosaic:
        # The mosaic has no colours of its own.
        (mosaic.client / "radarcol.mul").write_bytes(random.Random(1).randbytes(COLOUR_FILE_BYTES))
        if other:
            compare(mosaic, replace(mosaic, swb=other))
        else:
            measure(mosaic)


if __name__ == "__main__":
    main()
