"""The few routes of the Hub that a push uses, on loopback, for one repository. Every file is taken inline."""

import base64
import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

NEW_SPACE = b"Check out the configuration reference at https://huggingface.co/docs/hub/spaces-config-reference\n"


def entry(name, content):
    """As on the Hub, a large file's own id is that of its pointer."""
    plain = {"type": "file", "path": name, "size": len(content)}
    if name.endswith((".safetensors", ".parquet")):
        lfs = {"oid": hashlib.sha256(content).hexdigest(), "size": len(content), "pointerSize": 1}
        return plain | {"oid": "0" * 40, "lfs": lfs}
    return plain | {"oid": hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if "/resolve/" in self.path:
            content = self.server.files[unquote(self.path.partition("/resolve/")[2].partition("/")[2])]
            self.send(content, 200, {"ETag": entry("", content)["oid"], "X-Repo-Commit": "0" * 40})
        elif "/tree/" in self.path:
            self.reply([entry(*item) for item in self.server.files.items()])
        else:
            self.reply({"id": "me/poems", "sha": "0" * 40, "private": self.server.private})

    do_HEAD = do_GET

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append(body)
        if self.headers["Authorization"] != "Bearer hf_test":
            self.reply({"error": "Invalid credentials"}, 401)
        elif self.path.endswith("/repos/create"):
            repo = json.loads(body)
            if is_new := self.server.private is None:
                self.server.private, self.server.type = repo["visibility"] == "private", repo["type"]
                self.server.files |= {"README.md": NEW_SPACE} if repo["type"] == "space" else {}
            prefix = "" if repo["type"] == "model" else f"/{repo['type']}s"
            self.reply({"url": f"{self.server.url}{prefix}/me/poems"}, 200 if is_new else 409)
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
        self.send(json.dumps(value).encode(), status, {})

    def send(self, body, status, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serve():
    """`private` is `None` until the repository exists."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.received, server.private = {}, [], None
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
