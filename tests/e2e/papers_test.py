"""CAGR as published, its variants, and its study."""

import shutil
import unittest
from xml.etree import ElementTree

from program import JAZZ_FANS, START, TrainedCase

SHORT = ("--cagr-dimensions", "16", "--cagr-heads", "2", "--cagr-examples", "100000")


class PapersTest(TrainedCase):
    def train(self, name, data, *flags):
        store = self.folder / name
        self.output("train", data, "--store", store, "--force", "--threads", "1", *SHORT, *flags)
        return "--store", store, "--scorer", "cagr", "--seen", "keep", "-n", "3"

    def assert_gets_jazz(self, aggregation, *flags):
        reply = self.reply(*flags, "--aggregation", aggregation, *JAZZ_FANS)
        self.assertEqual([item["item_id"][:4] for item in reply["items"]], ["jazz"] * 3)

    def test_the_published_model_can_be_served(self):
        self.assert_gets_jazz("attention", *self.train("paper", self.data, "--preset", "paper"))

    def test_plain_bgem_has_the_fixed_aggregations_and_no_attention(self):
        bgem = ("--preset", "paper", "--cagr-schedule", "users", "--cagr-convolution", "none")
        flags = self.train("bgem", self.data, *bgem)
        for aggregation in ("average", "least-misery", "most-pleasure"):
            self.assert_gets_jazz(aggregation, *flags)
        self.assert_fails(
            1, "attention", "recommend", *flags, "--aggregation", "attention", *JAZZ_FANS
        )

    def test_attention_is_trained_on_derived_outings(self):
        data = self.folder / "no-groups"
        shutil.copytree(self.data, data, ignore=shutil.ignore_patterns("group*"))
        with open(data / "interactions.csv", "a", encoding="utf-8") as file:
            for fan in range(20):
                file.write(f"jazz-fan-{fan},jazz-{fan // 2},5,{START + fan}\r\n")
        self.assert_gets_jazz("attention", *self.train("derived", data))

    def test_the_study_prints_the_chosen_tables_and_draws_charts(self):
        charts = self.folder / "charts"
        study = ("study", "cagr", self.data, "--experiment", "2", "--cagr-examples", "2000")
        text = self.output(*study, "--charts", charts, "--threads", "1")
        self.assertEqual((text.count("###"), text.count("| base |")), (1, 1))
        self.assertEqual(text, self.output(*study, "--threads", "2"))
        self.assertTrue(ElementTree.parse(charts / "cagr-2.svg").getroot().tag.endswith("svg"))

    def test_the_study_refuses_what_it_cannot_do(self):
        self.assert_fails(2, "heads must divide", "study", "cagr", self.data, "--cagr-heads", "5")
        self.assert_fails(2, "--experiment", "study", "cagr", self.data, "--experiment", "5")
        visits = self.data / "interactions.csv"
        self.assert_fails(1, "need outings", "study", "cagr", "--interactions", visits)


if __name__ == "__main__":
    unittest.main()
