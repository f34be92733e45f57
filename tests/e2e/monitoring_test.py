"""The files in deploy/, against a real Prometheus that scrapes a real server."""

import functools
import http.client
import http.server
import json
import os
import re
import subprocess
import threading
import unittest
import urllib.parse
from pathlib import Path

from api import wait_until
from cluster import ReplicaCase
from program import certify, free_port, potluck

DEPLOY = Path(__file__).parents[2] / "deploy"
PROMTOOL = Path(os.environ["PROMTOOL"])


class Textfiles(http.server.SimpleHTTPRequestHandler):
    """Stands in for the node exporter, which serves such files as they are."""

    def guess_type(self, _):
        return "text/plain; version=0.0.4"

    def log_message(self, *_):
        pass


def queries():
    """Those of the dashboard, and the left side of each alert's comparison."""
    for panel in json.loads((DEPLOY / "grafana" / "dashboard.json").read_text())["panels"]:
        yield from (one["expr"].replace("$__rate_interval", "5m") for one in panel["targets"])
    rules = (DEPLOY / "prometheus" / "alerts.yml").read_text()
    yield from re.findall(r"expr: (.*) (?:==|<|>) \S+$", rules, re.MULTILINE)


class MonitoringTest(ReplicaCase):
    def test_the_configuration_and_the_rules_pass_promtool(self):
        for command in ("check config prometheus.yml", "test rules alerts_test.yml"):
            subprocess.run([PROMTOOL, *command.split()], cwd=DEPLOY / "prometheus", check=True)

    def test_training_leaves_its_metrics_also_when_it_fails(self):
        file = self.own / "training.prom"
        for data, success in ((self.data, 1), (self.own / "missing", 0)):
            potluck("train", data, "--store", self.store, "--metrics-file", file)
            self.assertIn(f"\npotluck_training_success {success}\n", file.read_text())
            subprocess.run([PROMTOOL, "check", "metrics"], input=file.read_bytes(), check=True)

    def start_prometheus(self, certificate):
        files = http.server.HTTPServer(
            ("127.0.0.1", 0), functools.partial(Textfiles, directory=self.own)
        )
        threading.Thread(target=files.serve_forever).start()
        self.addCleanup(files.server_close)
        self.addCleanup(files.shutdown)

        config = (DEPLOY / "prometheus" / "prometheus.yml").read_text()
        for old, new in [
            ("15s", "250ms"),
            ("alerts.yml", str(DEPLOY / "prometheus" / "alerts.yml")),
            ("127.0.0.1:9464", self.server.http),
            ("/etc/prometheus/potluck-ca.pem", str(certificate)),
            ("/etc/prometheus", str(self.own)),
        ]:
            config = config.replace(old, new)
        config = re.sub(r"# (\w+: )", r"\1", config)
        config += "  - job_name: node\n    metrics_path: /training.prom\n"
        config += f"    static_configs: [targets: ['127.0.0.1:{files.server_port}']]\n"
        (self.own / "prometheus.yml").write_text(config)
        address = f"127.0.0.1:{free_port()}"
        command = [PROMTOOL.with_name("prometheus"), "--config.file=prometheus.yml"]
        command += [f"--web.listen-address={address}", "--storage.tsdb.path=series"]
        process = subprocess.Popen([*command, "--log.level=error"], cwd=self.own)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return address

    def test_every_query_finds_its_series(self):
        metrics = ("--metrics-file", self.own / "training.prom")
        self.output("train", self.data, "--store", self.store, *metrics)
        certificate, key = certify(self.own, "server")
        token = "0123456789abcdef"
        (self.own / "potluck.token").write_text(token)
        (self.own / "tokens").write_text(f"prometheus read {token}")
        access = ("--tls-cert", certificate, "--tls-key", key, "--tokens", self.own / "tokens")
        self.start(*access, "--event-log", self.start_nats().url)
        address = self.start_prometheus(certificate)

        def finds_series(query):
            connection = http.client.HTTPConnection(address)
            try:
                connection.request("GET", "/api/v1/query?query=" + urllib.parse.quote(query))
                with connection.getresponse() as response:
                    return response.status == 200 and json.load(response)["data"]["result"]
            except ConnectionError:
                return False
            finally:
                connection.close()

        self.assertGreater(len(list(queries())), 30)
        for query in queries():
            with self.subTest(query):
                wait_until(functools.partial(finds_series, query), seconds=30)


if __name__ == "__main__":
    unittest.main()
