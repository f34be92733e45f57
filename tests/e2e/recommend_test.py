"""The flags and the output of `potluck recommend`."""

import unittest

from program import DAY, HOSTILE_TITLE, JAZZ_FANS, START, VISITS, TrainedCase


class RecommendTest(TrainedCase):
    def ask(self, *arguments):
        return self.reply("--store", self.store, *arguments)

    def items(self, *arguments):
        return [item["item_id"] for item in self.ask(*arguments)["items"]]

    def weights(self, *arguments):
        members = self.ask(*arguments)["member_weights"]
        return {member["member_id"]: round(member["weight"], 5) for member in members}

    def test_each_club_gets_its_own_places(self):
        for club in ("jazz", "hike"):
            items = self.items(f"{club}-fan-1", f"{club}-fan-2", "-n", "3", "--seen", "keep")
            self.assertEqual([item[:4] for item in items], [club] * 3)

    def test_a_guest_gets_the_club_whose_places_they_like(self):
        for club in ("jazz", "hike"):
            items = self.items("--guest", f"item={club}-1,item={club}-2,item={club}-3", "-n", "3")
            self.assertEqual([item[:4] for item in items], [club] * 3)

    def test_activity_weights_equal_a_count_of_the_rows(self):
        rows = [user for user, _, _, time in VISITS if 10 < (time - START) // DAY <= 30]
        counts = {fan: rows.count(fan) + 0.5 for fan in JAZZ_FANS}
        flags = "--aggregation activity --time 2023-12-15T12:00:00Z --activity-window-days 20"
        self.assertEqual(
            self.weights(*JAZZ_FANS, *flags.split(), "--activity-smoothing", "0.5"),
            {fan: round(count / sum(counts.values()), 5) for fan, count in counts.items()},
        )

    def test_seen_items_can_be_left_out(self):
        seen = {item for user, item, _, _ in VISITS if user in JAZZ_FANS}
        items = self.items(*JAZZ_FANS, "--scorer", "time-svd", "--seen", "exclude-any", "-n", "99")
        self.assertCountEqual(items, {item for _, item, _, _ in VISITS} - seen)

    def test_filters_combine(self):
        def filtered(flags):
            return self.items("--seen", "keep", *flags.split(), "jazz-fan-1")

        self.assertCountEqual(
            filtered("--tag hike --tag 1 --exclude hike-3 --exclude hike-11"),
            ["hike-1", "hike-5", "hike-7", "hike-9"],
        )
        candidates = "--candidate hike-2 --candidate hike-3 --candidate jazz-2"
        self.assertEqual(filtered(f"{candidates} --any-tag hike --without-tag 1"), ["hike-2"])

    def test_weights_and_guests_have_their_say(self):
        arguments = ("jazz-fan-1", "--weight", "jazz-fan-1=1", "--scorer", "als")
        arguments += ("--guest", "tag=hike,item=hike-2,tag=rock, paper,weight=9")
        self.assertEqual(self.weights(*arguments), {"jazz-fan-1": 0.1, "guest-1": 0.9})
        self.assertEqual(self.items(*arguments)[0][:4], "hike")
        self.assertEqual(self.ask(*arguments)["unknown_tags"], ["rock, paper"])

    def test_any_text_can_be_a_member_id(self):
        ids = ["-5", "[a,b]", "a b", "serve", "é"]
        self.assertCountEqual(self.ask("--", *ids)["unknown_member_ids"], ids)

    def test_the_table_shows_everything_and_lets_no_text_drive_the_terminal(self):
        arguments = (*JAZZ_FANS[:2], "who\x07", "--candidate", "jazz-0", "--seen", "keep")
        self.assertEqual(self.ask(*arguments)["items"][0]["title"], HOSTILE_TITLE)
        table = self.output(
            "recommend",
            "--store",
            self.store,
            *arguments,
            "--explain",
            "--aggregation=least-misery",
        )
        self.assertNotRegex(table, "[\x07\x1b\x9b]")
        self.assertRegex(table, r"1 +-?\d+\.\d+  jazz-0  Café ")
        self.assertRegex(table, r"scores: .*jazz-fan-\d \S+ \(decides\).*\n +why: \w")
        self.assertIn("jazz-fan-2   50.0%", table)
        self.assertIn("Unknown members: who", table)

    def test_a_wrong_call_exits_with_2_and_names_its_cause(self):
        for words, *arguments in (
            ("member_ids",),
            ("--limit", "a", "-n", "0"),
            ("--scorer", "a", "--scorer", "best"),
            ("--time", "a", "--time", "03/04/2024"),
            ("--weight", "a", "--weight", "a"),
            ("weights", "a", "--weight", "b=1"),
            ("--guest", "--guest", "jazz"),
            ("UTF-8", b"\xff"),
            ("excludes", "a", "--server", "127.0.0.1:0"),
        ):
            with self.subTest(words):
                self.assert_fails(2, words, "recommend", "--store", self.store, *arguments)


if __name__ == "__main__":
    unittest.main()
