"""The work of `coelm browse`: an inventory as one page to explore."""

from pathlib import Path

from coelm.parser.taggers import tag_batch
from coelm.reports.inventory import constructicon_page
from coelm.storage import check_new_file, write_text
from coelm.studies.constructicon import describe, examples_as_documents
from coelm.workflows.inputs import CorpusInput


def write_constructicon(source: str, corpus: CorpusInput, page: Path, overwrite: bool = False) -> None:
    """Write the page for the inventory that `source` names.

    Counts, sentences and slot fillers come from the corpus, each of whose sources is a domain.
    If it has no sources, they come from the
    inventory's own examples.
    """
    check_new_file(page, overwrite)
    inventory = corpus.load_inventory(source)
    if corpus.sources:
        domains = {name: corpus.tag(corpus.with_progress(texts), inventory) for name, texts in corpus.domains().items()}
        entries = describe(inventory, domains, from_examples=False)
    else:
        examples = examples_as_documents(inventory)
        tagged = tag_batch(examples, corpus.tagger(inventory))
        entries = describe(inventory, {"": iter([(examples, tagged)])}, from_examples=True)
    counted_in = ", ".join(Path(name).name for name in corpus.sources)
    write_text(page, constructicon_page(inventory, entries, Path(source).name, counted_in))
