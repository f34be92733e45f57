"""Servers on one core, under `potluck bench` on another. Everything stays on loopback."""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import grpc
from bench_setup import (
    HERE,
    POTLUCK,
    PROGRAMS,
    SAMPLES,
    WORK,
    cost_of,
    on_core,
    output,
    print_table,
    start,
)
from matplotlib import pyplot
from potluck.v1 import recommender_pb2, recommender_pb2_grpc
from program import certify

SECONDS = 3
TOKEN = "0123456789abcdef" * 2
LOADS = (10, 30, 50, 70, 90)  # Per cent of the most that the server can answer.


class Server:
    def __init__(self, *command, pinned=True):
        began = time.perf_counter()
        with open(WORK / "server.log", "w") as log:
            core = on_core(0) if pinned else []
            self.process = start(*core, *command, stdout=subprocess.PIPE, stderr=log)
        self.address, *self.others = re.findall(r"127\.0\.0\.1:\d+", self.process.stdout.readline())
        self.start_seconds = time.perf_counter() - began

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.kill()

    def megabytes(self, field):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{field}:\s*(\d+)", status)[1]) * 1024 / 1e6

    def load(self, subject, *flags, seconds=SECONDS, meanwhile=None):
        """Calls `meanwhile` again and again while the load lasts."""
        command = (POTLUCK, "bench", "--server", self.address, "--ids", subject.ids(), "--json")
        with start(
            *on_core(1), *command, "--seconds", seconds, *flags, stdout=subprocess.PIPE
        ) as generator:
            while meanwhile and generator.poll() is None:
                meanwhile()
            result = json.load(generator.stdout)
        if result["failed"]:
            print(f"warning: calls failed: {result['failed']}", file=sys.stderr)
        return result

    def most_calls(self, subject, *flags, warm_up=8):
        self.load(subject, *flags, seconds=warm_up)  # Fills the caches.
        return self.load(subject, *flags, "--seed", 2)["per_second"]

    def most_json_calls(self, subject, scheme):
        report = output(
            *(*on_core(1), "wrk", "-t1", "-c32", f"-d{SECONDS}", "-s", HERE / "json_groups.lua"),
            *(
                "-H",
                f"Authorization: Bearer {TOKEN}",
                f"{scheme}://{self.others[0]}",
                subject.ids(),
            ),
        )
        if "Non-2xx" in report or "errors" in report:
            sys.exit(report)
        return float(re.search(r"Requests/sec:\s*(\S+)", report)[1])


def activate_copy(subject, version):
    """Servers get a store of their own, so that their events and versions can be thrown away."""
    models = subject.folder / "served/models"
    original = subject.store() / "models/000001"
    shutil.copytree(original, models / f"{version:06}", copy_function=os.link)
    (models / "ACTIVE.new").write_text(f"{version}\n")
    (models / "ACTIVE.new").replace(models / "ACTIVE")


def potluck_server(subject, *flags, pinned=True):
    store = subject.folder / "served"
    shutil.rmtree(store, ignore_errors=True)
    activate_copy(subject, 1)
    ports = ("--listen", "127.0.0.1:0", "--http", "127.0.0.1:0")
    return Server(POTLUCK, "serve", "--store", store, "--threads", 1, *ports, *flags, pinned=pinned)


def throughput(subjects):
    def row(subject):
        vectors = (subject.folder, subject.folder / "users.f32")
        subject.microseconds("top ten/1", *vectors)
        with potluck_server(subject) as server:
            ours = server.most_calls(subject)
        with Server(sys.executable, HERE / "faiss_peer.py", "serve", subject.folder) as server:
            python = server.most_calls(subject, warm_up=1)
        with Server(PROGRAMS / "empty_server") as server:
            empty = server.most_calls(subject, warm_up=1)
        return subject.name, ours, python, ours / python, empty, f"{ours / empty:.0%}"

    header = ("Calls a second", "Potluck", "Python and Faiss", "Ratio", "Empty server", "Share")
    print_table(header, map(row, subjects))


def protocols(subjects):
    certificate, key = certify(WORK, "server")
    (WORK / "tokens").write_text(f"bench read {TOKEN}\n")
    (WORK / "token").write_text(TOKEN)
    secured = ("--tls-cert", certificate, "--tls-key", key, "--tokens", WORK / "tokens")
    credentials = ("--tls-ca", certificate, "--token-file", WORK / "token")

    def row(subject):
        with potluck_server(subject) as server:
            plain = server.most_calls(subject), server.most_json_calls(subject, "http")
        with potluck_server(subject, *secured) as server:
            calls = server.most_calls(subject, *credentials)
            return subject.name, *plain, calls, server.most_json_calls(subject, "https")

    header = ("Calls a second", "gRPC", "JSON", "gRPC, TLS and a token", "JSON, TLS and a token")
    print_table(header, map(row, subjects))


def swapper(subject, server):
    """Activates a new version, and waits until the server has followed."""
    stub = recommender_pb2_grpc.RecommenderStub(grpc.insecure_channel(server.address))
    request = recommender_pb2.RecommendForGroupRequest(member_ids=["nobody"])

    def swap():
        wanted = 1 + stub.RecommendForGroup(request).model_version
        activate_copy(subject, wanted)
        while stub.RecommendForGroup(request).model_version != wanted:
            time.sleep(0.2)

    return swap


def writer(subject, server):
    """Records ten visits by different users, about twenty times a second."""
    stub = recommender_pb2_grpc.RecommenderStub(grpc.insecure_channel(server.address))
    users = subject.ids().read_text().splitlines()
    reply = stub.RecommendForGroup(recommender_pb2.RecommendForGroupRequest(member_ids=users[:1]))
    numbers = itertools.count()

    def write():
        request = recommender_pb2.RecordEventsRequest()
        for item, number in zip(reply.items, numbers, strict=False):
            user = users[number % len(users)]
            request.events.add(event_id=f"bench-{number}", user_ids=[user], item_id=item.item_id)
        stub.RecordEvents(request)
        time.sleep(0.05)

    return write


def draw_latencies(most, results):
    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(6.4, 3.2), layout="constrained")
    for name in ("p99", "p90", "p50"):
        latencies = [result["latency_ms"][name] for result in results]
        axes.plot([most * load / 100 for load in LOADS], latencies, "o-", label=name)
    axes.set(xlabel="calls a second", ylabel="latency, ms", yscale="log", xlim=0)
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3, which="both")
    axes.legend()
    figure.savefig(WORK / "latency.svg", metadata={"Date": None})


def latency(subjects):
    for subject in subjects:
        print_latencies(subject)


def print_latencies(subject):
    with potluck_server(subject) as server:
        most = server.most_calls(subject)
        results = {
            f"{load}% load": server.load(subject, "--rate", most * load / 100) for load in LOADS
        }
        draw_latencies(most, results.values())
        for name, disturber in (("under writes", writer), ("during swaps", swapper)):
            results[f"50% load, {name}"] = server.load(
                subject, "--rate", most / 2, meanwhile=disturber(subject, server)
            )
    with Server(PROGRAMS / "empty_server") as server:  # Shows the machine's own stalls.
        results["empty server, same rate"] = server.load(subject, "--rate", most / 2)
    rows = []
    for name, result in results.items():
        median, tail = result["latency_ms"]["p50"], result["latency_ms"]["p99"]
        rows.append((name, result["per_second"], median, tail, tail / median))
    print_table((subject.name, "Calls a second", "p50, ms", "p99, ms", "Ratio"), rows)


def export_seconds(subject):
    """Of as many live events as the sample has visits, through a server."""
    users = subject.ids().read_text().splitlines()
    with potluck_server(subject) as server:
        stub = recommender_pb2_grpc.RecommenderStub(grpc.insecure_channel(server.address))
        for first in range(0, SAMPLES[subject.name][2], 10_000):
            request = recommender_pb2.RecordEventsRequest()
            for number in range(first, first + 10_000):
                user = users[number % len(users)]
                request.events.add(event_id=f"bench-{number}", user_ids=[user], item_id="item")
            stub.RecordEvents(request)
        return cost_of(POTLUCK, "events", "export", "--csv", "--server", server.address).seconds


def footprint(subjects):
    def row(subject):
        with potluck_server(subject, pinned=False) as server:
            start_seconds = server.start_seconds
        with potluck_server(subject) as server:
            ready = server.megabytes("VmRSS")
            calls = server.most_calls(subject)
            loaded = server.megabytes("VmRSS")
            swapper(subject, server)()
            peak = server.megabytes("VmHWM")
        return subject.name, start_seconds, ready, loaded, peak, calls

    header = ("", "Ready, s", "MB when ready", "MB under load", "MB in a swap", "Calls a second")
    print_table(header, map(row, subjects))
