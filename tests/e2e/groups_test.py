"""`potluck groups`, its use in `potluck evaluate`, and DMA's study."""

import csv
import json
import unittest
from collections import defaultdict
from xml.etree import ElementTree

from program import VISITS, TrainedCase


class GroupsTest(TrainedCase):
    def groups(self, *flags):
        members = defaultdict(set)
        for row in csv.DictReader(self.output("groups", self.data, *flags).splitlines()):
            members[row["group"]].add(row["user"])
        return list(members.values())

    def test_mined_groups_keep_to_one_club_and_random_ones_do_not(self):
        visits = self.folder / "visits.csv"
        visits.write_text("user,item\n" + "".join(f"{user},{item}\n" for user, item, *_ in VISITS))
        flags = ("--interactions", visits, "--size", "4", "--count", "30", "--factors", "2")

        def mixed(method):
            groups = self.groups("--method", method, *flags)
            self.assertEqual([len(group) for group in groups], [4] * 30)
            return sum(len({user[:4] for user in group}) > 1 for group in groups)

        self.assertEqual((mixed("nmf"), mixed("rating-vectors")), (0, 0))
        self.assertGreater(mixed("random"), 15)

    def test_the_seed_decides_the_groups(self):
        self.assertEqual(self.groups("--threads", "1"), self.groups("--threads", "2"))
        self.assertNotEqual(self.groups(), self.groups("--seed", "2"))

    def test_evaluate_asks_for_mined_groups(self):
        mined = self.folder / "mined.csv"
        mined.write_text(self.output("groups", self.data, "--size", "3", "--count", "20"))
        figures = json.loads(self.output("evaluate", self.data, "--test-groups", mined, "--json"))
        self.assertIn(f"Groups: those in {mined}", " ".join(figures["protocol"]))

    def test_refuses_groups_that_cannot_be_made(self):
        self.assert_fails(1, "but the data has 40", "groups", self.data, "--size", "41")
        too_many = ("--size", "1000", "--count", "100000")
        self.assert_fails(2, "--size times --count", "groups", self.data, *too_many)

    def test_the_study_prints_tables_and_draws_charts(self):
        charts = self.folder / "charts"
        text = self.output("study", "dma", self.data, "--count", "3", "--charts", charts)
        self.assertEqual(text.count("\n| DMA | "), 8)
        self.assertTrue(
            ElementTree.parse(charts / "dma-window-ndcg.svg").getroot().tag.endswith("svg")
        )


if __name__ == "__main__":
    unittest.main()
