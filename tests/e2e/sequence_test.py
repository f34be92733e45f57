"""Random sequences of operations on a real store, against a model of it made of sets.

SEQUENCES=20 in the environment tries more of them.
"""

import csv
import json
import os
import random
import shutil
import unittest
from collections import Counter
from dataclasses import dataclass

from api import APPLIED, DUPLICATE, REFUSED, LiveCase, event
from program import DAY, START, VISITS

USERS = [f"jazz-fan-{fan}" for fan in range(5)] + ["new-1", "new-2", "new-3"]
ITEMS = [f"{club}-{place}" for club in ("jazz", "hike") for place in range(3)]
STEPS = 70


@dataclass
class Version:
    events: set
    from_tables: set


class Sequence:
    """Each step is done to the store and to the model."""

    def __init__(self, case, seed):
        self.case, self.chance = case, random.Random(seed)
        self.sent = {}  # Every event that was ever made up, by id.
        self.log = {}  # Whether each stored event is retracted, by id.
        self.days = self.chance.sample(range(100), 100)  # Out of order, and none twice.
        self.tables = set()
        self.versions = {1: Version(set(), set())}
        self.active = 1
        self.deleted = set()
        self.hidden = set()
        self.backups = []
        self.parts = case.data / "interactions"
        self.parts.mkdir()
        (case.data / "interactions.csv").rename(self.parts / "first.csv")

    @property
    def api(self):
        return self.case.api

    def has_users(self, id):
        return bool(set(self.sent[id].user_ids) - self.deleted)

    def record(self):
        id = f"e{len(self.sent)}"
        users = self.chance.sample(USERS, self.chance.choice([1, 1, 2, 3]))
        seconds = START + self.days.pop() * DAY + DAY // 2
        self.sent[id] = event(id, users, self.chance.choice(ITEMS), seconds)
        self.send(id)

    def resend(self):
        self.send(self.chance.choice(list(self.sent)))

    def send(self, id):
        refused = self.log.get(id) or not self.has_users(id)
        outcome = REFUSED if refused else DUPLICATE if id in self.log else APPLIED
        self.case.assertEqual(self.api.record(self.sent[id]), [outcome])
        if outcome == APPLIED:
            self.log[id] = False

    def retract(self):
        id = self.chance.choice(list(self.sent))
        outcome = {None: REFUSED, True: DUPLICATE, False: APPLIED}[self.log.get(id)]
        self.case.assertEqual(self.api.retract(id), [outcome])
        if id in self.log:
            self.log[id] = True

    def extend_tables(self):
        """The application's own export catches up, with or without the events' ids."""
        new = [id for id in self.sent if id not in self.tables and self.chance.random() < 0.8]
        with open(self.parts / f"part-{len(self.tables):03}.csv", "a", newline="") as file:
            rows = csv.writer(file)
            if file.tell() == 0:
                rows.writerow(["user", "item", "timestamp", "event_id", "outing"])
            for id in new:
                one, shown = self.sent[id], self.chance.choice([id, ""])
                rows.writerows((u, one.item_id, one.time.seconds, shown, id) for u in one.user_ids)
        self.tables.update(new)

    def retrain(self):
        events, from_tables, flags = set(self.tables), set(self.tables), []
        if self.chance.random() < 0.6:
            flags = ["--events-from", self.case.server.grpc]
            retracted = {id for id in self.log if self.log[id]}
            events, from_tables = (events | set(self.log)) - retracted, from_tables - retracted
        train = ("train", self.case.data, "--store", self.case.store, "--threads", "1")
        result = json.loads(self.case.output(*train, "--force", "--json", *flags))
        self.versions[int(result["version"])] = Version(events, from_tables)
        if result["activated"]:
            self.active = int(result["version"])

    def activate(self):
        self.active = self.chance.choice([*self.versions, max(self.versions)])
        self.api.ActivateVersion(version=self.active)

    def prune(self):
        for version in self.api.PruneVersions(keep=1, grace_seconds=0).pruned_versions:
            del self.versions[version]

    def compact(self):
        held = set.intersection(*(version.from_tables for version in self.versions.values()))
        dropped = {id for id in held if self.log.get(id) is False}
        self.log = {id: self.log[id] for id in self.log if id not in dropped}
        counts = self.api.CompactEvents()
        self.case.assertEqual(
            (counts.dropped_events, counts.kept_events), (len(dropped), len(self.log))
        )

    def delete(self):
        user = self.chance.choice(USERS[3:7])
        self.case.command("users", "delete", user)
        self.deleted.add(user)
        self.log = {id: self.log[id] for id in self.log if self.has_users(id)}

    def hide_or_unhide(self):
        item = self.chance.choice(ITEMS[:2])
        self.case.command("items", "unhide" if item in self.hidden else "hide", item)
        self.hidden ^= {item}

    def back_up(self):
        self.case.command("events", "backup", self.case.own / f"backup-{len(self.backups)}")
        self.backups.append(dict(self.log))

    def restore(self):
        if self.chance.random() < 0.4:
            self.case.stop()
            shutil.rmtree(self.case.store / "events")
            self.log = {}
            self.case.start()
        number = self.chance.randrange(len(self.backups))
        self.case.command("events", "restore", self.case.own / f"backup-{number}")
        for id, retracted in self.backups[number].items():
            if self.has_users(id):
                self.log[id] = retracted or self.log.get(id, False)

    def restart(self):
        self.case.start()

    def expected_visits(self, user):
        ids = self.versions[self.active].events | set(self.log)
        own = [self.sent[id] for id in ids if not self.log.get(id)]
        items = [one.item_id for one in own if user in one.user_ids]
        items += [item for who, item, _, _ in VISITS if who == user]
        return Counter(item for item in items if item not in self.hidden)

    def check(self, steps):
        self.case.wait_for_version(self.active)
        stored = {one.event.event_id: one.retracted for one in self.api.stored()}
        self.case.assertEqual(stored, self.log, steps)
        for user in USERS:
            visits = self.api.visits(user)
            if user in self.deleted:
                self.case.assertIsNone(visits, (user, steps))
            else:
                self.case.assertEqual(visits or {}, self.expected_visits(user), (user, steps))

    def run(self):
        frequent = [self.record] * 5 + [self.retrain, self.extend_tables, self.compact] * 2
        rare = [self.resend, self.retract, self.activate, self.prune, self.delete]
        rare += [self.hide_or_unhide, self.back_up, self.restore, self.restart]
        deck = frequent + rare
        steps = [self.restart, self.record, self.back_up]
        while len(steps) < STEPS:
            steps += self.chance.sample(deck, len(deck))
        for count, step in enumerate(steps, start=1):
            step()
            self.check([done.__name__ for done in steps[:count]])


class SequenceTest(LiveCase):
    pass


for seed in range(int(os.environ.get("SEQUENCES", "2"))):
    setattr(SequenceTest, f"test_seed_{seed}", lambda case, seed=seed: Sequence(case, seed).run())

if __name__ == "__main__":
    unittest.main()
