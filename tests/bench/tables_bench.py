"""Times `potluck check` and pandas on one file of 20 million ratings.

Usage: tables_bench.py POTLUCK FILE. A FILE that does not exist is made up first, in the shape of
MovieLens 20M but with its rows in random order, which is the harder case for both readers.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

ROWS = 20_000_000
USERS = 138_000
ITEMS = 27_000
BLOCK = 100_000

# Times the call alone, whereas Potluck is charged for its whole process. By default pandas would
# make categories chunk by chunk, which is several times slower on this file.
PANDAS = """
import sys, time, pandas
start = time.perf_counter()
pandas.read_csv(sys.argv[1], dtype={"userId": "category", "movieId": "category"}, low_memory=False)
print(time.perf_counter() - start)
"""


def make_ratings(path):
    random = np.random.default_rng(1)
    with path.open("w") as file:
        file.write("userId,movieId,rating,timestamp\n")
        for _ in range(ROWS // BLOCK):
            columns = (
                random.integers(1, USERS + 1, BLOCK),
                (ITEMS ** random.random(BLOCK)).astype(int),
                random.integers(1, 11, BLOCK) / 2,
                random.integers(800_000_000, 1_400_000_000, BLOCK),
            )
            file.writelines(map("{},{},{},{}\n".format, *(column.tolist() for column in columns)))


def run(*command):
    """Returns the command's output, seconds and peak memory in bytes."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return output, time.perf_counter() - start, usage.ru_maxrss * 1024


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    potluck, path = sys.argv[1], Path(sys.argv[2])
    if not path.exists():
        make_ratings(path)
    with path.open("rb") as file:  # Also brings the file into the page cache for both.
        rows = sum(1 for _ in file) - 1

    def report(name, seconds, peak):
        rate = rows / seconds / 1e6
        print(f"{name:8}{seconds:6.1f} s{rate:6.2f} million rows/s{peak / rows:6.1f} bytes/row")

    _, seconds, peak = run(potluck, "check", path)
    report("potluck", seconds, peak)
    output, _, peak = run(sys.executable, "-c", PANDAS, path)
    report("pandas", float(output), peak)


if __name__ == "__main__":
    main()
