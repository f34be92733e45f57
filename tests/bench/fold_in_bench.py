"""How good a newcomer's list is after a few live events, beside popularity and a retraining.

Usage: fold_in_bench.py RATINGS, a MovieLens ratings.csv. POTLUCK and PYTHONPATH are as for the
end-to-end tests. Every third user is left out of training. Some of each one's ratings, drawn at
random, are recorded live, and the rest are the test.
"""

import csv
import math
import random
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from api import Api, event, wait_until
from program import Server, potluck

RECORDED = (3, 15)
LIKED_FROM = 4


def measure(api, rows, recorded, scorer):
    """The share of the top ten that the user likes, and the squared errors of their ratings."""
    user, later = rows[0][0], {item: float(rating) for _, item, rating, _ in rows[recorded:]}
    top = api.items(user, scorer=scorer, seen_policy="SEEN_POLICY_EXCLUDE_ANY")
    predicted = api.ask(user, scorer="SCORER_TIME_SVD", candidates={"item_ids": later}, limit=1000)
    return sum(later.get(item, 0) >= LIKED_FROM for item in top) / 10, statistics.fmean(
        (item.score - later[item.item_id]) ** 2 for item in predicted.items
    )


def report(name, api, newcomers, scorer="SCORER_BLEND"):
    for recorded in RECORDED:
        own = (measure(api, rows, count, scorer) for rows, count in newcomers if count == recorded)
        precisions, errors = zip(*own, strict=True)
        margin = 1.96 * statistics.stdev(precisions) / math.sqrt(len(precisions))
        print(
            f"{name:10} {recorded:2} events, {len(errors)} users: "
            f"precision@10 {statistics.fmean(precisions):.3f} ± {margin:.3f}, "
            f"timeSVD++ RMSE {math.sqrt(statistics.fmean(errors)):.3f}"
        )


def main(ratings, folder):
    header, *rows = csv.reader(Path(ratings).read_text().splitlines())
    by_user = defaultdict(list)
    for row in random.Random(1).sample(rows, len(rows)):
        by_user[row[0]].append(row)
    left_out = sorted(by_user)[::3]
    newcomers = [(by_user[user], RECORDED[index % 2]) for index, user in enumerate(left_out)]
    with open(folder / "ratings.csv", "w", newline="") as file:
        csv.writer(file).writerows([header, *(row for row in rows if row[0] not in left_out)])
    train = ("train", folder / "ratings.csv", "--store", folder / "store", "--force")
    potluck(*train, check=True)
    server = Server(folder / "store")
    try:
        api = Api(server.grpc)
        for own, count in newcomers:
            api.record(
                *(event(f"{u}-{i}", u, i, int(t), rating=float(r)) for u, i, r, t in own[:count])
            )
        newcomers = [(own, count) for own, count in newcomers if api.visits(own[0][0]) is not None]
        report("popularity", api, newcomers, "SCORER_POPULARITY")
        report("fold-in", api, newcomers)
        potluck(*train, "--events-from", server.grpc, check=True)
        wait_until(lambda: api.ask("anyone").model_version == 2)
        report("retrained", api, newcomers)
    finally:
        server.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
