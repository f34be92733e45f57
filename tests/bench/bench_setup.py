"""The programs, data sets and models of the benchmarks. What is made is kept in build/bench."""

import csv
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
WORK = BUILD / "bench"
POTLUCK = BUILD / "potluck"
PROGRAMS = BUILD / "tests/bench"

# Users, items, visits and outings.
SAMPLES = {
    "Y": (35_000, 23_000, 480_000, 24_000),
    "D": (71_000, 60_000, 3_400_000, 110_000),
    "10Y": (350_000, 230_000, 4_800_000, 240_000),
    "XL": (1_000_000, 1_000_000, 30_000_000, 1_000_000),
}


def on_core(number):
    """The start of a command that stays on one of the cores that this process may use."""
    return ["taskset", "-c", sorted(os.sched_getaffinity(0))[number]]


def start(*command, **options):
    return subprocess.Popen([str(word) for word in command], text=True, **options)


def output(*command):
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{result.stderr}")
    return result.stdout


def figures(*command):
    return json.loads(output(*command))


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost_of(*command):
    began = time.perf_counter()
    with open(WORK / "last.log", "w") as log:
        process = start(*command, stdout=subprocess.DEVNULL, stderr=log)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{process.args} failed; see {log.name}")
    seconds = time.perf_counter() - began
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3)


def print_table(header, rows):
    print("\n| " + " | ".join(header) + " |\n|---|" + "--:|" * (len(header) - 1))
    for row in rows:
        print("| " + " | ".join(map(as_cell, row)) + " |", flush=True)


def as_cell(value):
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if value >= 100 or isinstance(value, int) else f"{value:.3g}"


class Subject:
    """A sample by its name, or a folder of real data."""

    def __init__(self, name, real_data):
        self.name = name
        self.folder = WORK / name
        self.folder.mkdir(parents=True, exist_ok=True)
        self._tables = self.folder / "tables" if name in SAMPLES else real_data / name

    def tables(self):
        if self.name in SAMPLES and not self._tables.exists():
            flags = zip(("users", "items", "visits", "outings"), SAMPLES[self.name], strict=True)
            output(POTLUCK, "sample", self._tables, *(f"--{flag}={size}" for flag, size in flags))
        return self._tables

    def store(self):
        store = self.folder / "store"
        if (store / "models/ACTIVE").exists():
            return store
        print(f"Training on {self.name}", file=sys.stderr)
        cost = cost_of(POTLUCK, "train", self.tables(), "--store", store)
        (self.folder / "training.json").write_text(json.dumps(cost))
        return store

    def training_cost(self):
        self.store()
        return Cost(*json.loads((self.folder / "training.json").read_text()))

    def ids(self):
        """A file of all the users with visits of their own."""
        path = self.folder / "ids.txt"
        if not path.exists():
            with open(self.tables() / "interactions.csv", newline="") as file:
                rows = csv.reader(file)
                column = next(rows).index("user")
                path.write_text("\n".join(sorted({row[column] for row in rows})) + "\n")
        return path

    def random_groups(self, count):
        path = self.folder / "groups.csv"
        ids = self.ids().read_text().splitlines()
        chance = random.Random(1)
        rows = (f"{group},{user}\n" for group in range(count) for user in chance.sample(ids, 5))
        path.write_text("group,user\n" + "".join(rows))
        return path

    def microseconds(self, pattern, *exports):
        """Of each of model_bench's benchmarks that match: the median of three runs."""
        report = figures(
            *on_core(0),
            *(PROGRAMS / "model_bench", self.store(), self.ids(), *exports),
            f"--benchmark_filter={pattern}",
            "--benchmark_min_time=0.15",
            "--benchmark_repetitions=3",
            "--benchmark_enable_random_interleaving",
            "--benchmark_format=json",
        )
        medians = [run for run in report["benchmarks"] if run.get("aggregate_name") == "median"]
        medians.sort(key=lambda run: (run["family_index"], run["per_family_instance_index"]))
        return {run["run_name"]: run["real_time"] / 1e3 for run in medians}
