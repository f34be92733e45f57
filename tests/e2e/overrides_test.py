"""Catalogue edits and deletions, on every path that reads the store."""

import json
import unittest

from api import APPLIED, REFUSED, Api, LiveCase, event, wait_until
from potluck.v1 import recommender_pb2
from program import JAZZ_FANS, potluck

FAN, OTHER, THIRD = JAZZ_FANS


class CatalogueTest(LiveCase):
    def test_a_hidden_item_is_on_no_path_and_lists_stay_full(self):
        api = self.start()
        hidden = [f"jazz-{place}" for place in range(10)]
        self.command("items", "hide", *hidden)
        requests = [{"scorer": scorer} for scorer in recommender_pb2.Scorer.values()]
        kinds = set(recommender_pb2.Aggregation.keys()) - {"AGGREGATION_WEIGHTED"}
        requests += [{"aggregation": kind} for kind in sorted(kinds)]
        for fields in requests:
            for group in (JAZZ_FANS, ["stranger"]):
                items = api.items(*group, limit=14, **fields)
                self.assertEqual(len(set(items) - set(hidden)), 14, fields)
        self.assertEqual(api.items(FAN, candidates={"item_ids": hidden}), [])
        offline = self.reply("--store", self.store, FAN, "-n", "99", "--seen", "keep")
        self.assertEqual(len(offline["items"]), 14)
        self.command("items", "unhide", "jazz-3")
        self.assertEqual(api.items(FAN, candidates={"item_ids": hidden}), ["jazz-3"])

    def test_an_added_item_is_scored_by_its_tags_and_moves_no_other_score(self):
        api = self.start()
        api.record(event("a", FAN, "a-new-place"))
        before = {item.item_id: item.score for item in api.ask(OTHER, THIRD, limit=99).items}
        self.command("items", "add", "a-new-place", "--title", "New", "--tag", "jazz")
        self.command("items", "add", "hike-10b", "zz")
        after = {item.item_id: item for item in api.ask(OTHER, THIRD, limit=99).items}
        for item, score in before.items():
            self.assertAlmostEqual(after[item].score, score, places=4)
        self.assertEqual(after["a-new-place"].title, "New")
        self.assertIn("a-new-place", api.items(OTHER, scorer="SCORER_ALS", limit=13))
        self.assertEqual(api.visits(FAN)["a-new-place"], 1)
        tied = api.items(OTHER, scorer="SCORER_VISITS", limit=99)[7:]
        self.assertEqual(tied, sorted(tied))
        offline = self.reply("--store", self.store, OTHER, THIRD, "-n", "99", "--seen", "keep")
        self.assertEqual([item["item_id"] for item in offline["items"]], list(after))

    def test_an_edit_wins_over_the_tables_until_it_is_cleared(self):
        self.output("items", "edit", "jazz-1", "--title", "Mine", "--tag=x", "--store", self.store)
        self.output("train", self.data, "--store", self.store, "--force")
        api = self.start()
        (item,) = api.ask(FAN, tags={"all_of": ["x"]}).items
        self.assertEqual((item.item_id, item.title), ("jazz-1", "Mine"))
        self.assertNotIn("jazz-1", api.items(FAN, limit=99, tags={"any_of": ["jazz"]}))
        edits = self.command("items", "list")
        self.assertEqual(json.loads(edits)["title"], "Mine")
        self.command("events", "backup", self.own / "backup")
        self.command("items", "clear", "jazz-1")
        self.command("events", "restore", self.own / "backup")
        self.assertEqual(self.command("items", "list"), "")
        only = {"item_ids": ["jazz-1"]}
        self.assertEqual(api.ask(FAN, candidates=only).items[0].title, "Place 1")
        potluck("items", "apply", "-", "--server", self.server.grpc, input=edits, check=True)
        self.assertEqual(api.ask(FAN, candidates=only).items[0].title, "Mine")

    def test_edits_apply_all_or_none_and_a_mistyped_id_is_reported(self):
        api = self.start()
        hide = {"item_id": "jazz-1", "available": False}
        self.assert_refused("INVALID_ARGUMENT", "item_id", api.EditItems, edits=[hide, {}])
        self.assertIn("jazz-1", api.items(FAN, limit=99))
        reply = api.EditItems(edits=[hide, {"item_id": "jaz-2", "available": False}])
        self.assertEqual(reply.unknown_item_ids, ["jaz-2"])

    def test_damaged_overrides_stop_every_reader_rather_than_show_what_is_hidden(self):
        self.output("items", "hide", "jazz-1", "--store", self.store)
        overrides = self.store / "overrides"
        overrides.write_bytes(overrides.read_bytes().replace(b"jazz-1", b"jazz-2"))
        for command in (("serve",), ("recommend", FAN), ("train", self.data)):
            self.assert_fails(1, "damaged", *command, "--store", self.store)


class ForgettingTest(LiveCase):
    def on_disk(self, text, folder):
        try:
            return any(text.encode() in path.read_bytes() for path in folder.iterdir())
        except FileNotFoundError:  # The files are being replaced.
            return True

    def test_a_deleted_user_is_unknown_at_once_and_an_outing_loses_only_them(self):
        api = self.start()
        reader = Api(self.serve("--read-only").grpc)
        api.record(event("a", FAN, "hike-7"), event("b", [FAN, OTHER], "hike-2"))
        self.assertTrue(self.on_disk(FAN, self.store / "events"))
        self.assertEqual(api.DeleteUser(user_ids=[FAN]).erased_events, 2)

        self.assertIsNone(api.visits(FAN))
        self.assertEqual(api.visits(OTHER)["hike-2"], 1)
        self.assertEqual([list(one.event.user_ids) for one in api.stored()], [[OTHER]])
        self.assertEqual(self.reply("--store", self.store, FAN)["unknown_member_ids"], [FAN])
        again = event("c", FAN, "hike-1"), event("d", [FAN, THIRD], "hike-3")
        self.assertEqual(api.record(*again), [REFUSED, APPLIED])
        wait_until(lambda: reader.visits(FAN) is None)
        wait_until(lambda: not self.on_disk(FAN, self.store / "events"))
        self.assertFalse(self.on_disk("hike-7", self.store / "events"))
        self.assertNotIn(FAN.encode(), (self.store / "overrides").read_bytes())

    def test_later_versions_never_hold_a_deleted_user(self):
        self.output("users", "delete", THIRD, "--store", self.store)
        self.output("train", self.data, "--store", self.store, "--force")
        self.start()
        elsewhere = self.own / "elsewhere"
        self.output("train", self.data, "--store", elsewhere, "--events-from", self.server.grpc)
        (self.store / "overrides").unlink()
        for store in (self.store, elsewhere):
            self.assertEqual(
                self.reply("--store", store, *JAZZ_FANS)["unknown_member_ids"], [THIRD]
            )

    def test_a_deletion_made_in_the_store_reaches_the_running_servers_events(self):
        api = self.start()
        api.record(event("a", FAN, "hike-1"))
        self.output("users", "delete", FAN, "--store", self.store)
        wait_until(lambda: not list(api.stored()))
        self.assertIsNone(api.visits(FAN))


if __name__ == "__main__":
    unittest.main()
