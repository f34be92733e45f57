"""What `potluck train` does to a store."""

import resource
import shutil
import signal
import subprocess
import unittest

from program import JAZZ_FANS, POTLUCK, TrainedCase, potluck


def limit_file_size():
    """Makes the kernel end the trainer, with SIGXFSZ, part of the way through writing a version."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))


def fill_disk():
    """Makes that write fail instead."""
    limit_file_size()
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)


def contents(folder, pattern="*"):
    paths = (path for top in folder.glob(f"models/{pattern}") for path in (top, *top.glob("*")))
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in paths}


class TrainTest(TrainedCase):
    def setUp(self):
        self.copy = self.folder / self.id()
        shutil.copytree(self.store, self.copy)
        self.train = ("train", self.data, "--store", self.copy)

    def test_a_run_killed_while_training_changes_nothing(self):
        with subprocess.Popen([POTLUCK, *self.train], stderr=subprocess.PIPE) as trainer:
            trainer.stderr.read(1)
            trainer.kill()
        self.assertEqual(trainer.returncode, -signal.SIGKILL)
        self.assertEqual(contents(self.copy), contents(self.store))

    def test_a_run_killed_while_writing_leaves_only_a_draft_for_the_next_to_sweep(self):
        killed = potluck(*self.train, preexec_fn=limit_file_size)
        self.assertEqual(killed.returncode, -signal.SIGXFSZ)
        self.assertTrue(contents(self.copy, ".draft-*"))
        self.assertEqual(contents(self.copy, "[!.]*"), contents(self.store))
        self.assertEqual(self.reply("--store", self.copy, *JAZZ_FANS)["model_version"], "1")
        self.output(*self.train)
        self.assertFalse(contents(self.copy, ".draft-*"))
        self.assertEqual(self.reply("--store", self.copy, *JAZZ_FANS)["model_version"], "2")

    def test_a_run_that_cannot_write_fails_and_changes_nothing(self):
        failed = potluck(*self.train, preexec_fn=fill_disk)
        self.assertEqual(failed.returncode, 1)
        self.assertIn("not stored", failed.stderr)
        self.assertEqual(contents(self.copy), contents(self.store))

    def test_one_and_two_threads_train_the_same_model(self):
        self.output("train", self.data, "--store", self.copy / "two", "--threads", "2")
        for scorer in ("blend", "cagr", "als", "time-svd"):
            request = (*JAZZ_FANS, "--scorer", scorer, "--explain")
            self.assertEqual(
                self.reply("--store", self.copy / "two", *request),
                self.reply("--store", self.store, *request),
            )

    def test_shrunken_data_is_stored_but_not_activated_unless_forced(self):
        few = self.folder / "few.csv"
        few.write_text("user,item\nann,bar\nbob,zoo\n")
        refused = potluck("train", few, "--store", self.copy)
        self.assertEqual(refused.returncode, 3)
        self.assertIn("shrunk", refused.stderr)
        self.assertEqual(self.reply("--store", self.copy, "ann")["model_version"], "1")
        self.output("train", few, "--store", self.copy, "--force")
        self.assertEqual(self.reply("--store", self.copy, "ann")["model_version"], "3")

    def test_a_damaged_version_is_refused(self):
        (table,) = self.copy.glob("models/000001/*.sst")
        table.write_bytes(table.read_bytes()[:-100])
        self.assert_fails(1, "damaged", "recommend", "--store", self.copy, *JAZZ_FANS)


if __name__ == "__main__":
    unittest.main()
