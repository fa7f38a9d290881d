"""An HTTP server on loopback that answers from a script, or else as a captioner would."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG = object()


def chat(text, finish="stop"):
    choice = {"message": {"content": text}, "finish_reason": finish}
    return 200, json.dumps({"choices": [choice]}), {}


class MockServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = []
        """Answers to give in turn, each a status, a body and headers, or `HANG`, or else a
        function that makes one of those from the request's body."""
        self.otherwise = chat("A man is riding a brown horse.")
        self.requests = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, self.headers, body))
        answer = self.server.script.pop(0) if self.server.script else self.server.otherwise
        if callable(answer):
            answer = answer(body)
        if answer is HANG:
            self.server.closing.wait()
            return
        status, text, headers = answer
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(text.encode())}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(text.encode())

    do_GET = do_HEAD = do_POST

    def log_message(self, *_):
        pass
