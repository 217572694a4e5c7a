"""One sentence's dependency tree, in a form that is easy to ask questions of."""

from functools import cached_property

from coelm.words.table import Tagged

SUBJECTS = ("nsubj", "csubj", "expl")
VERBS = ("VERB", "AUX")
NOMINALS = ("NOUN", "PROPN", "PRON", "NUM", "SYM")
TIMES = frozenset(
    "second minute moment hour day night morning afternoon evening week weekend month season summer winter spring "
    "autumn year decade century time while today yesterday tomorrow tonight monday tuesday wednesday thursday friday "
    "saturday sunday january february march april may june july august september october november december".split()
)


class Sentence:
    """The tree of one sentence. Words count through the table, and each attribute has a value for each of them."""

    def __init__(self, table: Tagged, words: range) -> None:
        assert table.heads is not None and table.relations
        self.words = words
        self._table = table
        own = slice(words.start, words.stop)
        tags = [table.tagset[tag] for tag in table.tags[own].tolist()]
        relations = [table.relations.values[index] for index in table.relations.indices[own].tolist()]
        self.head = dict(zip(words, table.heads[own].tolist(), strict=True))
        self.upos = {word: upos for word, (upos, _) in zip(words, tags, strict=True)}
        self.xpos = {word: xpos for word, (_, xpos) in zip(words, tags, strict=True)}
        self.full_relation = dict(zip(words, relations, strict=True))
        self.relation = {word: relation.partition(":")[0] for word, relation in self.full_relation.items()}
        self.dependents: dict[int, list[int]] = {word: [] for word in words}
        for word, head in self.head.items():
            if head in words:
                self.dependents[head].append(word)

    @cached_property
    def _forms(self) -> list[str]:
        return [form.lower() for form in self._table.words.forms(self.words.start, self.words.stop)]

    def form(self, word: int) -> str:
        """Return a word in lower case, or "" outside the sentence."""
        return self._forms[word - self.words.start] if word in self.words else ""

    def lemma(self, word: int) -> str:
        return self._table.lemmas[word].lower() if self._table.lemmas else self.form(word)

    def below(self, head: int, *relations: str) -> list[int]:
        """Return a word's dependents that have one of these relations, in the order of the text."""
        return [word for word in self.dependents[head] if self.relation[word] in relations]

    def above(self, word: int) -> list[int]:
        """Return a word, its head, that word's head, and so on."""
        chain = []
        while word in self.words:
            chain.append(word)
            word = self.head[word]
        return chain

    def span(self, word: int) -> range:
        """Return the words from the first to the last of those that depend on a word, without outer punctuation."""
        return self._spans[word]

    @cached_property
    def _spans(self) -> dict[int, range]:
        firsts = {word: word for word in self.words}
        lasts = firsts.copy()
        inner = [word for word in self.words if self.relation[word] != "punct"]
        for bounds, order, outer in ((firsts, inner, min), (lasts, inner[::-1], max)):
            for word in order:
                higher = self.head[word]
                while higher in bounds and outer(bounds[higher], word) != bounds[higher]:
                    bounds[higher] = word
                    higher = self.head[higher]
        return {word: range(firsts[word], lasts[word] + 1) for word in self.words}

    def marker(self, word: int) -> str:
        """Return the preposition or the conjunction that introduces a word's phrase, or ""."""
        return next(map(self.form, self.below(word, "case", "mark")), "")

    def is_predicate(self, word: int) -> bool:
        return self.upos[word] in VERBS or bool(self.below(word, "cop", *SUBJECTS))

    def is_finite(self, predicate: int) -> bool:
        """Return whether a clause has a tense."""
        verbs = [predicate, *self.below(predicate, "aux", "cop")]
        return any(self.xpos[verb] in ("VBD", "VBZ", "VBP", "MD") for verb in verbs)

    def is_passive(self, verb: int) -> bool:
        return any(self.full_relation[word].endswith(":pass") for word in self.dependents[verb])

    def is_time(self, word: int) -> bool:
        """Return whether a word names a time, as "night" and "1950" do."""
        form = self.form(word)
        is_year = len(form) == 4 and form.isdecimal() and "1000" < form < "2100"
        is_date = form[:1].isdecimal() and any(self.form(each) in TIMES for each in self.dependents[word])
        return is_year or is_date or self.lemma(word) in TIMES

    def is_hyphen(self, word: int) -> bool:
        """Return whether a sign joins the parts of a compound."""
        return self.form(word) == "-" and bool(self._table.words.touches_next[word - 1 : word + 1].all())
