"""What `potluck check` reports, and what `potluck sample` writes."""

import json
import os
import tempfile
import unittest
from pathlib import Path

from program import potluck

BOOKINGS = """Booking;Guest;Venue;Stars;Date;Table
b1;kim;soup;4,5;15.07.2024 19:30;3
b1;lee;soup;;15.07.2024 19:30;3
b2;Kim;tart;1,5;01.08.2024 12:00;9
"""


class CheckTest(unittest.TestCase):
    def test_the_report_does_not_depend_on_the_zone_or_the_locale(self):
        environment = {**os.environ, "TZ": "Asia/Kolkata", "LC_ALL": "de_DE.UTF-8"}
        result = potluck("check", "-", "--json", input=BOOKINGS, env=environment)
        report = json.loads(result.stdout)
        counts = [report["counts"][name] for name in ("users", "items", "interactions", "outings")]
        self.assertEqual(counts, [3, 2, 3, 1])
        self.assertEqual(report["first_time"], "2024-07-15T19:30:00Z")
        self.assertEqual(report["last_time"], "2024-08-01T12:00:00Z")
        self.assertEqual(report["mean_rating"], 3)
        self.assertIn('"kim" and "Kim" are different users', result.stderr)

    def test_the_plain_report_shows_columns_and_what_will_be_trained(self):
        output = potluck("check", "-", input=BOOKINGS).stdout
        for words in ("user = Guest", "ignored +Table", "will train.*attention", "no friends"):
            self.assertRegex(output, words)

    def test_a_bad_row_exits_with_1_and_a_wrong_call_with_2(self):
        bad = potluck("check", "-", input=BOOKINGS + "b3;max;stew;#VALUE!;;1\n")
        self.assertEqual((bad.returncode, bad.stdout), (1, ""))
        self.assertIn('standard input:5: the rating "#VALUE!"', bad.stderr)
        self.assertEqual(potluck("check").returncode, 2)
        self.assertEqual(potluck("check", "-", "--columns", "colour=3", input="").returncode, 2)

    def test_a_sample_has_the_sizes_asked_for_and_overwrites_nothing(self):
        town = Path(self.enterContext(tempfile.TemporaryDirectory())) / "town"
        sizes = ("--users", "50", "--items", "20", "--visits", "700", "--outings", "90")
        self.assertEqual(potluck("sample", town, *sizes).returncode, 0)
        self.assertIn("already in use", potluck("sample", town).stderr)
        report = json.loads(potluck("check", town, "--json").stdout)
        counts = [report["counts"][name] for name in ("users", "items", "interactions", "outings")]
        self.assertEqual((counts, report["notes"]), ([50, 20, 700, 90], []))


if __name__ == "__main__":
    unittest.main()
