"""From tables to a reply and a scrape, through `potluck serve`."""

import os
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path

import grpc
from google.protobuf import json_format
from potluck.v1 import recommender_pb2, recommender_pb2_grpc
from program import JAZZ_FANS, Server, TrainedCase, potluck
from web import fetch

Request = recommender_pb2.RecommendForGroupRequest
SERVICE = b"potluck.v1.Recommender"


def string_field(number, value):
    """A protobuf message of one short string, for the services that have no Debian stubs."""
    return bytes([number << 3 | 2, len(value)]) + value


class ServeTest(TrainedCase):
    def channel(self, server):
        return self.enterContext(
            grpc.insecure_channel(server.grpc, [("grpc.enable_http_proxy", 0)])
        )

    def test_python_and_the_command_line_get_the_reply_that_the_store_gives(self):
        server = self.serve()
        stub = recommender_pb2_grpc.RecommenderStub(self.channel(server))
        reply = stub.RecommendForGroup(Request(member_ids=JAZZ_FANS, explain=True))
        self.assertEqual(len(reply.member_weights), 3)
        self.assertTrue(reply.items[0].item_id.startswith("jazz"), reply)
        for source in (("--server", server.grpc), ("--store", self.store)):
            printed = self.reply(*source, *JAZZ_FANS, "--explain")
            self.assertEqual(json_format.ParseDict(printed, type(reply)()), reply)

        example = Path(__file__).parents[2] / "client" / "example.py"
        command = [sys.executable, example, "--server", server.grpc, *JAZZ_FANS]
        lines = subprocess.check_output(command, encoding="utf-8").splitlines()
        self.assertEqual(
            [line.split()[1] for line in lines], [repr(i.item_id) for i in reply.items]
        )

    def test_one_and_two_threads_give_the_same_replies(self):
        requests = [
            Request(member_ids=[f"jazz-fan-{fan}", f"hike-fan-{fan}"], scorer=scorer)
            for fan in range(20)
            for scorer in recommender_pb2.Scorer.values()
        ]
        replies = []
        for threads in ("1", "2"):
            stub = recommender_pb2_grpc.RecommenderStub(
                self.channel(self.serve("--threads", threads, "--read-only"))
            )
            calls = [stub.RecommendForGroup.future(request) for request in requests]
            replies.append([call.result() for call in calls])
        self.assertEqual(*replies)

    def test_metrics_count_the_calls_and_satisfy_promtool(self):
        server = self.serve()
        stub = recommender_pb2_grpc.RecommenderStub(self.channel(server))
        stub.RecommendForGroup(Request(member_ids=JAZZ_FANS))
        stub.RecommendForGroup(Request(member_ids=["jazz-fan-1", "stranger"]))
        with self.assertRaises(grpc.RpcError) as refusal:
            stub.RecommendForGroup(Request(member_ids=JAZZ_FANS, limit=-1))
        self.assertEqual(refusal.exception.code(), grpc.StatusCode.INVALID_ARGUMENT)
        self.assertRegex(refusal.exception.details(), "^limit: ")

        _, text = fetch(server, "/metrics")
        subprocess.run(
            [os.environ["PROMTOOL"], "check", "metrics"], input=text.encode(), check=True
        )
        samples = dict(line.split() for line in text.splitlines() if not line.startswith("#"))
        expected = {
            'potluck_calls_total{code="OK",method="RecommendForGroup"}': 2,
            'potluck_calls_total{code="INVALID_ARGUMENT",method="RecommendForGroup"}': 1,
            'potluck_call_duration_seconds_count{method="RecommendForGroup"}': 3,
            "potluck_group_size_sum": 5,
            "potluck_unknown_members_total": 1,
            "potluck_model_version": 1,
        }
        self.assertEqual({name: float(samples[name]) for name in expected}, expected)
        self.assertTrue(0 <= float(samples["potluck_model_age_seconds"]) < 3600)

    def test_reports_its_health_over_grpc_and_http(self):
        server = self.serve()
        check = self.channel(server).unary_unary("/grpc.health.v1.Health/Check")
        serving = b"\x08\x01"
        self.assertEqual(check(b""), serving)
        self.assertEqual(check(string_field(1, SERVICE)), serving)
        for request in (string_field(1, b"elsewhere"), b"\xff"):
            self.assertRaises(grpc.RpcError, check, request)
        self.assertEqual(check(b""), serving)
        self.assertEqual(fetch(server, "/healthz"), (200, "ok\n"))
        self.assertEqual(fetch(server, "/healthz", "POST")[0], 405)
        self.assertEqual(fetch(server, "/elsewhere")[0], 404)

    def test_reflection_lists_and_describes_the_service(self):
        ask = self.channel(self.serve()).stream_stream(
            "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
        )
        listing, description = ask(iter([string_field(7, b""), string_field(4, SERVICE)]))
        self.assertIn(SERVICE, listing)
        self.assertIn(b"activity_window_days", description)

    def test_stops_cleanly_on_a_signal_and_has_logged_no_member(self):
        for stop in (signal.SIGTERM, signal.SIGINT):
            server = self.serve()
            self.reply("--server", server.grpc, *JAZZ_FANS, "unknown-fan")
            server.process.send_signal(stop)
            server.process.wait()
            log = server.log()
            self.assertEqual(server.process.returncode, 0, log)
            self.assertIn(stop.name, log)
            self.assertNotIn("-fan", log)
        self.assert_fails(1, server.grpc, "recommend", "--server", server.grpc, "someone")

    def test_tells_a_health_watcher_that_it_is_stopping_and_does_not_wait_for_ever(self):
        server = self.serve()
        watch = self.channel(server).unary_stream("/grpc.health.v1.Health/Watch")(b"")
        self.assertEqual(next(watch), b"\x08\x01")
        server.process.terminate()
        self.assertEqual(next(watch), b"\x08\x02")
        self.assertEqual(server.process.wait(), 0)

    def test_tells_every_health_watcher_when_it_becomes_ready(self):
        store = self.folder / "empty"
        store.mkdir()
        server = Server(store)
        self.addCleanup(server.kill)
        watch = self.channel(server).unary_stream("/grpc.health.v1.Health/Watch")
        self.assertEqual(next(watch(string_field(1, b"elsewhere"))), b"\x08\x03")
        watches = [watch(b"") for _ in range(50)]
        self.assertEqual([next(one) for one in watches], [b"\x08\x02"] * 50)
        for one in watches[::2]:
            one.cancel()
        shutil.copytree(self.store / "models", store / "models")
        self.assertEqual([next(one) for one in watches[1::2]], [b"\x08\x01"] * 25)

    def test_refuses_to_start_wrongly(self):
        taken, free = self.serve(), "127.0.0.1:0"
        serve = ("serve", "--store", self.store, "--read-only")
        self.assert_fails(1, "in use", *serve, "--listen", taken.grpc, "--http", free)
        self.assert_fails(1, "in use", *serve, "--listen", free, "--http", taken.http)
        self.assert_fails(2, "--listen", *serve, "--listen", "50051")
        self.assert_fails(2, "--threads", *serve, "--threads", "0")
        self.assert_fails(1, "no such store", "serve", "--store", self.folder / "mistyped")
        self.assertFalse((self.folder / "mistyped").exists())
        self.assertEqual(potluck("serve").returncode, 2)


if __name__ == "__main__":
    unittest.main()
