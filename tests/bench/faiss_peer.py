"""Faiss on the vectors that model_bench wrote, on one thread.

faiss_peer.py search FOLDER   prints the microseconds a query, alone and in batches
faiss_peer.py serve FOLDER    answers RecommendForGroup with a mean and a search
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import faiss
import grpc
import numpy
from potluck.v1 import recommender_pb2, recommender_pb2_grpc

QUERIES = 1024
SECONDS = 1


def microseconds_a_query(index, queries, batch):
    index.search(queries[:batch], 10)
    done, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        index.search(queries[done % QUERIES :][:batch], 10)
        done += batch
    return 1e6 * elapsed / done


class Recommender(recommender_pb2_grpc.RecommenderServicer):
    def __init__(self, index, ids, users):
        self.index, self.users = index, users
        self.rows = {user: row for row, user in enumerate(ids)}

    def RecommendForGroup(self, request, context):
        mean = self.users[[self.rows[member] for member in request.member_ids]].mean(axis=0)
        scores, items = self.index.search(mean[None], 10)
        reply = recommender_pb2.RecommendForGroupResponse()
        for item, score in zip(items[0].tolist(), scores[0].tolist(), strict=True):
            reply.items.add(item_id=str(item), score=score)
        return reply


def serve(recommender):
    server = grpc.server(ThreadPoolExecutor(1, initializer=faiss.omp_set_num_threads, initargs=[1]))
    recommender_pb2_grpc.add_RecommenderServicer_to_server(recommender, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(f"Serving gRPC on 127.0.0.1:{port}", flush=True)
    server.wait_for_termination()


def main(task, folder):
    faiss.omp_set_num_threads(1)
    queries = numpy.fromfile(folder / "queries.f32", numpy.float32).reshape(QUERIES, -1)
    width = queries.shape[1]
    index = faiss.IndexFlatIP(width)
    index.add(numpy.fromfile(folder / "items.f32", numpy.float32).reshape(-1, width))
    if task == "search":
        times = {batch: microseconds_a_query(index, queries, batch) for batch in (1, 256)}
        print(json.dumps({"items": index.ntotal, "width": width, **times}))
    else:
        users = numpy.fromfile(folder / "users.f32", numpy.float32).reshape(-1, width)
        serve(Recommender(index, (folder / "ids.txt").read_text().splitlines(), users))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
