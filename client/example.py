"""Prints a group's list from a Potluck server. docs/client.md says how to generate the stubs."""

import argparse
import sys

import grpc
from potluck.v1 import recommender_pb2, recommender_pb2_grpc


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("members", nargs="+", metavar="MEMBER")
    parser.add_argument("--server", default="127.0.0.1:50051")
    arguments = parser.parse_args()

    request = recommender_pb2.RecommendForGroupRequest(member_ids=arguments.members)
    with grpc.insecure_channel(arguments.server, [("grpc.enable_http_proxy", 0)]) as channel:
        recommender = recommender_pb2_grpc.RecommenderStub(channel)
        try:
            reply = recommender.RecommendForGroup(request, timeout=10)
        except grpc.RpcError as error:
            sys.exit(f"{error.code().name}: {error.details()}")

    for item in reply.items:
        print(f"{item.score:.3f} {item.item_id!r} {item.title!r}")
    for member in reply.unknown_member_ids:
        print(f"unknown member {member!r}", file=sys.stderr)


if __name__ == "__main__":
    main()
