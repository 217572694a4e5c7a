"""Find the constructions in a corpus, mark them in text, and pre-train language models with them.

A construction is a pattern of words and parts of speech, such as `as ADJ as`, and a construct is one use of it.
An inventory is a list of constructions. A marker is a construction's token, put before a construct in training text.

The names below are the public Python interface. Everything else in the package may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coelm.api.corpus import Corpus
    from coelm.api.functions import (
        annotate,
        collexemes,
        explain,
        frequencies,
        induce,
        mark,
        parse,
        profile,
        rates,
        search,
        write,
    )
    from coelm.api.profile_callback import ProfileCallback
    from coelm.configuration_coelm import CoelmConfig
    from coelm.data.dataset import ReassembledDataset
    from coelm.data.reassembly import reassemble
    from coelm.errors import CoelmError
    from coelm.inventory.inventory import Inventory
    from coelm.modeling_coelm import CoelmForCausalLM, CoelmModel
    from coelm.tokenization_cxg import CxgTokenizer
    from coelm.trainer.callback import CurriculumCallback

__version__ = "0.3.0"

__all__ = [
    "CoelmConfig",
    "CoelmError",
    "CoelmForCausalLM",
    "CoelmModel",
    "Corpus",
    "CurriculumCallback",
    "CxgTokenizer",
    "Inventory",
    "ProfileCallback",
    "ReassembledDataset",
    "annotate",
    "collexemes",
    "explain",
    "frequencies",
    "induce",
    "mark",
    "parse",
    "profile",
    "rates",
    "reassemble",
    "search",
    "write",
]

# Each name is imported when it is first used, so that work which needs no model never waits for torch.
_MODULES = {
    "CoelmConfig": "configuration_coelm",
    "CoelmError": "errors",
    "CoelmForCausalLM": "modeling_coelm",
    "CoelmModel": "modeling_coelm",
    "CurriculumCallback": "trainer.callback",
    "CxgTokenizer": "tokenization_cxg",
    "Inventory": "inventory.inventory",
    "ReassembledDataset": "data.dataset",
    "reassemble": "data.reassembly",
    "Corpus": "api.corpus",
    "ProfileCallback": "api.profile_callback",
    **dict.fromkeys(
        "annotate collexemes explain frequencies induce mark parse profile rates search write".split(), "api.functions"
    ),
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'coelm' has no attribute {name!r}")
    return getattr(import_module(f"coelm.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
