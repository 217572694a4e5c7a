"""As much of the Hub as its real clients need, on loopback."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlparse

_API = re.compile(r"/api/(model|dataset)s/([^/]+/[^/]+)(?:/([\w-]+)/([^/]+)/?(.*))?")
_FILE = re.compile(r"/(datasets/)?([^/]+/[^/]+)/resolve/([^/]+)/(.+)")


class MockHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.repos = {}
        """The files of each commit, by the repository's kind and name."""
        self.broken = False


def sha(number):
    return f"{number:040x}"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path == "/api/repos/create":
            asked = json.loads(body)
            kind, name = asked.get("type") or "model", f"{asked.get('organization') or 'me'}/{asked['name']}"
            self.server.repos.setdefault((kind, name), [{}])
            return self.send({"url": f"{self.server.address}/{'datasets/' * (kind == 'dataset')}{name}"})
        if self.path == "/api/validate-yaml":
            return self.send({})
        kind, name, action, _, _ = _API.match(urlparse(self.path).path).groups()
        commits = self.server.repos[kind, name]
        if action == "paths-info":
            return self.send(
                [e for e in _entries(commits[-1]) if f"paths={e['path']}&" in unquote(body.decode()) + "&"]
            )
        if action == "preupload":
            files = json.loads(body)["files"]
            return self.send(
                {"files": [{"path": f["path"], "uploadMode": "regular", "shouldIgnore": False} for f in files]}
            )
        if self.server.broken:
            return self.send({"error": "The upload broke off"}, 400)
        added = (row["value"] for row in map(json.loads, body.splitlines()) if row["key"] == "file")
        commits.append(commits[-1] | {file["path"]: base64.b64decode(file["content"]) for file in added})
        oid = sha(len(commits) - 1)
        return self.send({"commitUrl": f"{self.server.address}/{name}/commit/{oid}", "commitOid": oid})

    def do_GET(self):
        path = unquote(urlparse(self.path).path)
        if file := _FILE.match(path):
            kind, name, action, revision, rest = "dataset" if file[1] else "model", file[2], "resolve", file[3], file[4]
        else:
            kind, name, action, revision, rest = api.groups() if (api := _API.match(path)) else [None] * 5
        if not (commits := self.server.repos.get((kind, name))):
            return self.send({"error": "Repository not found"}, 404, {"X-Error-Code": "RepoNotFound"})
        number = len(commits) - 1 if revision in (None, "main") else int(revision, 16)
        files, headers = commits[number], {"X-Repo-Commit": sha(number)}
        if action == "resolve" and rest in files:
            return self.send(files[rest], 200, headers | {"ETag": hashlib.sha1(files[rest]).hexdigest()})
        if action == "tree" and (under := [e for e in _entries(files) if not rest or e["path"].startswith(f"{rest}/")]):
            return self.send(
                [e for e in under if "recursive=true" in self.path.lower() or "/" not in e["path"][len(rest) + 1 :]]
            )
        if action in ("resolve", "tree"):
            return self.send({"error": "Entry not found"}, 404, headers | {"X-Error-Code": "EntryNotFound"})
        return self.send({"id": name, "sha": sha(number), "siblings": [{"rfilename": path} for path in files]})

    do_HEAD = do_GET

    def send(self, body, status=200, headers=None):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), "Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *args):
        pass


def _entries(files):
    folders = [
        {"type": "directory", "path": path, "oid": sha(0)} for path in {p.rpartition("/")[0] for p in files} if path
    ]
    return folders + [
        {"type": "file", "path": p, "size": len(c), "oid": hashlib.sha1(c).hexdigest()} for p, c in files.items()
    ]
