"""Surprise's SVD++, with its default settings, on DATA and DATA/test."""

import csv
import json
import sys
import time

from surprise import Dataset, Reader, SVDpp, accuracy


def main(data):
    reader = Reader(
        line_format="user item rating timestamp", sep=",", rating_scale=(0.5, 5), skip_lines=1
    )
    train = Dataset.load_from_file(f"{data}/interactions.csv", reader).build_full_trainset()
    with open(f"{data}/test/interactions.csv", newline="") as file:
        test = [(row["user"], row["item"], float(row["rating"])) for row in csv.DictReader(file)]
    start = time.perf_counter()
    model = SVDpp(random_state=1, cache_ratings=True).fit(train)  # The cache makes it faster.
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "rmse": accuracy.rmse(model.test(test), verbose=False)}))


if __name__ == "__main__":
    main(sys.argv[1])
