"""Each screen of `coelm serve`, in Chromium."""

import csv
import io
import re
import shlex
import zipfile
from html import unescape

import pytest
from playwright.sync_api import expect

from tests.app.conftest import App
from tests.support import HOSTILE, from_hub, run, sample

expect.set_options(timeout=30_000)


@pytest.fixture
def page(browser, app):
    """A page on a phone. It must load nothing from elsewhere, raise no error, and never be wider than the screen."""
    page, faults = browser.new_page(viewport={"width": 380, "height": 800}, base_url=app.root), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(app.root) or faults.append(request.url))
    page.set_default_timeout(90_000)
    page.goto(app.address)
    yield page
    assert not faults and page.title() != "run" and page.evaluate("document.documentElement.scrollWidth") <= 380
    page.close()


def total(page):
    expect(page.locator("#total")).to_contain_text("per million")
    return int(page.locator("#total").inner_text().split()[0].replace(",", ""))


def test_explain_leads_to_an_entry_and_to_its_hits(page):
    assert "token" not in page.url
    page.get_by_label("Paste a text").fill(f"She elbowed her way out. {HOSTILE}")
    page.get_by_role("button", name="Explain").click()
    expect(page.locator("main")).to_contain_text("The way-construction")
    page.get_by_text("Its entry").first.click()
    expect(page.locator("#entry")).to_contain_text("The way-construction")
    page.go_back()
    page.get_by_text("Its hits in the corpus").first.click()
    expect(page.get_by_label("Look for")).to_have_value("way")


def test_a_search_is_paged_narrowed_and_opened(page, novels):
    page.goto("/search")
    page.get_by_label("Look for").fill("as ADJX as")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert").locator("mark")).to_have_text("ADJX")
    page.get_by_label("Look for").fill("ADJ NOUN")
    page.keyboard.press("Enter")
    everywhere = total(page)
    page.get_by_text("Next page").click()
    expect(page.get_by_role("status")).to_contain_text("Lines 26 to 50")
    page.get_by_label("Only where").fill("genre=fiction")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Lines 1 to 25")
    assert total(page) == run("search", "ADJ NOUN", novels, "--where", "genre=fiction", "--format", "jsonl").out.count(
        "\n"
    )
    assert total(page) < everywhere
    page.goto("/search?q=zebra")
    page.locator("td.match a").click()
    expect(page.locator("blockquote")).to_contain_text(HOSTILE)
    expect(page.locator(".tree .in-hit")).to_have_text("zebra")


TABLES = [
    ("rates", "by=genre", ["hits", "words"]),
    ("frequencies", "", ["tokens"]),
    ("frequencies", "forms=yes", ["tokens"]),
    ("collexemes", "", ["together"]),
    ("collocates", "", ["in the corpus"]),
    ("productivity", "by=genre", ["hits"]),
    ("compare", "by=genre", []),
]


@pytest.mark.parametrize(("kind", "more", "counts"), TABLES)
def test_a_number_leads_to_its_lines_and_the_command_gives_the_table(kind, more, counts, page, app, tmp_path):
    address = f"/tables?table={kind}&q=ADJ+NOUN&{more}"
    page.goto(address)
    table = page.get_by_role("region", name="The table")
    headings = [text.strip() for text in table.locator("th").all_inner_texts()]
    cells = table.locator("tr").nth(2).locator("td")
    for heading in counts:
        link = cells.nth(headings.index(heading)).locator("a")
        lines = app.get(link.get_attribute("href").replace("/search?", "/search/total?")).text
        assert lines.split()[0] == link.inner_text(), heading

    command, python = page.locator("#equivalent pre").all_text_contents()
    run(*shlex.split(command)[1:], "-o", tmp_path / "table.csv")
    assert app.get(address, download="csv").content == (tmp_path / "table.csv").read_bytes()
    exec(python.replace("\ncorpus.", "\nframe = corpus."), names := {})
    assert len(names["frame"]) == len(list(csv.reader(io.StringIO(app.get(address, download="csv").text)))) - 1


@pytest.mark.parametrize(("format", "start"), [("xlsx", b"PK"), ("svg", b"<?xml"), ("png", b"\x89PNG")])
def test_a_table_and_its_chart_download(format, start, app):
    assert app.get("/tables", q="the", by="genre", download=format).content.startswith(start)


def test_hits_are_coded_by_keyboard_into_the_sheet_that_a_command_reads(page, novels):
    page.goto("/search?q=of+the")
    before = total(page)
    page.get_by_label("name a new sheet").fill("checked")
    page.keyboard.press("Enter")
    page.get_by_label("A new column").fill("kind")
    page.keyboard.press("Enter")
    expect(page.locator("#sheet")).to_contain_text("kind")
    page.wait_for_load_state()
    page.keyboard.type("ynn")
    page.get_by_label("kind", exact=True).first.fill("=1+1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("1 kept and 2 rejected. Saved.")
    sheet = novels.parent / "app" / "sheets" / "checked.csv"
    assert run("search", "of the", novels, "--coded", sheet, "--format", "jsonl").out.count("\n") == before - 2
    page.reload()
    expect(page.get_by_label("kind", exact=True).first).to_have_value("=1+1")
    assert ",=1+1" not in sheet.read_text()  # A spreadsheet would run that.
    page.get_by_text("The hits without the rejected ones").click()
    assert total(page) == before - 2


def test_an_entry_is_tried_while_it_is_written(page):
    page.goto("/constructions/edit")
    page.get_by_label("Name, without").fill("likeness")
    page.get_by_label("Examples, one").fill("It was as cold as ice.\nIt rained.")
    page.get_by_label("Patterns, one").fill("as quality:ADJ as")
    expect(page.locator("#checks b")).to_have_text(["Passes:", "Fails:"])
    expect(page.locator("#live")).to_contain_text("as tall as")
    page.get_by_label("Examples, one").fill("It was as cold as ice.")
    page.locator("#save").click()
    expect(page.locator("#entry")).to_contain_text("as cold as")
    page.locator("#entry").get_by_text("hits").click()
    assert total(page) > 0


def test_an_inventory_is_searched_by_a_form_and_its_filters_are_in_the_address(page):
    page.goto("/constructions?inventory=en-trees")
    page.get_by_label("Words or tags").fill("took advantage")
    expect(page.locator("#list li").first).to_contain_text("{take} advantage")
    page.reload()
    expect(page.locator("#list li").first).to_contain_text("{take} advantage")


def test_write_gives_checked_sentences(page):
    from_hub("HuggingFaceTB/SmolLM2-135M")
    page.goto("/write?name=way&words=elbow&n=1&fetch=yes")
    expect(page.locator("#sentences li")).to_contain_text(re.compile(r"elbow\w* \w+ way"))


def test_an_archive_is_added_and_induced_from_and_is_there_after_a_kill(browser, tmp_path, write):
    with zipfile.ZipFile(tmp_path / "books.zip", "w") as archive:
        for name, genre in (("a", "fiction"), ("b", "speeches")):
            archive.writestr(f"{name}.txt", "\n\n".join(each.text for each in sample(genre))[:60_000])
    app = App("--folder", tmp_path / "app")
    try:
        page = browser.new_page(base_url=app.root)
        page.goto(app.address.replace("/?", "/corpora?"))
        page.get_by_label("Files, or a zip").set_input_files(tmp_path / "books.zip")
        page.get_by_label("A table with a row").set_input_files(write("about.csv", "file,era\na.txt,old\nb.txt,new\n"))
        page.get_by_label("Name").fill("My books")
        page.get_by_text("Add and index").click()
        row = page.locator("tr", has_text="My books")
        row.get_by_text("Cancel").click()
        row.get_by_role("button", name="Index").click()
        expect(row).to_contain_text("Ready")
        page.goto("/constructions/induce?corpus=My+books")
        page.get_by_label("inventory's name").fill("mine")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="mine").click(timeout=120_000)
        expect(page.locator("#list li").first).to_be_visible()
        app.kill()
        app = App("--folder", tmp_path / "app")
        assert re.findall(
            r"^(old|new),", app.get("/tables", corpus="My books", q="the", by="era", download="csv").text, re.M
        )
        assert "{" in unescape(app.get("/constructions", inventory="mine", download="csv").text)
    finally:
        app.kill()
