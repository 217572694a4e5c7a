"""Renders the HTML templates. Each page is one file that needs no network."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from coelm.reports.glossary import SIGNS, TERMS


def page_template(name: str) -> Template:
    """Return the template `templates/NAME.html.jinja`. It escapes all text that is put into it."""
    return _environment().get_template(f"{name}.html.jinja")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["count"] = "{:,}".format
    environment.globals |= {"TERMS": TERMS, "SIGNS": SIGNS}
    return environment
