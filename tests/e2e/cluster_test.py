"""Three replicas over three NATS servers, under load, while things break."""

import itertools
import random
import signal
import socketserver
import struct
import subprocess
import threading
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from os import environ

import grpc
from api import REFUSED, Api, event, wait_until
from cluster import ReplicaCase, nats_cluster
from program import JAZZ_FANS, START, free_port
from web import samples

USERS = ("ana", "ben", "chloe")
ANSWERED = 'potluck_calls_total{code="OK",method="RecommendForGroup"}'


class Names(socketserver.BaseRequestHandler):
    """Stands in for the DNS of a headless service: every name has the server's `hosts`."""

    def handle(self):
        query, connection = self.request
        question = query[12 : query.index(0, 12) + 5]
        hosts = list(self.server.hosts) if question.endswith(b"\0\1\0\1") else []
        answer = query[:2] + struct.pack("!5H", 0x8180, 1, len(hosts), 0, 0) + question
        for host in hosts:
            answer += struct.pack("!3HIH4B", 0xC00C, 1, 1, 0, 4, *map(int, host.split(".")))
        connection.sendto(answer, self.client_address)


class ClusterTest(ReplicaCase):
    def setUp(self):
        super().setUp()
        self.nodes = nats_cluster(self.own)
        for node in self.nodes:
            self.addCleanup(node.kill)
        self.urls = ",".join(node.url for node in self.nodes)
        self.names = self.enterContext(socketserver.UDPServer(("127.0.0.1", 0), Names))
        self.names.hosts = set()
        threading.Thread(target=self.names.serve_forever).start()
        self.addCleanup(self.names.shutdown)
        self.port = free_port()
        self.replicas = {}
        self.acknowledged = []
        self.done = threading.Event()  # Writers send no new batch.
        self.abandoned = threading.Event()  # Nor do they repeat one.

    def add_replica(self, number):
        """It is in the DNS before it is ready, which clients have to notice."""
        host = f"127.0.0.{number}"
        self.names.hosts.add(host)
        self.replicas[number] = self.replica(host, ready=False, listen=f"{host}:{self.port}")

    def remove_replica(self, number):
        self.replicas.pop(number).kill()
        self.names.hosts.remove(f"127.0.0.{number}")

    def start_reader(self):
        address = f"dns://127.0.0.1:{self.names.server_address[1]}/potluck.test:{self.port}"
        self.answers = self.own / "answers"
        with open(self.answers, "w") as answers:
            command = [environ["STEADY_READER"], address, JAZZ_FANS[0]]
            return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=answers)

    def write(self, writer):
        """Sends each batch to any replica, again and again until one acknowledges it."""
        chance = random.Random(writer)
        apis = {number: Api(f"127.0.0.{number}:{self.port}") for number in range(1, 5)}
        for turn in itertools.count():
            batch = [
                event(f"{writer}-{turn}-{n}", user, f"hike-{chance.randrange(12)}", START + turn)
                for n, user in enumerate(USERS)
            ]
            while True:
                try:
                    outcomes = apis[chance.choice(list(self.replicas))].record(*batch)
                    break
                except grpc.RpcError as failure:
                    self.assertEqual(failure.code().name, "UNAVAILABLE", failure.details())
                    self.assertFalse(self.abandoned.wait(0.05))
            self.assertNotIn(REFUSED, outcomes)
            self.acknowledged += batch
            if self.done.wait(0.02):
                return

    def wait_for_writes(self):
        goal = len(self.acknowledged) + 150
        wait_until(lambda: len(self.acknowledged) >= goal, seconds=90)

    def wait_until_all_follow(self):
        wait_until(lambda: all(one.state().following for one in self.replicas.values()), seconds=90)

    def leader(self):
        name = self.nodes[0].stream().get("cluster", {}).get("leader")
        return next((node for node in self.nodes if node.name == name), None)

    def nodes_are_current(self):
        peers = self.nodes[0].stream().get("cluster", {}).get("replicas", [])
        return [peer["current"] for peer in peers] == [True, True]

    def break_things(self):
        self.wait_for_writes()
        self.add_replica(4)
        wait_until(self.replicas[4].is_ready)
        self.remove_replica(1)
        self.wait_for_writes()
        wait_until(lambda: samples(self.replicas[4]).get(ANSWERED, 0) > 0)
        self.remove_replica(2)
        self.add_replica(2)
        wait_until(self.replicas[2].is_ready)

        leader = wait_until(self.leader)
        leader.kill()
        self.wait_for_writes()
        leader.start()
        wait_until(self.nodes_are_current, seconds=90)

        leader = wait_until(self.leader)
        leader.process.send_signal(signal.SIGSTOP)
        self.wait_for_writes()
        self.output("train", self.data, "--store", self.store, "--threads", "1", "--force")
        leader.process.send_signal(signal.SIGCONT)
        for replica in self.replicas.values():
            wait_until(lambda api=replica.api: api.ask("ana").model_version == 2)
        self.wait_for_writes()

    def test_nothing_is_lost_or_doubled_and_every_read_succeeds(self):
        for number in (1, 2, 3):
            self.add_replica(number)
        self.wait_until_all_follow()
        self.assertEqual(
            wait_until(lambda: self.nodes[0].stream().get("config"))["num_replicas"], 3
        )
        with self.start_reader(), ThreadPoolExecutor() as pool:
            writers = [pool.submit(self.write, writer) for writer in range(3)]
            try:
                self.break_things()
                self.done.set()
                for writer in writers:
                    writer.result(timeout=90)
            finally:
                self.done.set()
                self.abandoned.set()

        answers = Counter(self.answers.read_text().splitlines())
        self.assertEqual(set(answers), {"1", "2"}, answers)
        self.wait_until_all_follow()
        lists = []
        for replica in self.replicas.values():
            stored = [live.event.event_id for live in replica.api.stored()]
            self.assertEqual(stored, sorted(one.event_id for one in self.acknowledged))
            for user in USERS:
                own = Counter(one.item_id for one in self.acknowledged if user in one.user_ids)
                self.assertEqual(replica.api.visits(user), own)
            lists.append(replica.api.ask(*USERS, *JAZZ_FANS, limit=24, explain=True))
        self.assertEqual(lists, [lists[0]] * 3)


if __name__ == "__main__":
    unittest.main()
