import json
import subprocess

import pytest
import requests

from tests.support import COELM, HOSTILE, run, sample


class App:
    """`coelm serve` in a process of its own, with a session that has its token."""

    def __init__(self, *words):
        command = [*COELM, "serve", "--port", "0", "--no-browser", *map(str, words)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()
        self.root = self.address.partition("/?")[0]
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.get(self.address.replace("/?", "/favicon.ico?"))

    def get(self, path, **parameters):
        return self.session.get(self.root + path, params=parameters)

    def post(self, path, **options):
        return self.session.post(self.root + path, **options)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture(scope="module")
def novels(tmp_path_factory):
    """An index of twelve works in two genres. One is hostile in its text and in its fields."""
    folder = tmp_path_factory.mktemp("novels")
    rows = [
        {"id": f"{genre}{number}", "genre": genre, "text": document.text}
        for genre in ("fiction", "speeches")
        for number, document in enumerate(sample(genre)[:6])
    ]
    rows.append({"id": HOSTILE, "genre": HOSTILE, "text": f"A zebra was as tall as {HOSTILE}."})
    (folder / "novels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    run("index", folder / "novels.jsonl", "-o", folder / "novels")
    return folder / "novels"


@pytest.fixture(scope="module")
def app(novels):
    running = App(novels, "--folder", novels.parent / "app")
    yield running
    running.kill()
