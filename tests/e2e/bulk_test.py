"""`potluck recommend` for a file of groups, and page by page."""

import csv
import json
import unittest

from program import JAZZ_FANS, TrainedCase, potluck


class BulkTest(TrainedCase):
    def groups_file(self, groups):
        path = self.folder / "wanted.csv"
        rows = [f"{name},{member}\n" for name, members in groups.items() for member in members]
        path.write_text("group,user\n" + "".join(rows))
        return path

    def test_each_group_gets_its_own_list_with_or_without_a_server(self):
        groups = {f"g{n}": (f"jazz-fan-{n % 20}", f"hike-fan-{n % 17}") for n in range(300)}
        flags = ("--groups", self.groups_file(groups), "-n", "3", "--aggregation", "least-misery")
        printed = self.output("recommend", "--store", self.store, *flags)
        self.assertEqual(self.output("recommend", "--server", self.serve().grpc, *flags), printed)
        rows = list(csv.DictReader(printed.splitlines()))
        self.assertEqual([row["group"] for row in rows[::3]], list(groups))
        single = self.reply("--store", self.store, *groups["g299"], *flags[2:])
        self.assertEqual(
            [(row["rank"], row["item"]) for row in rows[-3:]],
            [(str(rank), item["item_id"]) for rank, item in enumerate(single["items"], 1)],
        )

    def test_one_bad_group_fails_the_job_but_not_the_others(self):
        path = self.groups_file({"crowd": range(1001), "=trio": JAZZ_FANS})
        command = ("recommend", "--store", self.store, "--groups", path, "--seen", "keep")
        result = potluck(*command, "--json")
        self.assertEqual(result.returncode, 1)
        self.assertIn('group "crowd": member_ids', result.stderr)
        crowd, trio = map(json.loads, result.stdout.splitlines())
        self.assertIn("1000", crowd["error"])
        single = self.reply("--store", self.store, *JAZZ_FANS, "--seen", "keep")
        self.assertEqual(trio, {"group": "=trio", "error": "", "response": single})

        table = potluck(*command, "-n", "24").stdout
        self.assertIn("\n'=trio,1,", table)
        self.assertNotIn("\x1b", table)

    def test_groups_past_one_batchs_limit_on_work_go_into_the_next(self):
        everyone = [f"{club}-fan-{fan}" for club in ("jazz", "hike") for fan in range(20)]
        path = self.groups_file({f"g{n}": everyone for n in range(120)})
        flags = ("--groups", path, "-n", "24", "--seen", "keep", "--aggregation", "fair")
        printed = self.output("recommend", "--store", self.store, *flags)
        self.assertEqual(len(printed.splitlines()), 1 + 120 * 24)

    def test_two_pages_are_one_longer_list(self):
        ask = ("--store", self.store, *JAZZ_FANS, "--seen", "keep")
        first = self.reply(*ask, "-n", "4")
        second = self.reply(*ask, "-n", "6", "--page-token", first["next_page_token"])
        self.assertEqual(first["items"] + second["items"], self.reply(*ask)["items"])
        self.assert_fails(2, "page_token", "recommend", *ask, "--page-token", "x")


if __name__ == "__main__":
    unittest.main()
