import sys

import spacy
from spacy.tokens import Doc

from tests.support import spawn


def test_spacy_finds_the_component_by_itself():
    script = """import spacy
nlp = spacy.blank("en")
nlp.add_pipe("coelm")
doc = nlp("It is  as good as new.")
print(doc.spans["constructions"])"""
    assert "as good as" in spawn(sys.executable, "-c", script).out


def test_it_uses_the_pipelines_own_tags_in_any_language(write):
    nlp = spacy.blank("de")
    finder = nlp.add_pipe("coelm", config={"inventory": str(write("p.txt", "je ADV desto ADJ"))})
    doc = finder(Doc(nlp.vocab, ["Je", "eher", "\n", "desto", "besser"], pos=["SCONJ", "ADV", "SPACE", "ADV", "ADJ"]))
    assert [(span.start, span.end, span.label_) for span in doc.spans["constructions"]] == [(0, 5, "je ADV desto ADJ")]
    assert not nlp("").spans["constructions"]
