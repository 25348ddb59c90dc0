import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Server(ThreadingHTTPServer):
    """A chat server on loopback. It gives every row the first act of each dimension.

    Each function in `script` takes one such reply, and returns another: a text, an object to send
    as that text, or a status with a body and perhaps headers. The last one is repeated.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.bodies, self.headers = [lambda reply: reply], [], []
        self.lock, self.closing = threading.Lock(), threading.Event()

    def lines(self, bodies=None):
        """The utterances that were sent, context too."""
        messages = (json.loads(body["messages"][1]["content"]) for body in bodies or self.bodies)
        return [line for stretches in messages for stretch in stretches for line in stretch]

    def asked(self):
        return [line["text"] for line in self.lines() if "id" in line]

    def guide(self, body):
        return json.loads(body["messages"][0]["content"].rpartition("\n")[2])

    def plain_reply(self, body):
        first = {
            one["dimension"]: [*one["acts"]][:2] if one["allows_several"] else [*one["acts"]][0]
            for one in self.guide(body)["codebook"]
        }
        asked = (line for line in self.lines([body]) if "id" in line)
        return {line["id"]: {name: first[name] for name in line["code"]} for line in asked}

    def hang(self, reply):
        self.closing.wait()
        return reply

    def handle_error(self, *_):
        """The client may have hung up."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        with server.lock:
            server.bodies.append(body)
            server.headers.append({name.lower(): value for name, value in self.headers.items()})
            step = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        reply = step(server.plain_reply(body))
        if not isinstance(reply, tuple):
            text = reply if isinstance(reply, str) else json.dumps(reply)
            reply = 200, {"choices": [{"message": {"content": text}}]}
        status, content, *headers = reply
        self.send_response(status)
        for name, value in [("content-type", "application/json"), *headers]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    """A function that starts a `Server`."""
    monkeypatch.delenv("ACTIVEDAC_LLM_KEY", raising=False)
    servers = []

    def serve():
        servers.append(Server())
        threading.Thread(target=servers[-1].serve_forever, args=[0.01], daemon=True).start()
        return servers[-1]

    yield serve
    for server in servers:
        server.closing.set()
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(serve):
    return serve()
