"""Real NATS servers and replicas, on loopback."""

import contextlib
import json
import os
import socket
import subprocess

from api import Api, LiveCase, wait_until
from program import Server, free_port
from web import fetch

NATS_SERVER = os.environ.get("NATS_SERVER", "nats-server")


class NatsNode:
    def __init__(self, folder, name, settings=""):
        self.name, self.port = name, free_port()
        self.folder = folder / name
        self.url = f"nats://127.0.0.1:{self.port}"
        self.config = folder / f"{name}.conf"
        self.config.write_text(
            f"server_name: {name}\nlisten: 127.0.0.1:{self.port}\n"
            f'jetstream {{ store_dir: "{self.folder}" }}\n{settings}'
        )
        self.start()

    def start(self):
        log = self.config.with_suffix(".log")
        self.process = subprocess.Popen([NATS_SERVER, "-c", self.config, "-l", log])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def ask(self, subject, body=""):
        """One request in NATS's own text protocol. Empty if there is no answer."""
        lines = ['CONNECT {"verbose":false}', "SUB answer 1"]
        lines += [f"PUB {subject} answer {len(body)}", body, ""]
        with (
            contextlib.suppress(OSError),
            socket.create_connection(("127.0.0.1", self.port), timeout=1) as connection,
            connection.makefile() as answers,
        ):
            connection.sendall("\r\n".join(lines).encode())
            for line in answers:
                if line.startswith("MSG"):
                    return json.loads(next(answers))
        return {}

    def stream(self):
        return self.ask("$JS.API.STREAM.INFO.potluck")


def nats_cluster(folder):
    """Now and then NATS forms a cluster without its third node, and is then started afresh."""
    settings = "cluster {{ name: test, listen: 127.0.0.1:{}, routes: [{}] }}"
    trial = ("$JS.API.STREAM.CREATE.trial", '{"name": "trial", "num_replicas": 3}')
    for _ in range(5):
        ports = [free_port() for _ in range(3)]
        routes = ", ".join(f'"nats://127.0.0.1:{port}"' for port in ports)
        nodes = [NatsNode(folder, f"n{port}", settings.format(port, routes)) for port in ports]
        with contextlib.suppress(TimeoutError):
            wait_until(lambda first=nodes[0]: "config" in first.ask(*trial), seconds=15)
            return nodes
        for node in nodes:
            node.kill()
    raise RuntimeError("NATS formed no cluster")


class Replica(Server):
    def __init__(self, store, events, urls, *flags, **options):
        super().__init__(store, "--events", events, "--event-log", urls, *flags, **options)
        self.api = Api(self.grpc)

    def is_ready(self):
        return fetch(self, "/readyz")[0] == 200

    def state(self):
        return self.api.GetStatus().replica

    def problems(self):
        return " ".join(self.api.GetStatus().problems)

    def kill(self):
        self.api.channel.close()
        super().kill()


class ReplicaCase(LiveCase):
    """The replicas of a test share its store, and follow the servers in `urls`."""

    def start_nats(self, settings=""):
        node = NatsNode(self.own, "nats", settings)
        self.addCleanup(node.kill)
        self.urls = node.url
        return node

    def replica(self, name, *flags, ready=True, **options):
        replica = Replica(self.store, self.own / name, self.urls, *flags, **options)
        self.addCleanup(replica.kill)
        if ready:
            wait_until(replica.is_ready)
        return replica
