"""Prints the tables of docs/speed.md. `./run bench` installs the peers and calls this."""

import argparse
import itertools
import json
import sys
from pathlib import Path

import bench_replicas
import bench_serving
from bench_setup import (
    HERE,
    POTLUCK,
    PROGRAMS,
    SAMPLES,
    Subject,
    cost_of,
    figures,
    on_core,
    print_table,
)


def search(subjects):
    def row(subject):
        ours = subject.microseconds("top ten|float scan", subject.folder)
        faiss = figures(
            *on_core(0), sys.executable, HERE / "faiss_peer.py", "search", subject.folder
        )
        alone, scan, batch = ours["top ten/1"], ours["float scan"], ours["top ten/256"]
        return (
            f"{subject.name}: {faiss['items']:,} × {faiss['width']}",
            *(alone, scan, faiss["1"], min(scan, faiss["1"]) / alone),
            *(batch, faiss["256"], faiss["256"] / batch),
        )

    header = ("µs a query", "Potluck", "Float scan", "Faiss", "Ratio")
    print_table((*header, "Potluck, batch", "Faiss, batch", "Ratio"), map(row, subjects))


def requests(subjects):
    times = [subject.microseconds("request/") for subject in subjects]

    def cell(own, name):
        if name not in own:
            return "no such model"
        return f"{own[name]:.0f} ({own[name] / own['request/default']:.1f})"

    print_table(
        ("µs (times the default)", *(subject.name for subject in subjects)),
        ((name.removeprefix("request/"), *(cell(own, name) for own in times)) for name in times[0]),
    )


def ratings(subjects):
    for subject in subjects:
        results = figures(PROGRAMS / "train_bench", "ratings", subject.tables())
        peer = figures(sys.executable, HERE / "surprise_peer.py", subject.tables())
        print_table(
            (subject.name, "Seconds", "RMSE", "Times as fast as Surprise"),
            (
                (name, one["seconds"], f"{one['rmse']:.4f}", peer["seconds"] / one["seconds"])
                for name, one in {**results, "Surprise's SVD++": peer}.items()
            ),
        )


def als(subjects):
    print_table(
        ("ALS", "Seconds", "Loss"),
        (
            (one.name, *figures(PROGRAMS / "train_bench", "als", one.tables()).values())
            for one in subjects
        ),
    )


def cagr(subjects):
    def row(subject):
        batches = subject.folder / "batches.json"
        ours = figures(PROGRAMS / "cagr_bench", "train", subject.tables(), batches)
        peer = figures(sys.executable, HERE / "torch_peer.py", batches, json.dumps(ours))
        speeds = ours["per_second"], peer["per_second"]
        return subject.name, *speeds, speeds[0] / speeds[1]

    print_table(("CAGR, examples a second", "Potluck", "PyTorch", "Ratio"), map(row, subjects))


def training(subjects):
    header = ("`potluck train`", "Seconds", "CPU seconds", "MB")
    print_table(header, ((subject.name, *subject.training_cost()) for subject in subjects))


def first_outings(subject, count):
    """A test folder that is good for timing alone: the model has seen these outings."""
    test = subject.folder / "test"
    test.mkdir(exist_ok=True)
    with open(subject.tables() / "group_interactions.csv") as file:
        header, *outings = itertools.islice(file, 1 + count)
    (test / "group_interactions.csv").write_text(header + "".join(outings))
    wanted = {"group"} | {line.split(",")[0] for line in outings}
    with open(subject.tables() / "groups.csv") as file:
        members = [line for line in file if line.split(",")[0] in wanted]
    (test / "groups.csv").write_text("".join(members))
    return test


def scaling(subjects):
    def seconds(subject):
        tables, store = subject.tables(), ("--store", subject.store())
        someone = subject.ids().read_text().split("\n", 1)[0]
        test = ("--test", first_outings(subject, 1000))
        commands = {
            "`--help`": ("--help",),
            "`recommend --store`, one group": ("recommend", *store, someone),
            "`recommend --groups`, 20,000 groups": (
                *("recommend", *store),
                *("--groups", subject.random_groups(20_000)),
            ),
            "`evaluate --store`, 1,000 outings": ("evaluate", tables, *store, *test),
            "`groups`": ("groups", tables),
        }
        times = {name: cost_of(POTLUCK, *command).seconds for name, command in commands.items()}
        times["`events export`, one for each visit"] = bench_serving.export_seconds(subject)
        times["centralities"] = figures(PROGRAMS / "cagr_bench", "centralities", tables)["seconds"]
        return times

    times = [seconds(subject) for subject in subjects]
    print_table(
        ("Seconds", *(subject.name for subject in subjects), "Growth"),
        ((job, *(own[job] for own in times), times[-1][job] / times[0][job]) for job in times[0]),
    )


# Each with the data that it runs on, unless told otherwise.
SECTIONS = {
    "training": (training, ["ml-latest-small", "weeplaces", "Y", "D", "10Y", "XL"]),
    "search": (search, ["Y", "D", "XL"]),
    "requests": (requests, ["Y", "weeplaces"]),
    "throughput": (bench_serving.throughput, ["Y", "weeplaces"]),
    "protocols": (bench_serving.protocols, ["Y", "weeplaces"]),
    "latency": (bench_serving.latency, ["Y"]),
    "footprint": (bench_serving.footprint, ["Y", "D", "XL"]),
    "cagr": (cagr, ["Y"]),
    "ratings": (ratings, ["movielens-split"]),
    "als": (als, ["weeplaces"]),
    "scaling": (scaling, ["Y", "10Y"]),
    "replicas": (bench_replicas.replicas, ["Y"]),
}


def main():
    parser = argparse.ArgumentParser("./run bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--data", type=Path, help="a folder of real data sets; without it, none")
    parser.add_argument("--on", nargs="+", metavar="NAME", help="these samples or data sets only")
    arguments = parser.parse_args()
    for section in arguments.sections:
        if section not in SECTIONS:
            parser.error(f"there is no section {section}")
    for section in arguments.sections or SECTIONS:
        run, usual = SECTIONS[section]
        subjects = []
        for name in arguments.on or usual:
            if name in SAMPLES or (arguments.data and (arguments.data / name).is_dir()):
                subjects.append(Subject(name, arguments.data))
            else:
                print(f"{section}: skipped {name}, which is not in --data", file=sys.stderr)
        if subjects:
            run(subjects)


if __name__ == "__main__":
    main()
