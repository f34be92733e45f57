"""No acknowledged event is lost to a kill, a power cut or a full disk."""

import itertools
import os
import random
import time
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import grpc
from api import APPLIED, DUPLICATE, LiveCase, event, wait_until
from program import JAZZ_FANS

WRITERS = 3


def batch(name):
    return [event(f"{name}-{n}", ["ana", "ben"][: n % 2 + 1], f"hike-{n}") for n in range(5)]


class DurabilityTest(LiveCase):
    def setUp(self):
        super().setUp()
        self.chance = random.Random(1)
        self.acknowledged = set()
        self.names = itertools.count()
        self.controls = self.own / "controls"
        self.controls.mkdir()

    def start_on_faulty_disk(self):
        faults = {
            "LD_PRELOAD": os.environ["FAULTY_DISK"],
            "FAULTY_FOLDER": str(self.store.resolve()),
            "FAULTY_CONTROLS": str(self.controls),
        }
        return self.start(env=os.environ | faults)

    def write(self):
        """Returns whether a new batch was acknowledged."""
        events = batch(next(self.names))
        try:
            outcomes = self.api.record(*events)
        except grpc.RpcError:
            return False
        self.assertEqual(set(outcomes), {APPLIED})
        self.acknowledged.update(one.event_id for one in events)
        return True

    def kill_under_writes(self):
        self.assertTrue(self.write())
        with ThreadPoolExecutor(WRITERS) as pool:
            writers = [pool.submit(list, iter(self.write, False)) for _ in range(WRITERS)]
            time.sleep(self.chance.uniform(0, 0.04))
            self.stop()
        for writer in writers:
            writer.result()

    def drop_unsynced_data(self):
        lines = (self.controls / "synced").read_text().splitlines()
        synced = dict(map(int, line.split()) for line in lines)
        for path in (self.store / "events").iterdir():
            file = path.stat()
            safe = min(synced.get(file.st_ino, 0), file.st_size)
            os.truncate(path, self.chance.choice([safe, self.chance.randint(safe, file.st_size)]))

    def assert_nothing_lost(self):
        stored = [one.event for one in self.start().stored()]
        self.assertEqual(self.acknowledged - {one.event_id for one in stored}, set())
        self.assertEqual(set(Counter(one.event_id[:-2] for one in stored).values()), {5})
        for user in ("ana", "ben"):
            own = Counter(one.item_id for one in stored if user in one.user_ids)
            self.assertEqual(self.api.visits(user), own)

    def test_fifty_kills(self):
        for _ in range(50):
            self.start()
            self.kill_under_writes()
        self.assert_nothing_lost()

    def test_power_cuts(self):
        for _ in range(15):
            self.start_on_faulty_disk()
            self.kill_under_writes()
            self.drop_unsynced_data()
        self.assert_nothing_lost()

    def test_a_full_disk_refuses_writes_while_reads_go_on_and_recovers_by_itself(self):
        api = self.start_on_faulty_disk()
        self.assertTrue(self.write())
        before = api.ask("ana", *JAZZ_FANS)
        (self.controls / "full").touch()
        for _ in range(3):
            self.assert_refused("RESOURCE_EXHAUSTED", "space", api.RecordEvents, events=batch("x"))
            self.assertEqual(api.ask("ana", *JAZZ_FANS), before)
        self.assert_refused("RESOURCE_EXHAUSTED", "space", api.DeleteUser, user_ids=["ana"])
        (self.controls / "full").unlink()
        wait_until(self.write)
        self.assertLessEqual(set(api.record(*batch("x"))), {APPLIED, DUPLICATE})
        self.acknowledged.update(one.event_id for one in batch("x"))
        self.assert_nothing_lost()

    def test_a_kill_while_the_disk_is_full(self):
        self.start_on_faulty_disk()
        self.assertTrue(self.write())
        (self.controls / "full").touch()
        self.assertFalse(self.write())
        self.start()
        self.assertTrue(self.write())
        self.assert_nothing_lost()

    def test_damage_in_the_middle_of_the_log_is_reported(self):
        self.start()
        for _ in range(20):
            self.assertTrue(self.write())
        self.stop()
        log = max((self.store / "events").glob("*.log"), key=lambda path: path.stat().st_size)
        log.write_bytes(log.read_bytes().replace(b"hike-3", b"hike-9", 1))
        self.assert_fails(1, "Corruption", "events", "export", "--store", self.store)


if __name__ == "__main__":
    unittest.main()
