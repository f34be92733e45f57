"""Plain HTTP requests to a server."""

import http.client
import json

JSON = {"Content-Type": "application/json"}


def fetch(server, path, method="GET", body=None, headers=(), tls=None):
    """Returns the status and the body. `tls` is an ssl.SSLContext."""
    connection = (
        http.client.HTTPSConnection(server.http, context=tls, timeout=60)
        if tls
        else http.client.HTTPConnection(server.http, timeout=60)
    )
    try:
        connection.request(method, path, body, dict(headers))
        with connection.getresponse() as response:
            return response.status, response.read().decode()
    finally:
        connection.close()


def post(server, method, request, headers=(), tls=None):
    """Calls a method of the API as JSON."""
    status, body = fetch(
        server, f"/v1/{method}", "POST", json.dumps(request), JSON | dict(headers), tls
    )
    return status, json.loads(body)


def samples(server, **options):
    lines = fetch(server, "/metrics", **options)[1].splitlines()
    pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    return {name: float(value) for name, value in pairs}
