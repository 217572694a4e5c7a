"""The work of `coelm browse`: an inventory as one page to explore."""

from pathlib import Path

from coelm.corpus.collection import Collection
from coelm.inventory.inventory import Inventory, InventorySource
from coelm.reports.inventory import constructicon_page
from coelm.storage import check_new_file, write_text
from coelm.studies.constructicon import describe, examples_as_documents
from coelm.words.table import Needs


def write_constructicon(source: InventorySource | None, corpus: Collection, page: Path, overwrite: bool) -> None:
    """Write the page for an inventory.

    Counts, sentences and slot fillers come from the corpus, each of whose sources is a domain. If it has no sources,
    they come from the inventory's own examples.
    """
    check_new_file(page, overwrite)
    source = corpus.usual_inventory() if source is None else source
    inventory = corpus.load_inventory(source)
    if corpus.sources:
        found = {name: domain.hits(inventory) for name, domain in corpus.domains().items()}
    else:
        examples = examples_as_documents(inventory)
        found = {
            "": iter(
                [Inventory([]).match(examples, corpus.tagging_for(inventory).table(examples, inventory, Needs.TAGS))]
            )
        }
    entries = describe(inventory, found, from_examples=not corpus.sources)
    title = Path(source).name if isinstance(source, str | Path) else "Constructions"
    counted_in = ", ".join(each.path.name for each in corpus.sources)
    write_text(page, constructicon_page(inventory, entries, title, counted_in))
