"""Who may call a server, how it is configured, and what it does when too many call."""

import json
import os
import ssl
import unittest

import grpc
from api import APPLIED, Api, LiveCase, event, wait_until
from potluck.v1 import recommender_pb2, recommender_pb2_grpc
from program import JAZZ_FANS, certify, potluck
from web import fetch, post, samples

SECRETS = {right: f"{right}-0123456789abcdef" for right in ("read", "record", "administer")}
GROUP = {"member_ids": JAZZ_FANS}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


class TokenTest(LiveCase):
    def setUp(self):
        super().setUp()
        self.tokens = self.own / "tokens"
        lines = (f"{right}er {right} {token}\n" for right, token in SECRETS.items())
        self.tokens.write_text("# A comment.\n\n" + "".join(lines))

    def test_each_right_opens_only_its_own_calls_over_grpc_and_http(self):
        self.start("--tokens", self.tokens, "--log-level", "debug")
        calls = {
            "read": ("RecommendForGroup", GROUP),
            "record": ("RecordEvents", {}),
            "administer": ("ExportEvents", {}),
        }
        for holder, token in [*SECRETS.items(), (None, None), (None, SECRETS["read"][:-1])]:
            api = Api(self.server.grpc, token=token)
            headers = bearer(token) if token else {}
            code, status = ("PERMISSION_DENIED", 403) if holder else ("UNAUTHENTICATED", 401)
            for right, (method, request) in calls.items():
                if right == holder:
                    getattr(api, method)(**request)
                else:
                    self.assert_refused(code, "token", getattr(api, method), **request)
                answer = post(self.server, method, request, headers)[0]
                self.assertEqual(answer, 200 if right == holder else status)
            answer = fetch(self.server, "/metrics", headers=headers)[0]
            self.assertEqual(answer, 200 if holder == "read" else status)
        self.assertEqual(fetch(self.server, "/readyz")[0], 200)
        self.assertIn('"caller":"reader"', self.server.log())
        self.assertNotIn("0123456789", self.server.log())

    def test_tokens_are_reloaded_but_never_from_a_bad_file(self):
        self.start("--tokens", self.tokens)
        own = self.own / "token"
        own.write_text(SECRETS["read"] + "\n")
        self.assertIn("ready", self.command("status", "--token-file", own))
        self.tokens.write_text(f"reader {SECRETS['record']} read\n")
        wait_until(lambda: "former credentials" in self.server.log())
        self.assertIn("Problem", self.command("status", "--token-file", own))
        self.assert_fails(1, "line 1", "serve", "--store", self.store, "--tokens", self.tokens)
        self.tokens.write_text(f"reader read {SECRETS['record']}\n")
        wait_until(
            lambda: fetch(self.server, "/metrics", headers=bearer(SECRETS["read"]))[0] == 401
        )
        self.assertTrue(Api(self.server.grpc, token=SECRETS["record"]).items(*JAZZ_FANS))
        self.assertNotIn("0123456789", self.server.log())

    def test_a_compressed_request_is_not_inflated(self):
        call = self.start().channel.unary_unary("/potluck.v1.Admin/GetStatus")
        compressed = {"request": bytes(1 << 20), "compression": grpc.Compression.Gzip}
        self.assert_refused("UNIMPLEMENTED", "gzip", call, **compressed)

    def test_an_empty_value_is_not_taken_for_a_flag_left_out(self):
        self.assert_fails(2, "must not be empty", "serve", "--store", self.store, "--tokens", "")

    def test_an_open_address_needs_tls_and_authentication(self):
        serve = ("serve", "--store", self.own / "never-reached")
        tls = ("--tls-cert", "cert", "--tls-key", "key")
        for flag, address in (("--listen", "0.0.0.0:0"), ("--http", "[::]:0")):
            for half in ((), tls, ("--tokens", self.tokens)):
                self.assert_fails(2, "--insecure", *serve, flag, address, *half)
            for enough in (("--insecure",), (*tls, "--tokens", self.tokens)):
                self.assertEqual(potluck(*serve, flag, address, *enough).returncode, 1)
        self.assert_fails(2, "--tls-key", *serve, "--tls-cert", "cert")


class TlsTest(LiveCase):
    def certify(self, name):
        return certify(self.own, name)

    def reaches(self, authority, own=()):
        """Whether a new connection that trusts `authority` is answered, over gRPC and over HTTP."""
        context = ssl.create_default_context(cafile=authority)
        if own:
            context.load_cert_chain(*own)
        try:
            over_http = post(self.server, "RecommendForGroup", GROUP, tls=context)[0] == 200
        except OSError:
            over_http = False
        pems = (path.read_bytes() for path in (authority, *reversed(own)))
        try:
            over_grpc = bool(Api(self.server.grpc, grpc.ssl_channel_credentials(*pems)).items("a"))
        except grpc.RpcError:
            over_grpc = False
        return over_grpc, over_http

    def test_a_new_certificate_is_served_once_its_key_has_arrived(self):
        old, new, served = self.certify("old"), self.certify("new"), self.certify("served")
        for source, target in zip(old, served, strict=True):
            target.write_bytes(source.read_bytes())
        api = self.start("--tls-cert", served[0], "--tls-key", served[1])
        self.assert_refused("UNAVAILABLE", "", api.GetStatus)
        self.assertEqual((self.reaches(old[0]), self.reaches(new[0])), ((True,) * 2, (False,) * 2))
        served[0].write_bytes(new[0].read_bytes())
        wait_until(lambda: "former credentials" in self.server.log())
        self.assertEqual(self.reaches(old[0]), (True, True))
        served[1].write_bytes(new[1].read_bytes())
        wait_until(lambda: self.reaches(new[0]) == (True, True))
        self.assertEqual(self.reaches(old[0]), (False, False))

    def test_only_clients_with_a_trusted_certificate_are_answered(self):
        server, friend, stranger = (self.certify(name) for name in ("server", "friend", "stranger"))
        self.start("--tls-cert", server[0], "--tls-key", server[1], "--client-ca", friend[0])
        self.assertEqual(self.reaches(server[0], friend), (True, True))
        self.assertEqual(self.reaches(server[0], stranger), (False, False))
        self.assertEqual(self.reaches(server[0]), (False, False))
        flags = ("--tls-ca", server[0], "--tls-cert", friend[0], "--tls-key", friend[1])
        self.assertRegex(self.command("status", *flags), "TLS until .*client certificates")

    def test_missing_or_mismatched_files_stop_the_start(self):
        one, other = self.certify("one"), self.certify("other")
        serve = ("serve", "--store", self.store, "--tls-cert", one[0], "--tls-key")
        self.assert_fails(1, "cannot read", *serve, self.own / "missing")
        self.assert_fails(1, "not the certificate's key", *serve, other[1])
        self.assert_fails(1, "--client-ca", *serve, one[1], "--client-ca", one[1])


class SettingsTest(LiveCase):
    def test_flags_come_before_variables_and_variables_before_the_file(self):
        config = self.own / "potluck.toml"
        config.write_text("# A comment.\nthreads = 3\nread-only = true\n")
        variable = os.environ | {"POTLUCK_SERVE_THREADS": "4"}
        for flags, env, threads in [
            ((), None, 3),
            ((), variable, 4),
            (["--threads=5"], variable, 5),
        ]:
            state = self.start("--config", config, *flags, env=env).GetStatus()
            self.assertEqual((state.threads, state.read_only), (threads, True))

    def test_a_mistyped_setting_is_a_wrong_call(self):
        config = self.own / "potluck.toml"
        serve = ("serve", "--store", self.own / "never-reached")
        for text in ("treads = 3", "threads = 0", "insecure = maybe", "[other]\nthreads = 1"):
            config.write_text(text + "\n")
            self.assert_fails(2, str(config), *serve, "--config", config)
        mistyped = potluck(*serve, env=os.environ | {"POTLUCK_SERVE_TOKEN": "tokens"})
        self.assertEqual(mistyped.returncode, 2)
        self.assertIn("POTLUCK_SERVE_TOKEN", mistyped.stderr)


class OverloadTest(LiveCase):
    def test_a_flood_is_shed_while_other_callers_and_health_checks_are_answered(self):
        flooder = self.start("--threads", "1")
        guests = [{"liked_item_ids": ["jazz-1"]}] * 500
        dear = recommender_pb2.RecommendForGroupRequest(guests=guests, explain=True, limit=24)
        stub = recommender_pb2_grpc.RecommenderStub(flooder.channel)
        flood = []
        while samples(self.server)['potluck_shed_calls_total{kind="read"}'] == 0:
            flood += [stub.RecommendForGroup.future(dear) for _ in range(100)]
        modest = Api(self.server.grpc)
        for _ in range(5):
            self.assertTrue(modest.items(*JAZZ_FANS))
        self.assertEqual(modest.record(event("a", "ana", "jazz-1")), [APPLIED])
        self.assertEqual(fetch(self.server, "/readyz")[0], 200)
        self.assertEqual({call.code().name for call in flood}, {"OK", "UNAVAILABLE"})

    def test_the_log_is_json_with_the_request_id_and_no_members(self):
        self.start()
        refused = GROUP | {"weights": {"jazz-fan-1": -1}}
        for _ in range(100):
            post(self.server, "RecommendForGroup", refused, {"X-Request-Id": 'a"b\\c'})
        post(self.server, "DeleteUser", {"user_ids": ["jazz-fan-1"]})
        lines = [json.loads(line) for line in self.server.log().splitlines()]
        failures = [line for line in lines if line.get("code") == "INVALID_ARGUMENT"]
        self.assertEqual(failures[0]["request_id"], 'a"b\\c')
        self.assertLess(len(failures), 100)
        self.assertIn("DeleteUser", [line.get("method") for line in lines])
        self.assertNotIn("-fan", self.server.log())


if __name__ == "__main__":
    unittest.main()
