"""The work of `coelm browse`: an inventory as one page to explore."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from coelm.corpus.collection import Collection
from coelm.inventory.inventory import Inventory, InventorySource
from coelm.matching.hits import Hits
from coelm.reports.inventory import explorer_data
from coelm.reports.pages import page_template
from coelm.storage import check_new_file, write_text
from coelm.studies.constructicon import describe, examples_as_documents
from coelm.studies.portraits import portraits
from coelm.words.table import Needs


def write_constructicon(source: InventorySource | None, corpus: Collection, page: Path, overwrite: bool) -> None:
    """Write the page for an inventory."""
    check_new_file(page, overwrite)
    source = corpus.usual_inventory() if source is None else source
    title = Path(source).name if isinstance(source, str | Path) else "Constructions"
    write_text(page, page_template("constructicon").render(explorer=explorer_of(source, corpus), title=title))


def explorer_of(source: InventorySource, corpus: Collection) -> dict[str, Any]:
    """Return what the explorer shows of an inventory.

    Counts, sentences and slot fillers come from the corpus, each of whose sources is a domain. If it has no sources,
    they come from the inventory's own examples.
    """
    inventory = corpus.load_inventory(source)
    found: dict[str, Iterable[Hits]] = {}
    if corpus.sources:
        corpus = corpus.lasting()
        found = {name: domain.hits(inventory) for name, domain in corpus.domains().items()}
    elif any(each.form.run for each in inventory):
        examples = examples_as_documents(inventory)
        table = corpus.tagging_for(inventory).table(examples, inventory, Needs.TAGS)
        found = {"": [Inventory([]).match(examples, table)]}
    entries = describe(inventory, found, from_examples=not corpus.sources)
    described = portraits(inventory, corpus).rows if "shapes" in inventory.about else []
    return explorer_data(inventory, entries, ", ".join(each.path.name for each in corpus.sources), described)
