"""Sends every method requests of awkward values, whole and with bytes mangled. Whatever comes back,
it is never the server's fault, and the server lives. `./run sanitize` makes this search for memory
errors too; FUZZ_CALLS in the environment makes it longer.
"""

import contextlib
import json
import os
import random
import socket
import unittest
from collections import Counter

import grpc
from api import LiveCase
from google.protobuf.descriptor import FieldDescriptor as Field
from potluck.v1 import admin_pb2, recommender_pb2
from program import JAZZ_FANS, START

TEXTS = [*JAZZ_FANS, "jazz-1", "hike-2", "jazz", "new", "guest-1", "é\n", "x" * 1024]
BAD_TEXTS = ["", "\0", "x" * 1025]
NUMBERS = [0, 1, 2, 3, 5]
EXTREMES = {
    Field.CPPTYPE_INT32: [-1, 1000, 1_000_000, 2**31 - 1, -(2**31)],
    Field.CPPTYPE_INT64: [START, -62_135_596_800, 253_402_300_799, 2**63 - 1, -(2**63)],
    Field.CPPTYPE_UINT32: [2**32 - 1],
    Field.CPPTYPE_UINT64: [2**64 - 1],
    Field.CPPTYPE_FLOAT: [-1e6, 1e6, 3e38, 1e-45, float("nan"), float("inf")],
    Field.CPPTYPE_DOUBLE: [-1, 1e308, 5e-324, float("nan"), float("inf")],
    Field.CPPTYPE_ENUM: [4, 6, 7, 99, -1],
    Field.CPPTYPE_BOOL: [1],
}
CALLS = int(os.environ.get("FUZZ_CALLS", "3000"))
ALLOWED = {"OK", "INVALID_ARGUMENT", "FAILED_PRECONDITION", "NOT_FOUND"}


def value_for(field, chance):
    if field.message_type:
        return fields_for(field.message_type, chance)
    if field.cpp_type == Field.CPPTYPE_STRING:
        text = chance.choice(BAD_TEXTS if chance.random() < 0.02 else TEXTS)
        return text.encode()[:16].ljust(16) if field.type == Field.TYPE_BYTES else text
    return chance.choice(EXTREMES[field.cpp_type] if chance.random() < 0.3 else NUMBERS)


def fields_for(message, chance):
    fields = {}
    for field in message.fields:
        needed = field.name.endswith(("_id", "member_ids", "user_ids", "event", "events", "edits"))
        if chance.random() > (
            0.95 if needed else 0.03 if field.name in ("model", "page_token") else 0.3
        ):
            continue
        if field.message_type and field.message_type.GetOptions().map_entry:
            fields[field.name] = {JAZZ_FANS[0]: value_for(field.message_type.fields[1], chance)}
        elif field.label == Field.LABEL_REPEATED:
            fields[field.name] = [value_for(field, chance) for _ in range(chance.randint(1, 3))]
        else:
            fields[field.name] = value_for(field, chance)
    return fields


def mangled(data, chance):
    data = bytearray(data)
    while data and chance.random() < 0.2:
        data[chance.randrange(len(data))] = chance.randrange(256)
    return bytes(data)


class FuzzTest(LiveCase):
    def test_no_request_is_the_servers_fault(self):
        api, chance, codes = self.start(), random.Random(1), Counter()
        calls = [
            (module, method)
            for module, weight in ((recommender_pb2, 12), (admin_pb2, 1))
            for service in module.DESCRIPTOR.services_by_name.values()
            for method in list(service.methods) * weight
        ]
        for _ in range(CALLS):
            module, method = chance.choice(calls)
            request = getattr(module, method.input_type.name)(
                **fields_for(method.input_type, chance)
            )
            if method.name == "DeleteUser":  # Or soon nobody would be left.
                request.user_ids[:] = set(request.user_ids) - set(JAZZ_FANS)
            sent = mangled(request.SerializeToString(), chance)
            path = f"/{method.containing_service.full_name}/{method.name}"
            try:
                reply = api.channel.unary_unary(path)(sent, timeout=60)
                reply = getattr(module, method.output_type.name).FromString(reply)
                self.assertNotRegex(str(reply), r"(score|weight): -?(nan|inf)\n", request)
                codes[method.name] += 1
            except grpc.RpcError as error:
                self.assertIn(error.code().name, ALLOWED, (path, sent, error.details()))
        self.assertGreater(codes["RecommendForGroup"], 30)

    def test_nor_is_any_over_http(self):
        self.start()
        host, port = self.server.http.split(":")
        chance, statuses = random.Random(2), Counter()
        for _ in range(CALLS // 3):
            method = chance.choice(
                recommender_pb2.DESCRIPTOR.services_by_name["Recommender"].methods
            )
            body = json.dumps(fields_for(method.input_type, chance)).encode()
            length = f"Content-Length: {len(body)}"
            if chance.random() < 0.2:
                length, body = (
                    "Transfer-Encoding: chunked",
                    b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body),
                )
            head = f"POST /v1/{method.name} HTTP/1.1\r\nContent-Type: application/json\r\n{length}"
            with socket.create_connection((host, port)) as connection, contextlib.suppress(OSError):
                connection.sendall(
                    mangled(f"{head}\r\n\r\n".encode(), chance) + mangled(body, chance)
                )
                connection.shutdown(socket.SHUT_WR)
                statuses[connection.recv(12)[9:]] += 1
        self.assertFalse([status for status in statuses if status.startswith(b"5")], statuses)
        self.assertGreater(statuses[b"200"], 30, statuses)
        self.assertTrue(self.api.GetStatus().ready)


if __name__ == "__main__":
    unittest.main()
