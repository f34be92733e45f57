"""Holds a server at five times its capacity, among bad calls, writes and swaps, and prints each
period's useful throughput and memory. It stays on loopback and ends by itself.

Usage: soak.py STORE DATA [SECONDS], where STORE has versions 1 and 2 from DATA and may be written
to. POTLUCK and PYTHONPATH are as for the end-to-end tests; `./run soak` sets everything up.
"""

import contextlib
import itertools
import json
import os
import random
import subprocess
import sys
import threading

import grpc
from api import Api, event
from program import POTLUCK, Server
from web import JSON, fetch, samples

PERIODS = 6
DEAR = ("--size", "30", "--aggregation", "fair", "--timeout", "2")


def load(server, data, seconds, *flags):
    command = [POTLUCK, "bench", "--server", server.grpc, "--data", data, *DEAR, "--json", *flags]
    return json.loads(subprocess.check_output([*command, "--seconds", str(seconds)]))


def harass(server, stop):
    api, chance = Api(server.grpc), random.Random(1)
    raw = api.channel.unary_unary("/potluck.v1.Recommender/RecommendForGroup")
    items = api.items("anyone", limit=100)
    for turn in itertools.count():
        if stop.wait(0.1):
            return
        users = (f"soak-{chance.randrange(1000)}" for _ in range(20))
        api.record(*(event(f"{turn}-{user}", user, items[turn % len(items)]) for user in users))
        assert fetch(server, "/readyz")[0] == 200
        fetch(server, "/v1/RecommendForGroup", "POST", chance.randbytes(100), JSON)
        with contextlib.suppress(grpc.RpcError):
            raw(chance.randbytes(100) if turn % 50 else b"\x0a\x00" * 1_000_000, timeout=10)
        if turn % 50 == 0:
            api.ActivateVersion(version=1 + turn // 50 % 2)


def main(store, data, seconds="600"):
    # The server gets a core to itself, and everything else shares another.
    own, other = sorted(os.sched_getaffinity(0))[:2]
    os.sched_setaffinity(0, {own})
    server = Server(store, "--threads", "1")
    os.sched_setaffinity(0, {other})
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(server.kill)
        peak = max(load(server, data, 3, "--in-flight", "8")["per_second"] for _ in range(2))
        print(f"Peak: {peak:.0f} calls a second. Offering five times that.")
        stop = threading.Event()
        harasser = threading.Thread(target=harass, args=(server, stop))
        harasser.start()
        cleanup.callback(harasser.join)
        cleanup.callback(stop.set)
        for _ in range(PERIODS):
            result = load(server, data, float(seconds) / PERIODS, "--rate", str(5 * peak))
            memory = samples(server)["process_resident_memory_bytes"] / 2**20
            share = result["per_second"] / peak
            print(f"{share:4.0%} of the peak, {memory:4.0f} MiB,", result["failed"], flush=True)
            assert harasser.is_alive()


if __name__ == "__main__":
    main(*sys.argv[1:])
