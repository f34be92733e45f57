"""Runs the manifests' own commands as plain processes, with folders for their volumes."""

import os
import re
import shutil
import signal
import ssl
import subprocess
import tempfile
import types
import unittest
from pathlib import Path

import grpc
import yaml
from api import Api, event, wait_until
from cluster import ReplicaCase
from program import JAZZ_FANS, POTLUCK, certify, free_port
from web import fetch

MANIFESTS = Path(__file__).resolve().parents[2] / "deploy" / "kubernetes"
TOKEN = "0123456789abcdef" * 2


def render(overlay):
    text = subprocess.check_output(["kustomize", "build", MANIFESTS / overlay])
    return {(one["kind"], one["metadata"]["name"]): one for one in yaml.safe_load_all(text)}


class Pod:
    """`shared` has a folder for each claim, secret and config map. Other volumes are new."""

    def __init__(self, template, shared, environment):
        self.spec, self.shared, self.environment = template["spec"], shared, environment
        self.own = Path(tempfile.mkdtemp(dir=shared))
        self.volumes = {"store": self.own / "store"}
        for volume in self.spec["volumes"]:
            (source,) = (value for key, value in volume.items() if key != "name")
            name = next(iter(source.values()), None)
            self.volumes[volume["name"]] = shared / name if name else self.own / volume["name"]
        for folder in self.volumes.values():
            folder.mkdir(exist_ok=True)

    def start(self, container, server=""):
        root = self.own / "roots" / container["name"]
        for mount in sorted(container["volumeMounts"], key=lambda mount: mount["mountPath"]):
            link = root / mount["mountPath"][1:]
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(self.volumes[mount["name"]])
        environment = os.environ | self.environment
        for variable in container.get("env", []):
            secret = variable["valueFrom"].get("secretKeyRef")
            value = (self.shared / secret["name"] / secret["key"]).read_text() if secret else "1"
            environment[variable["name"]] = value

        def localised(word):
            word = re.sub(r"(^|[ =])/", rf"\1{root}/", word)
            word = re.sub(r"\$\((\w+)\)", lambda name: environment[name[1]], word)
            return word.replace("potluck-0.potluck-pods:50051", server)

        words = map(localised, container.get("command", ["potluck"]) + container.get("args", []))
        return subprocess.Popen(list(words), env=environment, start_new_session=True)


@unittest.skipUnless(shutil.which("kustomize") and shutil.which("rclone"), "needs both tools")
class ManifestsTest(ReplicaCase):
    def setUp(self):
        super().setUp()
        self.certificate, key = certify(self.own, "server")
        nats = self.start_nats(f'tls {{ cert_file: "{self.certificate}", key_file: "{key}" }}')
        secrets = {
            "server.pem": self.certificate.read_text(),
            "server.key": key.read_text(),
            "tokens": f"operator read,record,administer {TOKEN}\n",
            "ca.pem": self.certificate.read_text(),
            "operator.token": TOKEN,
            "nats-urls": nats.url,
            "nats-ca.pem": self.certificate.read_text(),
        }
        generators = yaml.safe_load((MANIFESTS / "secrets/kustomization.yaml").read_text())
        for secret in generators["secretGenerator"]:
            (self.own / secret["name"]).mkdir()
            for name in secret.get("files", []):
                (self.own / secret["name"] / name).write_text(secrets[name])
        self.environment = {"PATH": f"{Path(POTLUCK).parent}:{os.environ['PATH']}"}

    def make_bucket(self):
        """Returns an rclone path with `models` and `backups` in it."""
        for name in ("models", "backups"):
            (self.own / "bucket" / name).mkdir(parents=True)
        return os.fspath(self.own / "bucket")

    def keep_running(self, process):
        self.addCleanup(process.wait)
        self.addCleanup(os.killpg, process.pid, signal.SIGKILL)

    def start_replica(self):
        server = types.SimpleNamespace(
            grpc=f"127.0.0.1:{free_port()}", http=f"127.0.0.1:{free_port()}"
        )
        addresses = {"POTLUCK_SERVE_LISTEN": server.grpc, "POTLUCK_SERVE_HTTP": server.http}
        template = self.objects["StatefulSet", "potluck"]["spec"]["template"]
        pod = Pod(template, self.own, self.environment | addresses)
        for container in pod.spec.get("initContainers", []):
            if "restartPolicy" in container:
                self.keep_running(pod.start(container))
            else:
                self.assertEqual(pod.start(container).wait(), 0)
        (container,) = pod.spec["containers"]
        self.keep_running(pod.start(container))

        def passes(probe):
            tls = ssl.create_default_context(cafile=self.certificate)
            try:
                return (
                    fetch(server, container[f"{probe}Probe"]["httpGet"]["path"], tls=tls)[0] == 200
                )
            except ConnectionRefusedError:
                return False

        wait_until(lambda: passes("startup") and passes("liveness"))
        server.is_ready = lambda: passes("readiness")
        credentials = grpc.ssl_channel_credentials(self.certificate.read_bytes())
        server.api = Api(server.grpc, credentials, TOKEN)
        self.addCleanup(server.api.channel.close)
        return server

    def run_job(self, name, server):
        template = self.objects["CronJob", name]["spec"]["jobTemplate"]["spec"]["template"]
        pod = Pod(template, self.own, self.environment)
        for container in pod.spec.get("initContainers", []) + pod.spec["containers"]:
            self.assertEqual(pod.start(container, server.grpc).wait(), 0, container["name"])

    def live_through_some_nights(self):
        first = self.start_replica()
        wait_until(lambda: first.api.GetStatus().replica.following)
        self.assertFalse(first.is_ready())
        self.run_job("potluck-retrain", first)
        wait_until(first.is_ready)
        for night in range(3):
            first.api.record(event(f"e{night}", "ana", "hike-1"))
            self.run_job("potluck-backup", first)
        first.api.DeleteUser(user_ids=JAZZ_FANS[:1])
        self.run_job("potluck-retrain", first)

        second = self.start_replica()  # The log no longer has the first event.
        wait_until(second.is_ready)
        for replica in (first, second):
            wait_until(lambda api=replica.api: api.ask("ana").model_version == 2)
            self.assertEqual(replica.api.visits("ana"), {"hike-1": 3})
            self.assertIsNone(replica.api.visits(JAZZ_FANS[0]))

    def test_on_a_shared_volume(self):
        self.objects = render("shared-volume")
        self.data.rename(self.own / "potluck-tables")
        self.live_through_some_nights()

    def test_through_a_bucket(self):
        self.objects = render("s3")
        for (kind, name), config in self.objects.items():
            if kind == "ConfigMap":
                (self.own / name).mkdir()
                (self.own / name / "bucket.sh").write_text(config["data"]["bucket.sh"])
        bucket = self.make_bucket()
        self.environment |= {"BUCKET": bucket, "RCLONE_CONFIG": os.devnull, "FOLLOW_SECONDS": "1"}
        subprocess.check_call(["rclone", "-q", "copy", self.data, f"{bucket}/tables"])
        self.live_through_some_nights()

        def script(action, store):
            command = [MANIFESTS / "s3/bucket.sh", action, self.own / store / "models"]
            return subprocess.call(command, env=os.environ | self.environment)

        self.assertEqual((script("pull", "trainer"), script("pull", "operator")), (0, 0))
        self.output("models", "activate", "1", "--store", self.own / "operator")
        self.assertEqual((script("push", "operator"), script("push", "trainer")), (0, 1))
        replica = self.start_replica()
        wait_until(replica.is_ready)
        self.assertEqual(replica.api.ask("ana").model_version, 1)


if __name__ == "__main__":
    unittest.main()
