"""The few routes of the Hub that an upload uses, on loopback. Every file is taken inline."""

import base64
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        listing = [{"type": "file", "path": name, "size": 1, "oid": "0"} for name in self.server.files]
        self.reply(listing if "/tree/" in self.path else {"id": "me/poems", "sha": "0" * 40})

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers["Authorization"] != "Bearer hf_test":
            self.reply({"error": "Invalid credentials"}, 401)
        elif self.path.endswith("/repos/create"):
            self.server.created.append(repo := json.loads(body))
            prefix = "" if repo.get("type", "model") == "model" else f"/{repo['type']}s"
            self.reply({"url": f"{self.server.url}{prefix}/{repo['organization']}/{repo['name']}"})
        elif "/preupload/" in self.path:
            files = json.loads(body)["files"]
            self.reply(
                {"files": [{"path": one["path"], "uploadMode": "regular", "shouldIgnore": False} for one in files]}
            )
        elif "/commit/" in self.path:
            for change in map(json.loads, body.splitlines()):
                if change["key"] == "file":
                    self.server.files[change["value"]["path"]] = base64.b64decode(change["value"]["content"])
                elif change["key"] == "deletedFile":
                    del self.server.files[change["value"]["path"]]
            self.reply({"commitUrl": f"{self.server.url}/me/poems/commit/1", "commitOid": "1" * 40})
        else:
            self.reply({})

    def reply(self, value, status=200):
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serve():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.created, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
