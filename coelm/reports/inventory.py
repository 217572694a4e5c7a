"""An inventory and its quality, as text and as pages."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from coelm.inventory.constructions import Construction
from coelm.inventory.entries import as_document
from coelm.inventory.files import BUILT_IN, YAML_SUFFIXES
from coelm.inventory.inventory import Inventory
from coelm.patterns.dictionary_forms import DictionaryForm
from coelm.reports.pages import page_template
from coelm.reports.terminal import printable, table
from coelm.storage.text import read_lines
from coelm.studies.constructicon import Entry
from coelm.words.dictionaries import english_forms_by_lemma, has_dictionary, lemmas_by_form

_KINDS = ("idiomatic", "semi-idiomatic", "schematic")
_SUMMARY_ROWS = 21
_CURVES = {
    "objective": ("Objective", "What annealing minimises, from the measures beside it. Lower is better."),
    "size": ("Constructions", "How many are chosen. Neither way is better, but the line should level off."),
    "coverage": ("Coverage", "The share of words that lie in some construct. Higher is better."),
    "overlap": ("Overlap", "How much the constructs cover the same words. Lower is better."),
    "complexity": ("Complexity (Eq. 3)", "What it costs to write the inventory down. Lower is better."),
    "contrast": ("Contrastive score (Eq. 5)", "It is low if similar patterns have similar meanings. Lower is better."),
}
"""The title of each annealing curve, and how to read it."""
_QUALITY_FORMATS = {"coverage": ".1%", "anchored": ".1%", "connected": ".1%", "depth": ".2f", "length": ".2f"}


def by_kind(inventory: Inventory) -> dict[str, list[Construction]]:
    """Return the constructions of each kind, or of each shape if they came from trees. The most salient come first."""
    if "shapes" in inventory.about:
        return {shape: [inventory[number] for number in ids] for shape, ids in inventory.about["shapes"].items()}
    return {kind: [construction for construction in inventory if construction.kind == kind] for kind in _KINDS}


def inventory_lines(inventory: Inventory, with_examples: bool) -> Iterator[str]:
    """Yield a line for each construction: its name or pattern, and if asked its frequency and examples after tabs."""
    for construction in inventory:
        cells = [construction.label]
        if with_examples:
            cells += [str(construction.frequency), "; ".join(construction.examples)]
        yield "\t".join(map(printable, cells)) + "\n"


def inventory_summary(inventory: Inventory) -> str:
    """Return the inventory's size and a table of its best constructions."""
    rows = [("pattern", "uses", "examples")]
    groups = by_kind(inventory)
    for constructions in groups.values():
        for construction in constructions[: math.ceil(_SUMMARY_ROWS / len(groups))]:
            # An idiom's examples would only repeat its pattern.
            examples = "" if construction.kind == "idiomatic" else "; ".join(construction.examples[:2])
            rows.append((construction.label, f"{construction.frequency:,}", examples))
    return f"{len(inventory):,} constructions. The best of each kind:\n" + table(rows, "<><")


def quality_summary(figures: Mapping[str, Any]) -> str:
    """Return the figures of `coelm inventory stats` as tables, without those that are None."""
    plain = {name: value for name, value in figures.items() if isinstance(value, int | float)}
    summary = table([(name, format(value, _QUALITY_FORMATS.get(name, ","))) for name, value in plain.items()], "<>")
    for name, own in figures.get("dictionaries", {}).items():
        summary += f"\n{printable(name)}: {own['hits']:,} dictionary hits, of {own['expressions']:,} expressions"
    if "names" not in figures:
        return summary
    rows: list[Sequence[str]] = [("name", "labelled", "found", "precision", "recall", "F1", "F1 by head")]
    for name, scores in figures["names"].items():
        own = scores["by_sentence"]
        shares = (own["precision"], own["recall"], own["f1"], scores["by_head"]["f1"])
        cells = ("" if share is None else f"{share:.1%}" for share in shares)
        rows.append((name, f"{own['gold']:,}", f"{own['found']:,}", *cells))
    return f"{summary}\n\nAgreement with the corpus's Cxn= labels, in sentences:\n{table(rows, '<>>>>>>')}"


def inventory_yaml(source: str) -> str:
    """Return an inventory as YAML. One that is kept as YAML keeps its comments, if any program can read it."""
    import yaml

    inventory = Inventory.load(source)
    path = BUILT_IN.get(source) or Path(source)
    if path.suffix.lower() in YAML_SUFFIXES and path.is_file():
        written = "".join(read_lines(path))
        with suppress(yaml.YAMLError):  # Our own reader is more lenient than others.
            yaml.safe_load(written)
            return written
    document = as_document(inventory)
    for number, each in enumerate(inventory):
        if not each.name and each.weight != 1:
            document["constructions"][number] = {"pattern": each.pattern, "weight": each.weight}
    return yaml.safe_dump(document, allow_unicode=True, sort_keys=False, width=1_000_000)


def inventory_page(inventory: Inventory, curves: Mapping[str, Mapping[str, Mapping[str, list[float]]]]) -> str:
    """Return the report of `coelm induce`. `curves[domain][layer][measure]` has a value for each annealing sweep."""
    from coelm.reports.charts import line_chart  # matplotlib is slow to load, and the other reports here need none.

    charts: dict[str, list] = {domain: [] for domain in curves}
    for domain, layers in curves.items():
        for measure, (title, reading) in _CURVES.items():
            lines = {layer: list(enumerate(measures.get(measure, ()), 1)) for layer, measures in layers.items()}
            charts[domain].append(line_chart(title, "sweep", lines, reading))
    return page_template("inventory").render(
        inventory=inventory, best=by_kind(inventory), explorer=explorer_data(inventory), charts=charts
    )


def explorer_data(
    inventory: Inventory,
    entries: Sequence[Entry] = (),
    counted_in: str = "",
    portraits: Sequence[Mapping[str, Any]] = (),
) -> dict[str, Any]:
    """Return what `constructicon.js` reads. A page holds it all, and the script draws only what is on the screen."""
    entries = entries or [Entry.stored(construction) for construction in inventory]
    by_label = {row["construction"]: row for row in portraits}
    rows = []
    for construction, entry in zip(inventory, entries, strict=True):
        row = {
            "pattern": construction.pattern,
            "kind": construction.kind,
            "uses": entry.uses,
            "byDomain": entry.by_domain,
            "domains": [name for name, uses in entry.by_domain.items() if uses]
            if counted_in or entry.by_domain
            else construction.domains,
            "examples": entry.sentences or [("", example, "") for example in construction.examples],
            "fillers": {place: fillers.most_common(10) for place, fillers in entry.fillers.items()},
            "general": entry.general,
            "portrait": by_label.get(construction.label),
        }
        if (form := construction.form).name:
            row |= construction.description._asdict() | {"name": form.name, "roles": form.roles, "kind": form.kind}
            row["type"] = construction.description.kind
        if form.name and not isinstance(form, DictionaryForm):
            row |= {"patterns": list(map(str, form.alternatives)), "unless": list(map(str, form.unless))}
        rows.append({field: value for field, value in row.items() if value or value == 0.0})
    domains = {name for row in rows for field in ("domains", "byDomain") for name in cast(Any, row.get(field, ()))}
    lists = {name: words for each in inventory for name, words in each.form.lists.items()}
    return {
        "rows": rows,
        "countedIn": counted_in,
        "domains": sorted(domains),
        "lists": lists,
        "lemmas": _lemmas(inventory),
    }


def _lemmas(inventory: Inventory) -> dict[str, list[str]]:
    """Return the lemmas of each form of the inventory's words, so that a search for "took" finds `{take}`."""
    words = {
        word
        for each in inventory
        for word in re.findall(r"\w+", each.pattern)
        if each.name or f"{{{word}}}" in each.pattern
    }
    language = inventory.language or "en"
    pairs: Iterable[tuple[str, str]] = ()
    if words and language == "en":
        pairs = ((form, lemma) for lemma in sorted(words) for form in english_forms_by_lemma().get(lemma, ()))
    elif words and has_dictionary(language):
        pairs = lemmas_by_form(language).items()
    lemmas = defaultdict(set)
    for form, lemma in pairs:
        if lemma.lower() in words and form != lemma:
            lemmas[form.lower()].add(lemma.lower())
    return {form: sorted(own) for form, own in lemmas.items()}
