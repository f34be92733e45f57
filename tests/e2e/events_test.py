"""Live events: their verdicts, their effect on the next request, and `potluck events`."""

import json
import time
import unittest
from collections import Counter

from api import APPLIED, DUPLICATE, REFUSED, Api, LiveCase, event
from program import DAY, START, VISITS, potluck

FAN, OTHER = "jazz-fan-1", "jazz-fan-2"
LATER = START + 400 * DAY  # Long after the tables end.
TRAINED = Counter(item for user, item, _, _ in VISITS if user == FAN)


class EventsTest(LiveCase):
    def test_each_event_gets_its_own_verdict(self):
        api = self.start()
        first = event("a", [FAN, OTHER], "hike-1", LATER)
        self.assertEqual(api.record(first, first), [APPLIED, DUPLICATE])
        now = int(time.time())
        cases = [
            (event("a", [OTHER, FAN, FAN], "hike-1"), DUPLICATE, ""),
            (event("a", [FAN, OTHER], "hike-2"), REFUSED, "differs in item_id"),
            (event("", FAN, "hike-1"), REFUSED, "event_id"),
            (event("b", [], "hike-1"), REFUSED, "user_ids"),
            (event("c", FAN, "x" * 1025), REFUSED, "item_id"),
            (event("d", FAN, "hike-1", rating=float("nan")), REFUSED, "rating"),
            (event("e", FAN, "hike-1", count=-1), REFUSED, "count"),
            (event("f", FAN, "hike-1", now + 400), REFUSED, "five minutes"),
            (event("g", FAN, "hike-1", now + 200), APPLIED, ""),
        ]
        verdicts = api.RecordEvents(events=[sent for sent, _, _ in cases]).verdicts
        for verdict, (sent, outcome, words) in zip(verdicts, cases, strict=True):
            self.assertEqual(verdict.outcome, outcome, sent)
            self.assertIn(words, verdict.reason)
        self.assertEqual(api.visits(FAN), TRAINED + Counter({"hike-1": 2}))
        self.assert_refused("INVALID_ARGUMENT", "events", api.RecordEvents, events=[first] * 10_001)

    def test_late_events_land_on_their_own_day(self):
        api = self.start()
        days_ago = {"a": 0, "b": 30, "c": 9, "d": 10}
        api.record(*(event(id, FAN, "hike-1", LATER - days * DAY) for id, days in days_ago.items()))
        api.record(event("e", OTHER, "not-in-the-catalogue", LATER - DAY))

        def weight(**fields):
            reply = api.ask(FAN, OTHER, aggregation="AGGREGATION_ACTIVITY", **fields)
            return reply.member_weights[0].weight

        self.assertAlmostEqual(weight(activity_window_days=10), 2 / 3)
        self.assertAlmostEqual(weight(activity_window_days=31), 4 / 5)
        self.assertAlmostEqual(weight(time={"seconds": LATER - DAY}), 3 / 4)

    def test_an_outing_is_seen_by_its_members_and_as_a_group(self):
        api = self.start()
        api.record(event("a", [FAN, OTHER], "hike-1"), event("b", FAN, "hike-2"))
        for policy, left in [("ANY", []), ("ALL", ["hike-2"]), ("GROUP", ["hike-2"])]:
            items = api.items(
                FAN,
                OTHER,
                seen_policy=f"SEEN_POLICY_EXCLUDE_{policy}",
                candidates={"item_ids": ["hike-1", "hike-2"]},
            )
            self.assertEqual(items, left, policy)

    def test_a_newcomer_gets_a_personal_list_after_three_events(self):
        api = self.start()
        for club in ("jazz", "hike"):
            api.record(*(event(f"{club}{n}", f"new-{club}", f"{club}-{n}") for n in range(3)))
            for scorer in ("SCORER_BLEND", "SCORER_CAGR", "SCORER_ALS"):
                items = api.items(
                    f"new-{club}", scorer=scorer, limit=3, seen_policy="SEEN_POLICY_EXCLUDE_ANY"
                )
                self.assertEqual([item[:4] for item in items], [club] * 3, scorer)

    def test_low_ratings_lower_a_members_predicted_ratings(self):
        api = self.start()
        request = {"scorer": "SCORER_TIME_SVD", "candidates": {"item_ids": ["hike-9"]}}
        before = api.ask(FAN, **request).items[0].score
        api.record(*(event(str(n), FAN, f"hike-{n}", rating=1) for n in range(8)))
        self.assertLess(api.ask(FAN, **request).items[0].score, before - 1)

    def test_a_retraction_restores_the_reply_exactly(self):
        api = self.start()
        before = api.ask(FAN, OTHER, explain=True)
        booking = event("a", [FAN, OTHER], "hike-1", rating=5)
        api.record(booking)
        self.assertNotEqual(api.ask(FAN, OTHER, explain=True).items, before.items)
        self.assertEqual(api.retract("a", "a", "never-sent"), [APPLIED, DUPLICATE, REFUSED])
        self.assertEqual(api.record(booking), [REFUSED])
        self.assertEqual(api.ask(FAN, OTHER, explain=True), before)

    def test_an_event_that_the_tables_have_counts_once_and_matches_one_for_one(self):
        api = self.start()
        before = api.ask(FAN)
        _, item, rating, seconds = next(row for row in VISITS if row[0] == FAN)
        api.record(event("a", FAN, item, seconds, rating=rating))
        self.assertEqual(api.ask(FAN), before)
        api.record(event("b", FAN, item, seconds, rating=rating))
        self.assertEqual(api.visits(FAN), TRAINED + Counter([item]))

    def test_a_live_outing_does_not_stop_outings_being_derived(self):
        for table in ("groups", "group_interactions"):
            (self.data / f"{table}.csv").unlink()
        with open(self.data / "interactions.csv", "a") as table:
            for day in (70, 71):
                table.writelines(f"{fan},jazz-1,5,{START + day * DAY}\n" for fan in (FAN, OTHER))
        train = ("train", self.data, "--store", self.own / "other", "--json", "--force")

        def outings(*flags):
            return int(json.loads(self.output(*train, *flags))["report"]["counts"]["outings"])

        self.start().record(event("a", [FAN, OTHER], "hike-1", LATER))
        self.api.record(event("b", [FAN, OTHER], "jazz-1", START + 70 * DAY))
        self.assertEqual(outings(), 2)
        self.assertEqual(outings("--events-from", self.server.grpc), 3)

    def test_one_server_owns_the_events_and_others_may_read_the_store(self):
        self.start()
        free = ("--listen", "127.0.0.1:0", "--http", "127.0.0.1:0")
        self.assert_fails(1, "--read-only", "serve", "--store", self.store, *free)
        self.assert_fails(1, "--server", "events", "export", "--store", self.store)
        self.assert_fails(1, "not empty", "serve", "--store", self.store, "--events", self.data)
        reader = Api(self.serve("--read-only").grpc)
        self.assertEqual(reader.visits(FAN), TRAINED)
        self.assert_refused("FAILED_PRECONDITION", "read-only", reader.RecordEvents, events=[])
        self.assert_refused("FAILED_PRECONDITION", "read-only", reader.DeleteUser, user_ids=[FAN])

    def test_the_commands_record_and_export_with_or_without_a_server(self):
        offline = ("--store", self.store)
        record = ("events", "record", FAN, 'b,"en"', "--item", "hike-1", "--id", "a")
        self.assertIn("Recorded as a", self.output(*record, "--time", "2024-12-01", *offline))
        self.start()
        self.assertIn("Already", self.command(*record))
        self.assert_fails(1, "count", *record, "--count", "2", "--server", self.server.grpc)
        self.assertEqual(
            self.command("events", "export", "--csv", "--user", FAN).splitlines()[1],
            '"b,""en""",hike-1,,2024-12-01T00:00:00Z,1,a,a',
        )
        lines = self.command("events", "export") + '\n{"event_id": "b"}\n'
        sent = potluck("events", "record", "--file", "-", "--server", self.server.grpc, input=lines)
        self.assertEqual(sent.returncode, 1)
        self.assertIn("1 already had been", sent.stdout)
        self.assertIn("-:3: user_ids", sent.stderr)
        self.command("events", "retract", "a")
        self.assertEqual(self.command("events", "export"), "")
        self.assertIn('"a"', self.command("events", "export", "--retracted"))

    def test_a_backup_of_many_pages_is_restored_whole_or_not_at_all(self):
        api = self.start()
        for batch in range(3):
            api.record(*(event(f"{batch}-{n}", f"u{n}", "hike-1", LATER) for n in range(8_000)))
        saved = list(api.stored())
        backup, cut = self.own / "backup", self.own / "cut"
        self.command("events", "backup", backup)
        self.assert_fails(1, "exists", "events", "backup", backup, "--server", self.server.grpc)
        api = self.start("--events", self.own / "new")
        cut.write_bytes(backup.read_bytes()[:-40])
        self.assert_fails(1, "damaged", "events", "restore", cut, "--server", self.server.grpc)
        self.assertEqual(list(api.stored()), [])
        self.assertIn("Restored 24", self.command("events", "restore", backup))
        self.assertEqual(len(saved), 24_000)
        self.assertTrue(list(api.stored()) == saved)


if __name__ == "__main__":
    unittest.main()
