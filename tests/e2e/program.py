"""Runs the real program, on tables small enough to know the right answers."""

import csv
import json
import os
import random
import re
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

POTLUCK = os.environ["POTLUCK"]
ANY_PORT = "127.0.0.1:0"
DAY = 86_400
START = 1_700_006_400  # 2023-11-15T00:00:00Z

# Two clubs, whose members go only to their own club's places.
CLUBS = ("jazz", "hike")
JAZZ_FANS = ("jazz-fan-1", "jazz-fan-2", "jazz-fan-3")
HOSTILE_TITLE = "Café \x1b[2J\x9b"


def _make_visits():
    chance = random.Random(1)
    return [
        (f"{club}-fan-{fan}", f"{club}-{place}", chance.choice((4, 5)), START + day * DAY)
        for club in CLUBS
        for fan in range(20)
        for place, day in zip(chance.sample(range(12), 7), chance.sample(range(60), 7), strict=True)
    ]


VISITS = _make_visits()


def write_tables(folder):
    # A pair's outing repeats a visit of its first member, and is a new one for the second.
    pairs = [(user, item, time) for user, item, _, time in VISITS[::3] if int(user[9:]) >= 10]
    tables = {
        "interactions": [("user", "item", "rating", "timestamp"), *VISITS],
        "groups": [("group", "user")]
        + [(user, member) for user, _, _ in pairs for member in (user, f"{user[:4]}-fan-9")],
        "group_interactions": [("group", "item", "timestamp"), *pairs],
        "friends": [("user", "friend")]
        + [(f"{club}-fan-{fan}", f"{club}-fan-{fan + 1}") for club in CLUBS for fan in range(19)],
        "items": [("item", "title", "tags")]
        + [
            (f"{club}-{place}", f"Place {place}" if place else HOSTILE_TITLE, f"{club}|{place % 2}")
            for club in CLUBS
            for place in range(12)
        ],
    }
    folder.mkdir()
    for name, rows in tables.items():
        with open(folder / f"{name}.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)


def potluck(*arguments, **options):
    command = [POTLUCK, *arguments]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", **options
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def certify(folder, name):
    """Makes a self-signed certificate, which is its own authority, and its key."""
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30"
    command += f" -subj /CN={name} -addext subjectAltName=IP:127.0.0.1"
    arguments = [*command.split(), "-out", certificate, "-keyout", key]
    subprocess.run(arguments, check=True, capture_output=True)
    return certificate, key


class Server:
    """`potluck serve` on free ports."""

    def __init__(self, store, *flags, listen=ANY_PORT, **options):
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [POTLUCK, "serve", "--store", store, "--listen", listen, "--http", ANY_PORT, *flags],
            stdout=subprocess.PIPE,
            stderr=self._log,
            encoding="utf-8",
            **options,
        )
        addresses = re.findall(r"127\.0\.0\.\d+:\d+", self.process.stdout.readline())
        if not addresses:
            raise RuntimeError(self.log())
        self.grpc, self.http = addresses

    def log(self):
        return os.pread(self._log.fileno(), 1 << 24, 0).decode()

    def kill(self):
        with self.process:
            self.process.kill()
        self._log.close()


class TrainedCase(unittest.TestCase):
    """Trains version 1 into `store` once for all the tests of a class."""

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.data = cls.folder / "data"
        cls.store = cls.folder / "store"
        write_tables(cls.data)
        trained = potluck("train", cls.data, "--store", cls.store, "--threads", "1")
        if trained.returncode != 0:
            raise RuntimeError(trained.stderr)

    def serve(self, *flags):
        server = Server(self.store, *flags)
        self.addCleanup(server.kill)
        return server

    def output(self, *arguments):
        result = potluck(*arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def reply(self, *arguments):
        return json.loads(self.output("recommend", "--json", *arguments))

    def assert_fails(self, status, words, *arguments):
        result = potluck(*arguments)
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        self.assertIn(words, result.stderr)
