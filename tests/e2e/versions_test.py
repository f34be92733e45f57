"""Versions come and go under a running `potluck serve`."""

import json
import shutil
import subprocess
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from api import Api, event, wait_until
from program import JAZZ_FANS, POTLUCK, Server, TrainedCase
from web import fetch


def resources_of(server):
    """Returns resident kilobytes, and the number of open files."""
    process = Path(f"/proc/{server.process.pid}")
    kilobytes = int((process / "status").read_text().split("RssAnon:")[1].split()[0])
    return kilobytes, len(list((process / "fd").iterdir()))


class VersionsTest(TrainedCase):
    def setUp(self):
        self.own = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def copy_in(self, version):
        shutil.copytree(self.store / "models/000001", self.own / f"models/{version:06}")

    def start(self):
        server = Server(self.own)
        self.addCleanup(server.kill)
        return server

    def connect(self, server):
        api = Api(server.grpc)
        self.addCleanup(api.channel.close)
        return api

    def train(self, *flags):
        arguments = ("train", self.data, "--store", self.own, "--threads", "1", "--json", *flags)
        return json.loads(self.output(*arguments))

    def models(self, *arguments):
        return self.output("models", *arguments, "--store", self.own)

    def version_of(self, server, *flags):
        return int(self.reply("--server", server.grpc, *JAZZ_FANS, *flags)["model_version"])

    def await_metric(self, server, line):
        wait_until(lambda: line in fetch(server, "/metrics")[1].splitlines())

    def test_a_server_waits_for_its_first_version_and_a_rollback_outlasts_training(self):
        server = self.start()
        self.assertEqual([fetch(server, page)[0] for page in ("/healthz", "/readyz")], [200, 503])
        self.train()
        self.await_metric(server, "potluck_model_version 1")
        self.train("--force")
        self.await_metric(server, "potluck_model_version 2")
        self.assertEqual(fetch(server, "/readyz")[0], 200)

        self.assertIn("rollback", self.output("models", "activate", "1", "--server", server.grpc))
        self.assertEqual(self.version_of(server), 1)
        self.assertFalse(self.train("--force")["activated"])
        self.assertRegex(self.models(), r"\n +1 .* active, held\n")
        self.output("models", "release", "--server", server.grpc)
        self.assertEqual(self.version_of(server), 1)
        self.assertTrue(self.train("--force")["activated"])
        self.await_metric(server, "potluck_model_version 4")

        self.assertIn("Nothing to prune", self.models("prune"))
        self.assertEqual(self.models("prune", "--keep", "0", "--grace", "0"), "Pruned 2, 3.\n")

    def test_a_labelled_version_answers_only_those_who_ask_for_it(self):
        self.copy_in(1)
        self.models("activate", "1")
        server = self.start()
        trained = self.train("--label", "b")
        self.assertFalse(trained["activated"])
        self.await_metric(server, 'potluck_model_version{model="b"} 2')
        self.assertEqual([self.version_of(server), self.version_of(server, "--model", "b")], [1, 2])
        local = self.reply("--store", self.own, *JAZZ_FANS, "--model", "b")
        self.assertEqual(local["model_version"], "2")

        listed = json.loads(self.output("models", "--server", server.grpc, "--json"))["versions"]
        self.assertEqual([one["labels"] for one in listed], [[], ["b"]])
        hits = trained["report"]["validation"][0]["hits_at_10"]
        self.assertEqual(listed[1]["figures"]["hits_at_10"], hits)
        self.output("models", "unlabel", "b", "--server", server.grpc)
        self.assert_fails(1, "label", "recommend", "ana", "--server", server.grpc, "--model", "b")

    def test_a_damaged_version_is_refused_aloud_until_it_is_mended(self):
        self.copy_in(1)
        self.models("activate", "1")
        server = self.start()
        self.copy_in(2)
        table = next((self.own / "models/000002").glob("*.sst"))
        sound = table.read_bytes()
        table.write_bytes(sound[:100] + b"damage" + sound[106:])
        self.assert_fails(1, "damaged", "models", "activate", "2", "--server", server.grpc)

        (self.own / "models/ACTIVE").write_text("000002\n")
        self.await_metric(server, "potluck_model_refused 1")
        self.assertEqual(self.version_of(server), 1)
        self.assertIn("refused: ", self.output("models", "--server", server.grpc))
        table.write_bytes(sound)
        self.await_metric(server, "potluck_model_version 2")
        self.assertRegex(server.log(), "refused version 2: .*damaged")

    def test_two_trainers_at_once_leave_two_sound_versions_and_the_newer_active(self):
        command = [POTLUCK, "train", self.data, "--store", self.own, "--threads", "1", "--force"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        trainers = [subprocess.Popen(command, **quiet) for _ in range(2)]
        self.assertEqual([trainer.wait() for trainer in trainers], [0, 0])
        self.assertEqual(self.reply("--store", self.own, "ana")["model_version"], "2")
        self.assertIn("Version 1 is active", self.models("activate", "1"))

    def test_training_prunes_by_default(self):
        for version in range(1, 6):
            self.copy_in(version)
            subprocess.check_call(["touch", "-d", "yesterday", self.own / f"models/{version:06}"])
        self.train()
        listed = json.loads(self.models("--json"))["versions"]
        self.assertEqual([one["number"] for one in listed], ["4", "5", "6"])

    def test_pages_stay_on_their_version_and_lose_nothing_to_events(self):
        self.copy_in(1)
        self.models("activate", "1")
        self.copy_in(2)
        api = self.connect(self.start())
        shown, token = [], ""
        while token or not shown:
            page = api.ask("new", limit=5, seen_policy="SEEN_POLICY_EXCLUDE_ANY", page_token=token)
            self.assertEqual(page.model_version, 1)
            token = page.next_page_token
            shown += [item.item_id for item in page.items]
            api.record(event(shown[-1], "new", shown[-1]))
            api.ActivateVersion(version=2)
        self.assertEqual((len(shown), len(set(shown))), (24, 24))

    def test_a_hundred_swaps_under_load_fail_nothing_mix_nothing_and_leak_nothing(self):
        # Of three versions, the next is never one of the two that the server still holds.
        for seed in "123":
            items = self.own / "items.csv"
            rows = [f"jazz-{place},{seed},true\n" for place in range(12)]
            rows += [f"ballast-{place},{'x' * 200_000},false\n" for place in range(10)]
            items.write_text("item,title,available\n" + "".join(rows))
            self.train("--force", "--seed", seed, "--items", items)
        server = self.start()
        api = self.connect(server)
        request = {"member_ids": JAZZ_FANS, "explain": True}

        def swap_to(version):
            api.ActivateVersion(version=version)
            reply = api.RecommendForGroup(**request)
            self.assertEqual(reply.model_version, version)
            return reply

        expected = {version: swap_to(version) for version in (1, 2, 3)}
        self.assertEqual(len({reply.items[0].score for reply in expected.values()}), 3)
        finished = threading.Event()

        def load(ask):
            versions = set()
            while not finished.is_set():
                replies = ask()
                versions.add(replies[0].model_version)
                for reply in replies:
                    self.assertEqual(reply, expected[replies[0].model_version])
            return versions

        def single():
            return [api.RecommendForGroup(**request)]

        def batch():
            reply = api.BatchRecommendForGroups(requests=[request] * 8)
            return [result.response for result in reply.results]

        resources = []
        with ThreadPoolExecutor() as pool:
            callers = [pool.submit(load, ask) for ask in (single, single, batch)]
            try:
                for swap in range(100):
                    swap_to(1 + swap % 3)
                    resources.append(resources_of(server))
            finally:
                finished.set()
        self.assertEqual([caller.result() for caller in callers], [{1, 2, 3}] * 3)

        # Each version has 2 MB of titles alone, so 60 leaked ones could not hide.
        early, late = (min(part) for part in (resources[20:40], resources[80:]))
        print("(kilobytes, open files) early and late:", early, late)
        self.assertLessEqual(late[1], early[1] + 5)
        if "san.so" not in Path(f"/proc/{server.process.pid}/maps").read_text():
            self.assertLess(late[0], early[0] + 20_000)  # Sanitizers hold on to freed memory.

    def test_wrong_calls_name_the_right_one(self):
        self.assert_fails(2, "label NAME VERSION", "models", "label", "b", "--store", self.own)
        self.assert_fails(2, "number", "models", "activate", "latest", "--store", self.own)
        self.assert_fails(2, "letters", "train", self.data, "--store", self.own, "--label", "a b")
        self.assert_fails(1, "000009", "models", "activate", "9", "--store", self.store)
        self.assert_fails(1, "no such store", "models", "--store", self.own / "typo")


if __name__ == "__main__":
    unittest.main()
