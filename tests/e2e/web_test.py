"""The API as JSON, the built-in page, and the examples in the docs."""

import gzip
import json
import os
import re
import shutil
import socket
import subprocess
import unittest
from pathlib import Path

from api import LiveCase
from program import JAZZ_FANS
from web import JSON, fetch, post

GROUP = {"member_ids": JAZZ_FANS}
LIST = "/v1/RecommendForGroup"
CLIENT_DOCS = (Path(__file__).parents[2] / "docs" / "client.md").read_text()


class HttpTest(LiveCase):
    def setUp(self):
        super().setUp()
        self.start()

    def connect(self):
        host, port = self.server.http.split(":")
        return self.enterContext(socket.create_connection((host, int(port)), timeout=60))

    def test_json_gives_what_grpc_gives(self):
        sent = {"event_id": "a", "userIds": ["ana"], "item_id": "jazz-1"}
        status, reply = post(self.server, "RecordEvents", {"events": [sent]})
        self.assertEqual((status, reply["verdicts"][0]["outcome"]), (200, "OUTCOME_APPLIED"))
        request = {"member_ids": ["ana", *JAZZ_FANS], "explain": True, "scorer": "SCORER_ALS"}
        flags = ("--explain", "--scorer", "als", "--server", self.server.grpc)
        self.assertEqual(
            post(self.server, "RecommendForGroup", request),
            (200, self.reply(*request["member_ids"], *flags)),
        )

    def test_a_bad_request_gets_a_status_and_the_reason(self):
        for body, words in [
            (json.dumps(GROUP | {"limit": -1}), "limit"),
            (json.dumps(GROUP | {"limt": 1}), "limt"),
            (json.dumps(GROUP | {"scorer": "SCORER_MAGIC"}), "scorer"),
            ('{"guests": ' + "[" * 100_000, ""),
            (b'{"member_ids": ["\xff"]}', "UTF-8"),
        ]:
            status, text = fetch(self.server, LIST, "POST", body, JSON)
            self.assertEqual((status, json.loads(text)["code"]), (400, "INVALID_ARGUMENT"), text)
            self.assertIn(words, json.loads(text)["message"])
        self.assertEqual(fetch(self.server, LIST)[0], 405)

    def test_a_page_of_another_site_cannot_drive_the_server(self):
        path, deletion = "/v1/DeleteUser", json.dumps({"user_ids": JAZZ_FANS})
        rebound = {"Host": "shop.example:9464", "Origin": "http://shop.example:9464"}
        for headers, status in [
            ({"Content-Type": "text/plain"}, 415),
            (JSON | {"Origin": "https://shop.example"}, 403),
            (JSON | {"Origin": "null"}, 403),
            (JSON | rebound, 403),
        ]:
            self.assertEqual(
                fetch(self.server, path, "POST", deletion, headers)[0], status, headers
            )
        self.assertEqual(fetch(self.server, "/metrics", headers={"Host": "shop.example"})[0], 403)
        self.assertEqual(fetch(self.server, "/metrics", headers={"Host": "localhost"})[0], 200)
        self.assertEqual(self.api.ask(*JAZZ_FANS).unknown_member_ids, [])

    def test_nor_can_it_drive_one_that_trusts_its_network(self):
        self.start("--insecure")
        for headers, status in [
            ({"Host": "shop.example", "Origin": "http://shop.example"}, 403),
            ({"Host": "10.0.0.7", "Origin": "http://10.0.0.7"}, 200),
            ({"Host": "potluck"}, 200),
        ]:
            self.assertEqual(post(self.server, "GetStatus", {}, headers)[0], status, headers)
        self.assertEqual(post(self.server, "GetStatuses", {})[0], 404)

    def test_the_body_of_a_refused_request_is_never_taken_for_another(self):
        inner = "GET /healthz HTTP/1.1\r\n\r\n"
        connection = self.connect()
        connection.sendall(
            f"POST / HTTP/1.1\r\nContent-Length: {len(inner)}\r\n\r\n{inner}".encode()
        )
        self.assertEqual(re.findall(r"HTTP/1.1 (\d+)", connection.makefile().read()), ["405"])

    def test_every_size_has_a_limit(self):
        padded = json.dumps(GROUP).encode() + b" " * (4 << 20)
        self.assertEqual(fetch(self.server, LIST, "POST", padded[: 4 << 20], JSON)[0], 200)
        self.assertEqual(fetch(self.server, LIST, "POST", padded, JSON)[0], 413)
        self.assertEqual(fetch(self.server, LIST, "POST", iter([padded]), JSON)[0], 400)
        zipped = JSON | {"Content-Encoding": "gzip"}
        self.assertEqual(fetch(self.server, LIST, "POST", gzip.compress(padded), zipped)[0], 415)
        many = {f"X-{number}": "x" * 100 for number in range(200)}
        self.assertEqual(fetch(self.server, "/healthz", headers=many)[0], 400)

    def test_many_idle_connections_leave_room_for_health_checks_and_the_exit(self):
        for _ in range(200):
            self.connect()
        self.assertEqual(fetch(self.server, "/healthz")[0], 200)
        self.assertEqual(post(self.server, "RecommendForGroup", GROUP)[0], 503)
        self.server.process.terminate()
        self.assertEqual(self.server.process.wait(), 0)

    @unittest.skipUnless(shutil.which("chromium"), "needs chromium")
    def test_the_page_compares_two_aggregations_and_shows_markup_as_text(self):
        self.command("items", "edit", "jazz-1", "--title", "<img src=x>")
        flags = "--headless --disable-gpu --no-first-run --disable-background-networking"
        flags += " --disable-component-update --no-proxy-server --virtual-time-budget=20000"
        flags += " --no-sandbox" if os.geteuid() == 0 else ""
        only_here = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        url = f"http://{self.server.http}/#members={','.join(JAZZ_FANS)},who&seen=KEEP&left=AVERAGE"
        command = ["chromium", *flags.split(), only_here, f"--user-data-dir={self.own}/browser"]
        page = subprocess.run([*command, "--dump-dom", url], capture_output=True, text=True).stdout
        left, right = re.findall("<section>(.*?)</section>", page)
        for column, name in ((left, "AVERAGE"), (right, "LEAST_MISERY")):
            expected = self.api.items(*JAZZ_FANS, aggregation=f"AGGREGATION_{name}")
            self.assertEqual(re.findall('title="(.*?)"', column), expected)
            self.assertEqual(column.count("33%"), 3)
            self.assertRegex(column, r"jazz-fan-\d's \w.* [+-]\d")
            self.assertIn("left out: who", column)
        self.assertIn("&lt;img src=x&gt;", left)

    def run_example(self, program):
        (command,) = re.findall(rf"```sh\n({program} .*?)```", CLIENT_DOCS, re.DOTALL)
        for old, new in [
            ("127.0.0.1:50051", self.server.grpc),
            ("127.0.0.1:9464", self.server.http),
            ('"ana", "ben"', json.dumps(JAZZ_FANS)[1:-1]),
        ]:
            command = command.replace(old, new)
        direct = os.environ | {"no_proxy": "127.0.0.1"}
        printed = subprocess.check_output(command, shell=True, text=True, env=direct)
        items = [one.get("item_id") or one["itemId"] for one in json.loads(printed)["items"]]
        self.assertEqual(items, self.api.items(*JAZZ_FANS, limit=3, seen_policy=0))

    def test_the_curl_example(self):
        self.run_example("curl")

    @unittest.skipUnless(shutil.which("grpcurl"), "needs grpcurl")
    def test_the_grpcurl_example(self):
        self.run_example("grpcurl")

    def test_every_help_has_an_example(self):
        pending = [()]
        while pending:
            words = pending.pop()
            text = self.output(*words, "--help")
            self.assertRegex(text, f"Example:\n  {' '.join(('potluck', *words))}\\s")
            listed = text.partition("Subcommands:")[2].partition("Example:")[0]
            pending += [(*words, name) for name in re.findall(r"^  (\S+)", listed, re.MULTILINE)]


if __name__ == "__main__":
    unittest.main()
