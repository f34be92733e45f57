"""What `potluck evaluate` reports."""

import json
import unittest

from program import JAZZ_FANS, TrainedCase


class EvaluateTest(TrainedCase):
    def test_a_stored_version_is_measured_by_the_list_that_it_serves(self):
        served = [
            item["item_id"] for item in self.reply("--store", self.store, *JAZZ_FANS)["items"]
        ]
        test = self.folder / "held-out"
        test.mkdir()
        members = "".join(f"trio,{fan}\n" for fan in JAZZ_FANS)
        (test / "groups.csv").write_text(f"group,user\n{members}")
        (test / "group_interactions.csv").write_text(f"group,item\ntrio,{served[2]}\ntrio,new\n")
        arguments = ("evaluate", self.data, "--store", self.store, "--test", test, "--json")
        methods = json.loads(self.output(*arguments))["methods"]
        (default,) = (method["all_items"] for method in methods if method["is_default"])
        self.assertEqual(default["hits"]["mean"], 1 / 2)
        self.assertAlmostEqual(default["mrr"]["mean"], 1 / 3 / 2)

    def test_baselines_stand_beside_the_chosen_scorer_in_table_and_page(self):
        page = self.folder / "report.html"
        table = self.output("evaluate", self.data, "--scorer", "als", "--report", page)
        html = page.read_text()
        for method in ("als, average", "visits, average", "popularity"):
            self.assertIn(method, table)
            self.assertIn(f"<td>{method}</td>", html)
        self.assertIn("<svg", html)
        self.assertNotRegex(html, r"<script|src=|href=")

    def test_a_version_is_not_tested_on_events_that_it_may_have_seen(self):
        self.assert_fails(1, "--test DIR", "evaluate", self.data, "--store", self.store)


if __name__ == "__main__":
    unittest.main()
