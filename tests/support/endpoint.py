"""An OpenAI-compatible endpoint on loopback, whose replies a test decides."""

import contextlib
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", **message):
    return {
        "model": "served-model",
        "choices": [{"message": {"content": content, **message}, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 7, "completion_tokens": 3},
    }


def hold_calls_after(endpoint, answered, in_flight, text="fine"):
    """Let some calls through, and return events for the rest being held and being let go."""
    held, release = threading.Event(), threading.Event()

    def reply(request):
        if request.number == answered + in_flight:
            held.set()
        if request.number > answered:
            release.wait(60)
        return completion(text)

    endpoint.reply = reply
    return held, release


@dataclass
class Request:
    number: int
    headers: dict
    body: dict
    #: As the request line has it. A proxy is sent the whole address.
    path: str

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


class Endpoint(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.lock = threading.Lock()
        #: Returns a body, (status, body) or (status, body, headers).
        self.reply = lambda request: completion(f"reply to {request.prompt}")

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.socket.close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        try:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        except (ValueError, ConnectionError):
            # The caller was killed while it sent this.
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        with self.server.lock:
            request = Request(len(self.server.requests) + 1, headers, body, self.path)
            self.server.requests.append(request)
        reply = self.server.reply(request)
        status, content, *extra = reply if isinstance(reply, tuple) else (200, reply)
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            sent = {"Content-Type": "application/json", "Content-Length": len(data)}
            for name, value in (sent | dict(*extra)).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass
