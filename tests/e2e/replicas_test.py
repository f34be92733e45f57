"""What replicas promise, over one NATS server."""

import random
import shutil
import unittest
from concurrent.futures import ThreadPoolExecutor

from api import APPLIED, DUPLICATE, REFUSED, event, wait_until
from cluster import ReplicaCase
from program import JAZZ_FANS, START, certify


def contents(replica):
    overrides = replica.api.GetOverrides().overrides
    overrides.ClearField("as_of")
    return list(replica.api.stored()), overrides


def change_at_random(api, chance):
    """Draws on so few ids that changes keep colliding."""
    event_id, item = f"e{chance.randrange(150)}", f"hike-{chance.randrange(3)}"
    users = [f"u{chance.randrange(60)}" for _ in range(chance.randint(1, 2))]
    roll = chance.random()
    if roll < 0.7:
        api.record(event(event_id, users, item))
    elif roll < 0.8:
        api.retract(event_id)
    elif roll < 0.9:
        api.EditItems(edits=[{"item_id": item, "title": event_id, "clear": roll < 0.83}])
    else:
        api.DeleteUser(user_ids=users[:1])


class FollowingTest(ReplicaCase):
    def setUp(self):
        super().setUp()
        self.nats = self.start_nats()
        self.a = self.replica("a")

    def back_up(self, name="latest.backup"):
        self.output("events", "backup", self.own / name, "--server", self.a.grpc)
        return self.own / name

    def trim(self, backup):
        return self.output("events", "trim", backup, "--event-log", self.urls)

    def test_a_caller_reads_its_own_write_on_another_replica(self):
        b = self.replica("b")
        for n in range(12):
            position = self.a.api.RecordEvents(events=[event(f"e{n}", "ana", f"hike-{n}")])
            reply = b.api.ask(
                "ana", scorer="SCORER_VISITS", limit=24, min_log_position=position.log_position
            )
            self.assertEqual(sum(item.score > 0 for item in reply.items), n + 1)
        ahead = {"member_ids": ["ana"], "min_log_position": 13}
        self.assert_refused("UNAVAILABLE", "not yet 13", b.api.RecommendForGroup, **ahead)
        batch = b.api.BatchRecommendForGroups
        self.assert_refused("UNAVAILABLE", "not yet 13", batch, requests=[ahead])

    def test_an_id_counts_once_whichever_replica_it_is_sent_to(self):
        b = self.replica("b")
        self.assertEqual(self.a.api.record(event("e", "ana", "hike-1")), [APPLIED])
        self.assertEqual(
            b.api.record(event("e", "ana", "hike-1"), event("e", "ana", "hike-2")),
            [DUPLICATE, REFUSED],
        )
        self.assertEqual(b.api.visits("ana"), {"hike-1": 1})

    def test_edits_and_deletions_reach_every_replica_and_the_store(self):
        b = self.replica("b")
        self.a.api.record(event("e", [JAZZ_FANS[0], "ana"], "hike-1"))
        self.a.api.EditItems(edits=[{"item_id": "jazz-1", "available": False}])
        deleted = self.a.api.DeleteUser(user_ids=JAZZ_FANS[:1])
        self.assertEqual(deleted.erased_events, 1)
        reply = b.api.ask(*JAZZ_FANS, limit=24, min_log_position=deleted.log_position)
        self.assertEqual(reply.unknown_member_ids, list(JAZZ_FANS[:1]))
        self.assertEqual(len(reply.items), 23)
        offline = ("--store", self.store)
        wait_until(lambda: self.reply(*offline, JAZZ_FANS[0]).get("unknown_member_ids"))
        self.assert_fails(1, "follows an event log", "users", "delete", "ben", *offline)
        self.assert_fails(1, "follows an event log", "events", "export", *offline)

    def test_a_replica_that_replays_in_large_batches_ends_up_like_one_that_kept_up(self):
        chance = random.Random(1)
        for _ in range(200):
            change_at_random(self.a.api, chance)
        self.nats.ask("potluck.changes", "a stranger's message")
        for _ in range(200):
            change_at_random(self.a.api, chance)
        self.assertEqual(contents(self.replica("b")), contents(self.a))
        self.assertEqual(self.a.state().applied_position, 401)

    def test_a_backup_under_writes_takes_a_new_replica_past_a_trimmed_stream(self):
        filler = (event(f"filler-{n}", "ben", "hike-1", START) for n in range(25_000))
        for _ in range(5):
            self.a.api.record(*(next(filler) for _ in range(5_000)))
        chance = random.Random(2)
        with ThreadPoolExecutor() as pool:
            backup = pool.submit(self.back_up)
            while not backup.done():
                change_at_random(self.a.api, chance)
        self.trim(backup.result())
        change_at_random(self.a.api, chance)

        lacking = self.replica("b", ready=False)
        wait_until(lambda: "--catch-up-from" in lacking.problems())
        self.assertFalse(lacking.is_ready())
        self.assert_refused("UNAVAILABLE", "backup", lacking.api.RecommendForGroup, member_ids="a")
        self.assert_refused("UNAVAILABLE", "backup", lacking.api.ExportEvents)
        lacking.kill()
        b = self.replica("b", "--catch-up-from", backup.result())
        self.assertEqual(contents(b), contents(self.a))

    def test_a_replica_that_was_away_too_long_waits_for_a_backup_that_is_new_enough(self):
        self.a.api.record(event("1", "ana", "hike-1"), event("2", "ben", "hike-1"))
        self.replica("b").kill()
        old = self.back_up("old.backup")
        self.a.api.DeleteUser(user_ids=["ana"])
        self.a.api.record(event("3", "ben", "hike-2"))
        new = self.back_up("new.backup")
        self.assertIn("Dropped 2 messages", self.trim(new))
        b = self.replica("b", "--catch-up-from", old, ready=False)
        wait_until(lambda: "too old" in b.problems())
        self.assertFalse(b.is_ready())
        old.unlink()
        shutil.copy(new, old)
        wait_until(b.is_ready)
        self.assertEqual(contents(b), contents(self.a))
        self.assertIsNone(b.api.visits("ana"))

    def test_a_message_removed_from_the_middle_is_a_gap(self):
        for n in range(3):
            self.a.api.record(event(f"e{n}", "ana", "hike-1"))
        self.nats.ask("$JS.API.STREAM.MSG.DELETE.potluck", '{"seq":2}')
        b = self.replica("b", "--catch-up-from", self.own / "latest.backup", ready=False)
        wait_until(lambda: "no longer has message 2" in b.problems())
        self.back_up()
        wait_until(b.is_ready)
        self.assertEqual(b.api.visits("ana"), {"hike-1": 3})

    def test_while_the_log_is_down_reads_go_on_and_writes_fail(self):
        self.a.api.record(event("1", "ana", "hike-1"))
        self.nats.kill()
        second = {"events": [event("2", "ana", "hike-2")]}
        self.assert_refused("UNAVAILABLE", "event log", self.a.api.RecordEvents, **second)
        wait_until(lambda: "cannot connect" in self.a.problems())
        self.assertTrue(self.a.is_ready())
        self.assertEqual(self.a.api.visits("ana"), {"hike-1": 1})
        self.assertIn("not following", self.output("status", "--server", self.a.grpc))
        for stale in (self.a.api.ExportEvents, self.a.api.GetOverrides):
            self.assert_refused("UNAVAILABLE", "event log", stale)
        self.back_up()
        self.nats.start()
        wait_until(lambda: self.a.state().following)
        self.assertEqual(self.a.api.record(*second["events"]), [APPLIED])

    def test_a_stream_that_was_lost_is_not_taken_for_an_empty_one(self):
        self.a.api.DeleteUser(user_ids=JAZZ_FANS[:1])
        offline = ("--store", self.store, JAZZ_FANS[0])
        wait_until(lambda: self.reply(*offline).get("unknown_member_ids"))
        self.nats.kill()
        shutil.rmtree(self.nats.folder)
        self.nats.start()
        b = self.replica("b", ready=False)
        for replica in (self.a, b):
            wait_until(lambda one=replica: "no stream potluck" in one.problems())
        self.nats.ask("$JS.API.STREAM.CREATE.potluck", '{"name":"potluck","subjects":["other"]}')
        wait_until(lambda: "the one subject potluck.changes" in b.problems())
        config = '{"name":"potluck","subjects":["potluck.changes"]}'
        self.nats.ask("$JS.API.STREAM.UPDATE.potluck", config)
        for _ in range(2):
            self.nats.ask("potluck.changes", "another history")
        for replica in (self.a, b):
            wait_until(lambda one=replica: "another stream" in one.problems())
        self.assertEqual((self.a.is_ready(), b.is_ready()), (True, False))

    def test_a_backup_also_shows_that_a_stream_was_lost_and_fills_a_new_one(self):
        self.a.api.record(event("1", "ana", "hike-1"))
        self.a.api.DeleteUser(user_ids=JAZZ_FANS[:1])
        before = contents(self.a)
        self.nats.kill()
        wait_until(lambda: not self.a.state().following)
        backup = self.back_up()
        self.a.kill()
        shutil.rmtree(self.nats.folder)
        (self.store / "overrides").unlink(missing_ok=True)
        self.nats.start()
        b = self.replica("b", "--catch-up-from", backup, ready=False)
        wait_until(lambda: "shows that there was one" in b.problems())
        saved = backup.rename(self.own / "saved.backup")
        wait_until(b.is_ready)
        self.output("events", "restore", saved, "--server", b.grpc)
        self.assertEqual(contents(b), before)

    def test_a_call_larger_than_a_message_has_its_verdicts_in_order(self):
        events = [event(f"{n % 4_000:0500}", "ana", "hike-1") for n in range(5_000)]
        self.assertEqual(self.a.api.record(*events), [APPLIED] * 4_000 + [DUPLICATE] * 1_000)
        self.assertGreater(self.a.state().applied_position, 2)

    def test_compaction_reaches_every_replica(self):
        self.a.api.record(event("held", "ana", "hike-1", START), event("new", "ana", "hike-2"))
        with open(self.data / "interactions.csv", "a") as table:
            table.write(f"ana,hike-1,5,{START}\n")
        self.output("train", self.data, "--store", self.store, "--force")
        shutil.rmtree(self.store / "models" / "000001")
        self.assertEqual(self.a.api.CompactEvents().dropped_events, 1)
        self.assertEqual([one.event.event_id for one in self.replica("b").api.stored()], ["new"])


class SettingUpTest(ReplicaCase):
    def test_a_single_servers_live_data_moves_into_the_log(self):
        self.start_nats()
        api = self.start()
        api.record(event("1", "ana", "hike-1"), event("2", ["ana", "ben"], "hike-2"))
        api.retract("1")
        api.DeleteUser(user_ids=["ben"])
        api.EditItems(edits=[{"item_id": "new", "add": True}])
        before = list(api.stored()), api.GetOverrides().overrides
        ahead = {"member_ids": ["ana"], "min_log_position": 1}
        self.assert_refused("FAILED_PRECONDITION", "no event log", api.RecommendForGroup, **ahead)
        flags = ("--store", self.store, "--event-log", self.urls)
        self.assert_fails(1, "in use", "events", "move", *flags)
        self.stop()
        self.assert_fails(1, "potluck events move", "serve", *flags)

        self.assertIn("Moved 2 events", self.output("events", "move", *flags))
        self.assertEqual(contents(self.replica("a")), before)
        self.assert_fails(1, "follows an event log", "serve", "--store", self.store)

    def test_passwords_and_certificates_are_needed_and_never_shown(self):
        certificate, key = certify(self.own, "nats")
        own_certificate, own_key = certify(self.own, "replica")
        node = self.start_nats(
            f'tls {{ cert_file: "{certificate}", key_file: "{key}", '
            f'ca_file: "{own_certificate}", verify: true }}\n'
            "authorization { user: potluck, password: open-sesame }"
        )
        ours = ("--event-log-cert", own_certificate, "--event-log-key", own_key)
        for password, host, authority, words in [
            ("wrong-sesame", "127.0.0.1", certificate, "Authorization Violation"),
            ("open-sesame", "127.0.0.1", own_certificate, "self-signed"),
            ("open-sesame", "localhost", certificate, "hostname mismatch"),
        ]:
            self.urls = f"tls://potluck:{password}@{host}:{node.port}"
            replica = self.replica("a", "--event-log-ca", authority, *ours, ready=False)
            wait_until(lambda one=replica, words=words: words in one.problems(), seconds=20)
            self.assertNotIn("sesame", replica.log() + replica.problems())
            replica.kill()
        self.urls = f"tls://potluck:open-sesame@127.0.0.1:{node.port}"
        replica = self.replica("a", "--event-log-ca", certificate, *ours)
        self.assertEqual(replica.api.record(event("e", "ana", "hike-1")), [APPLIED])

    def test_settings_that_could_never_work_are_wrong_calls(self):
        log = ("--event-log", "nats://127.0.0.1:1")
        for words, *flags in [
            ("like nats://HOST:PORT", "--event-log", "http://127.0.0.1:1"),
            ("like nats://HOST:PORT", "--event-log", "nats://127.0.0.1:1,"),
            ("letters, digits", *log, "--event-log-stream", "a.b"),
            ("cannot read", *log, "--event-log-credentials", self.own / "missing"),
            ("authority", *log, "--event-log-ca", self.own / "missing"),
            ("certificate and key", *log, "--event-log-cert", self.own / "missing"),
            ("excludes", *log, "--read-only"),
            ("need --event-log", "--catch-up-from", "latest.backup"),
        ]:
            with self.subTest(flags):
                self.assert_fails(2, words, "serve", "--store", self.store, *flags)


if __name__ == "__main__":
    unittest.main()
