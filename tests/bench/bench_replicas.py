"""Three NATS servers and three replicas, all on this machine's cores and its loopback."""

import contextlib
import os
import random
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from api import event, wait_until
from bench_setup import WORK, print_table
from cluster import Replica, nats_cluster

BATCH = 100
PROBES = 2_000
BULK_EVENTS = 500_000


def cpu_seconds(servers):
    fields = (Path(f"/proc/{one.process.pid}/stat").read_text().split() for one in servers)
    return sum(int(own[13]) + int(own[14]) for own in fields) / os.sysconf("SC_CLK_TCK")


def batch(item, size=BATCH):
    return [
        event(f"{random.getrandbits(128):032x}", f"user-{random.randrange(500_000)}", item)
        for _ in range(size)
    ]


@contextlib.contextmanager
def background_writes(replica, item, per_second):
    stop = threading.Event()

    def write():
        due = time.monotonic()
        while per_second and not stop.wait(due - time.monotonic()):
            replica.api.RecordEvents(events=batch(item))
            due += BATCH / per_second

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(write)
        yield
        stop.set()
        writer.result()


def probe(writer, reader, item):
    """Milliseconds for a write, for reading it elsewhere at once, and for that read again."""
    events = batch(item, 1)
    marks = [time.perf_counter()]
    position = writer.api.RecordEvents(events=events).log_position
    marks.append(time.perf_counter())
    for _ in range(2):
        reader.api.ask(*events[0].user_ids, min_log_position=position)
        marks.append(time.perf_counter())
    return [1e3 * (marks[step + 1] - marks[step]) for step in range(3)]


def print_lag(servers, item):
    def row(per_second):
        with background_writes(servers[2], item, per_second):
            probes = [probe(servers[0], servers[1], item) for _ in range(PROBES)]
        cuts = (statistics.quantiles(times, n=100) for times in zip(*probes, strict=True))
        return f"{per_second:,}", *(f"{own[49]:.2f}, {own[98]:.2f}" for own in cuts)

    header = ("Other events a second", "A write", "Reading it on another replica", "Reading again")
    print_table(header, map(row, (0, 5_000)))


def print_costs(nodes, servers, start_replica, item):
    batches = [batch(item) for _ in range(BULK_EVENTS // BATCH)]
    stored = nodes[0].stream()["state"]["bytes"]
    began, nats_before, ours_before = time.perf_counter(), cpu_seconds(nodes), cpu_seconds(servers)
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda events: servers[0].api.RecordEvents(events=events), batches)
        last = max(reply.log_position for reply in replies)
    wait_until(lambda: all(one.state().applied_position == last for one in servers))
    seconds = time.perf_counter() - began
    each = 1e6 / BULK_EVENTS / 3
    costs = {
        "Events a second, applied everywhere": BULK_EVENTS / seconds,
        "CPU of each replica, µs an event": (cpu_seconds(servers) - ours_before) * each,
        "CPU of each NATS server, µs an event": (cpu_seconds(nodes) - nats_before) * each,
        "Bytes an event in the stream": (nodes[0].stream()["state"]["bytes"] - stored)
        / BULK_EVENTS,
    }
    events = sum(1 for _ in servers[0].api.stored())
    began = time.perf_counter()
    start_replica("new")
    costs["Events a second as a new replica catches up"] = events / (time.perf_counter() - began)
    print_table(("In batches of 100", ""), costs.items())


def measure(subject):
    with contextlib.ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=WORK)))
        (folder / "models").symlink_to(subject.store() / "models")
        nodes = nats_cluster(folder)
        for node in nodes:
            cleanup.callback(node.kill)

        def start_replica(name):
            replica = Replica(folder, folder / name, ",".join(node.url for node in nodes))
            cleanup.callback(replica.kill)
            wait_until(replica.is_ready)
            return replica

        servers = [start_replica(name) for name in "abc"]
        item = servers[0].api.items("anyone")[0]
        print_lag(servers, item)
        print_costs(nodes, servers, start_replica, item)


def replicas(subjects):
    for subject in subjects:
        measure(subject)
