"""Holds a server at five times its capacity, among bad calls, writes and swaps. It fails unless the
useful throughput is 80% of the peak and memory is level. It stays on loopback and ends by itself.

Usage: soak.py STORE DATA [SECONDS], where STORE has versions 1 and 2 from DATA and may be written
to. POTLUCK and PYTHONPATH are as for the end-to-end tests; `./run soak` sets everything up.
"""

import contextlib
import json
import os
import random
import statistics
import subprocess
import sys
from http.client import HTTPException

import grpc
from api import Api, event
from program import POTLUCK, Server
from web import JSON, fetch, samples

PERIODS = 20
LEAST_COST = 0.0011  # Seconds a request, so that refusing is not the whole load.
TOO_MANY_VALUES = b"\x0a\x00" * 1_000_000
TOO_MANY_BYTES = 257 << 20


def start_load(server, data, size, seconds, *flags):
    request = ("--size", size, "--aggregation", "fair", "--timeout", 2)
    words = (POTLUCK, "bench", "--server", server.grpc, "--data", data, "--json", *request)
    return subprocess.Popen(
        map(str, (*words, "--seconds", seconds, *flags)), stdout=subprocess.PIPE
    )


def capacity(server, data, size):
    with start_load(server, data, size, 3, "--in-flight", 8) as generator:
        return json.load(generator.stdout)["per_second"]


def assert_refused(call, request):
    with contextlib.suppress(grpc.RpcError):
        call(request, timeout=20)
        raise AssertionError("a bad call was answered")


def harass(server, generator, chance):
    """Until the generator ends."""
    api = Api(server.grpc)
    raw = api.channel.unary_unary("/potluck.v1.Recommender/RecommendForGroup")
    items = api.items("anyone", limit=100)
    assert_refused(raw, bytes(TOO_MANY_BYTES))
    with contextlib.suppress(OSError, HTTPException):  # It may hang up before the body is sent.
        assert fetch(server, "/v1/RecommendForGroup", "POST", bytes(5 << 20), JSON)[0] == 413
    turn = 0
    while generator.poll() is None:
        visits = ((f"soak-{chance.randrange(1000)}", chance.choice(items)) for _ in range(20))
        api.record(*(event(chance.randbytes(8).hex(), *visit) for visit in visits))
        assert fetch(server, "/readyz")[0] == 200
        assert fetch(server, "/v1/RecommendForGroup", "POST", chance.randbytes(100), JSON)[0] >= 400
        assert_refused(raw, chance.randbytes(100) if turn % 50 else TOO_MANY_VALUES)
        if turn % 50 == 0:
            api.ActivateVersion(version=3 - api.ask("anyone").model_version)
        turn += 1
        with contextlib.suppress(subprocess.TimeoutExpired):
            generator.wait(0.1)
    api.channel.close()


def soak(server, data, seconds):
    size = 30
    while 1 / max(capacity(server, data, size) for _ in range(3)) < LEAST_COST:
        size += 10
    print(f"Fair lists for {size} members.")
    # A shared machine's speed drifts, so the peak is measured again after each period.
    peaks, answered, memory = [capacity(server, data, size)], [], []
    chance = random.Random(1)
    for _ in range(PERIODS):
        rate = ("--rate", 5 * statistics.mean(peaks))
        with start_load(server, data, size, seconds / PERIODS, *rate) as generator:
            harass(server, generator, chance)
            result = json.load(generator.stdout)
        answered.append(result["per_second"])
        memory.append(samples(server)["process_resident_memory_bytes"] / 2**20)
        peaks.append(capacity(server, data, size))
        print(
            f"{answered[-1]:5.0f} a second, peak {peaks[-1]:5.0f}, {memory[-1]:4.0f} MiB,",
            result["failed"],
            flush=True,
        )
    share = statistics.mean(answered) / statistics.mean(peaks)
    growth = max(memory[PERIODS // 2 :]) / max(memory[: PERIODS // 2]) - 1
    print(f"{share:.0%} of the mean peak of {statistics.mean(peaks):.0f} calls a second.")
    print(f"The second half's most memory is {growth:+.0%} on the first's.")
    return share >= 0.8 and growth <= 0.1


def main(store, data, seconds="600"):
    # The server gets a core to itself, and everything else shares another.
    own, other = sorted(os.sched_getaffinity(0))[:2]
    os.sched_setaffinity(0, {own})
    server = Server(store, "--threads", "1")
    os.sched_setaffinity(0, {other})
    try:
        sys.exit(0 if soak(server, data, float(seconds)) else "The server did not hold up.")
    finally:
        server.kill()


if __name__ == "__main__":
    main(*sys.argv[1:])
