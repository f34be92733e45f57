"""Calls any method of a running server, and keeps a store of its own for each test."""

import math
import shutil
import time

import grpc
from potluck.v1 import admin_pb2, recommender_pb2
from program import Server, TrainedCase

APPLIED = recommender_pb2.OUTCOME_APPLIED
DUPLICATE = recommender_pb2.OUTCOME_DUPLICATE
REFUSED = recommender_pb2.OUTCOME_REFUSED


def event(event_id, users, item, seconds=None, **fields):
    users = [users] if isinstance(users, str) else users
    moment = None if seconds is None else {"seconds": seconds}
    return recommender_pb2.Event(
        event_id=event_id, user_ids=users, item_id=item, time=moment, **fields
    )


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} seconds in vain")
        time.sleep(0.02)
    return result


class Api:
    """`api.RecordEvents(events=[...])` calls that method with those fields."""

    def __init__(self, address, credentials=None, token=None):
        options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
        self.channel = (
            grpc.secure_channel(address, credentials, options)
            if credentials
            else grpc.insecure_channel(address, options)
        )
        self.metadata = [("authorization", f"Bearer {token}")] if token else []
        for module in (recommender_pb2, admin_pb2):
            for service in module.DESCRIPTOR.services_by_name.values():
                for method in service.methods:
                    setattr(self, method.name, self._bind(module, service, method))

    def _bind(self, module, service, method):
        request = getattr(module, method.input_type.name)
        call = self.channel.unary_unary(
            f"/{service.full_name}/{method.name}",
            request.SerializeToString,
            getattr(module, method.output_type.name).FromString,
        )
        return lambda **fields: call(request(**fields), timeout=60, metadata=self.metadata)

    def record(self, *events):
        return [verdict.outcome for verdict in self.RecordEvents(events=events).verdicts]

    def retract(self, *ids):
        return [verdict.outcome for verdict in self.RetractEvents(event_ids=ids).verdicts]

    def ask(self, *members, seen_policy="SEEN_POLICY_KEEP", **fields):
        return self.RecommendForGroup(member_ids=members, seen_policy=seen_policy, **fields)

    def items(self, *members, **fields):
        return [item.item_id for item in self.ask(*members, **fields).items]

    def visits(self, user):
        """How often the server thinks that `user` has had each item; None if it knows nothing."""
        reply = self.ask(user, scorer="SCORER_VISITS", limit=1000)
        if reply.unknown_member_ids:
            return None
        return {i.item_id: round(math.expm1(i.score)) for i in reply.items if i.score > 0}

    def stored(self, **fields):
        page = self.ExportEvents(**fields)
        yield from page.events
        while page.next_page_token:
            page = self.ExportEvents(page_token=page.next_page_token, **fields)
            yield from page.events


class LiveCase(TrainedCase):
    def setUp(self):
        self.own = self.folder / self.id()
        shutil.copytree(type(self).store, self.own / "store")
        shutil.copytree(type(self).data, self.own / "data")
        self.store, self.data = self.own / "store", self.own / "data"
        self.server = None

    def start(self, *flags, **options):
        """Kills any server that this started before, and connects `api` to a new one."""
        self.stop()
        self.server = Server(self.store, *flags, **options)
        self.addCleanup(self.server.kill)
        self.api = Api(self.server.grpc)
        self.addCleanup(self.api.channel.close)
        return self.api

    def stop(self):
        if self.server:
            self.server.kill()

    def command(self, *arguments):
        return self.output(*arguments, "--server", self.server.grpc)

    def wait_for_version(self, version):
        wait_until(lambda: self.api.ask("anyone").model_version == version)

    def assert_refused(self, code, words, call, **fields):
        with self.assertRaises(grpc.RpcError) as refusal:
            call(**fields)
        self.assertEqual(refusal.exception.code().name, code, refusal.exception.details())
        self.assertIn(words, refusal.exception.details())
