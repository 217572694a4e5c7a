"""Who may ask the app for what."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.app.conftest import App


@pytest.fixture(scope="module")
def stranger():
    with requests.Session() as session:
        session.trust_env = False
        yield session


def test_a_request_without_the_token_is_refused(app, stranger):
    assert [stranger.get(f"{app.root}/search{query}").status_code for query in ("", "?token=é")] == [403, 403]


@pytest.mark.parametrize(
    "headers", [{"Host": "example.test"}, {"Origin": "http://example.test"}, {"Sec-Fetch-Site": "same-site"}], ids=str
)
def test_another_site_is_refused(headers, app, stranger):
    assert stranger.get(app.address, headers=headers, allow_redirects=False).status_code == 403


@pytest.mark.parametrize("parameter", ["corpus", "inventory", "coded"])
def test_no_parameter_is_a_path(parameter, app, novels):
    answer = app.get("/search", q="the", **{parameter: novels.with_suffix(".jsonl")})
    assert answer.status_code == 400 and "There is no" in answer.text


def test_an_upload_stays_in_its_folder(app, novels):
    files = {"files": ("../../out.txt", "It rained all day.")}
    assert app.post("/corpora", data={"name": "../out"}, files=files).status_code == 400
    assert app.post("/corpora", data={"name": "rain"}, files=files).ok
    assert list(novels.parent.rglob("out*")) == [novels.parent / "app/corpora/rain/rain/out.txt"]


def test_what_is_too_large_is_refused(app):
    assert app.post("/coding/cell", data={"value": "x" * 2_000_000}).status_code == 413
    assert "up to 1,000 characters" in app.get("/search", q="a " * 600).text


def test_thirty_people_get_the_same_answer_at_once(app):
    with ThreadPoolExecutor(30) as pool:
        answers = list(pool.map(lambda _: app.get("/search/total", q="ditransitive"), range(30)))
    assert len({(answer.status_code, answer.text) for answer in answers}) == 1 and answers[0].ok


def test_a_class_can_only_read(novels, tmp_path, stranger):
    app = App(novels, "--folder", tmp_path, "--host", "teacher.test")
    try:
        shared = app.process.stdout.readline().strip()
        host, token = shared.removeprefix("http://").split("/?token=")

        def status(method, path):
            return stranger.request(
                method, app.root + path, params={"token": token}, headers={"Host": host}
            ).status_code

        assert status("GET", "/search") == status("GET", "/constructions") == 200
        assert {status("GET", path) for path in ("/coding", "/write")} == {403}
        assert {status("POST", path) for path in ("/corpora", "/constructions/induce", "/coding/new")} == {403}
    finally:
        app.kill()
