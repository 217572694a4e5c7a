"""`coelm browse`, in Chromium."""

from itertools import islice, product

import pytest
from playwright.sync_api import expect

from coelm import Inventory
from coelm.inventory.constructions import Construction
from coelm.patterns.syntax import read_plain_pattern
from coelm.reading.tagset import PENN, UPOS
from coelm.reports.glossary import TERMS
from tests.support import HOSTILE, refusal, run


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """A page of 15,000 constructions."""
    folder = tmp_path_factory.mktemp("browse")
    named = [
        Construction(read_plain_pattern("as ADJ as"), 1, 9, ("law",), ("as good as", "as tall as", HOSTILE)),
        Construction(read_plain_pattern("as good as new"), 1, 2, ("chat",), ("as good as new",)),
    ]
    filling = (Construction(read_plain_pattern(" ".join(("x", *tags)))) for tags in product(sorted(UPOS), repeat=4))
    Inventory([*named, *islice(filling, 14_998)]).save(folder / "inventory")
    run("browse", folder / "inventory", "-o", folder / "page.html")
    return (folder / "page.html").as_uri()


def test_it_is_searched_and_walked_by_keyboard(browser, address):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    expect(page.locator("#list li")).to_have_count(100)  # so that it stays quick
    page.keyboard.type("/as")
    expect(page.get_by_role("status")).to_have_text("2 of 15,000 constructions")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#entry")).to_contain_text("More generalas ADJ as")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    for text in ("ADJ good, tall", "More specificas good as new", HOSTILE):
        expect(page.locator("#entry")).to_contain_text(text)
    assert page.title() != "run" and requests == [address]


def test_it_is_filtered_and_opened_on_a_phone(browser, address):
    page = browser.new_page(viewport={"width": 360, "height": 700}, has_touch=True)
    page.goto(address)
    page.get_by_label("Kind").select_option("idiomatic")
    expect(page.locator("#list li")).to_have_text(["as good as new 2"])
    page.get_by_label("Kind").select_option("")
    page.get_by_label("Domain").select_option("law")
    page.locator("#list a").tap()
    expect(page.locator("#entry h2")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_text("All constructions").tap()
    expect(page.locator("#list li")).to_be_visible()


def test_a_corpus_gives_sentences_and_counts(browser, files, write, tmp_path):
    command = [
        "browse",
        files / "patterns.txt",
        "--on",
        write("a.txt", "She is as tall as Jo. " * 3),
        "-o",
        tmp_path / "p.html",
    ]
    run(*command)
    page = browser.new_page()
    page.goto((tmp_path / "p.html").as_uri() + "#5")
    for text in ("3 uses in a.txt", "She is as tall as Jo.", "tall 3"):
        expect(page.locator("#entry")).to_contain_text(text)
    assert "--overwrite" in refusal(*command)


def test_named_constructions_are_narrowed_and_sorted_by_one_domain(browser, tmp_path):
    run("browse", "en-named", "-o", tmp_path / "p.html")
    page = browser.new_page()
    page.goto((tmp_path / "p.html").as_uri())
    page.get_by_label("Words or tags").fill("inversion")
    for domain, first in (("fiction", "Quotative inversion"), ("law", "Conditional by inversion")):
        page.get_by_label("Order").select_option(f"uses:{domain}")
        expect(page.locator("#list li").first).to_contain_text(first)
    page.locator("#list a").first.click()
    for text in ("Precision", "More generalConditional", "VBN is a past participle"):
        expect(page.locator("#entry")).to_contain_text(text)


@pytest.mark.parametrize("command", [["explain"], ["match", "--inventory", "en-named"]], ids=lambda words: words[0])
def test_one_construction_is_picked_by_keyboard_on_a_phone(command, browser, write):
    corpus = write("a.txt", f"😀 They helped each other. It rained {HOSTILE}. We wrote to one another.")
    page = browser.new_page(viewport={"width": 360, "height": 700})
    page.goto(write("p.html", run(*command, corpus, "--format", "html").out).as_uri())
    page.get_by_label("Construction").focus()
    page.keyboard.type("Recip")
    expect(page.locator(".only mark")).to_have_text(["each other", "one another"])
    expect(page.get_by_role("status")).to_have_text("2 uses")
    assert page.title() != "run" and page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_tap_explains_a_tag(browser, write):
    marked = run("match", write("a.txt", "My dog."), "--inventory", write("p.txt", "PRP$ NOUN"), "--format", "html")
    page = browser.new_page(has_touch=True)
    page.goto(write("p.html", marked.out).as_uri())
    page.locator("rt abbr").first.tap()
    expect(page.locator("#hint")).to_contain_text("PRP$: a possessive")
    assert {term for terms in TERMS.values() for term in terms} >= UPOS | PENN
