"""`potluck bench` against a real server on loopback."""

import json
import signal
import subprocess
import time
import unittest
import urllib.request

from program import JAZZ_FANS, POTLUCK, TrainedCase


def has_had_calls(server, count):
    with urllib.request.urlopen(f"http://{server.http}/metrics") as page:
        lines = page.read().decode().splitlines()
    mine = (line for line in lines if 'method="RecommendForGroup"' in line and 'code="OK"' in line)
    return sum(float(line.split()[-1]) for line in mine) >= count


class BenchTest(TrainedCase):
    def bench(self, server, *flags):
        return ("bench", "--server", server.grpc, "--data", self.data, *flags)

    def test_makes_the_calls_that_the_rate_asks_for(self):
        server = self.serve()
        flags = ("--rate", "50", "--seconds", "0.4", "--json")
        result = json.loads(self.output(*self.bench(server, *flags)))
        self.assertEqual((result["answered"] + result["unsent"], result["failed"]), (20, {}))
        self.assertTrue(has_had_calls(server, result["answered"]))
        self.assertIn("latency, ms", self.output(*self.bench(server, "--seconds", "0.1")))

    def test_a_stall_shows_in_every_call_that_it_holds_up(self):
        server = self.serve()
        command = [POTLUCK, *self.bench(server, "--rate", "100", "--seconds", "2", "--json")]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as load:
            while load.poll() is None and not has_had_calls(server, 3):
                time.sleep(0.01)
            server.process.send_signal(signal.SIGSTOP)
            time.sleep(1)
            server.process.send_signal(signal.SIGCONT)
            result = json.load(load.stdout)
        # A generator that waited for each answer would see one slow call, and a low p90.
        self.assertGreater(result["latency_ms"]["p90"], 300)

    def test_explains_mistakes_before_it_starts(self):
        server = self.serve()
        self.assert_fails(2, "cannot be drawn from 3", "bench", "--server", server.grpc, *JAZZ_FANS)
        self.assert_fails(
            1, "nowhere.txt", *self.bench(server, "--ids", self.folder / "nowhere.txt")
        )
        self.assert_fails(2, "--rate", *self.bench(server, "--rate", "0"))


if __name__ == "__main__":
    unittest.main()
