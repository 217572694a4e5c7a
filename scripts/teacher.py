"""Trains the slow parsers that the built-in ones learn from, and parses more text with them.

    python -m scripts.teacher train {en,de,pt,multilingual} TEACHER.safetensors
    python -m scripts.teacher parse LANGUAGE TEACHER.safetensors WORDS > parsed.conllu

A teacher is a pretrained encoder with a tagger and a biaffine parser on top (Dozat and Manning, 2017). Treebanks differ
in their conventions, so it is told which one a sentence comes from, and it parses new text as the language's main one
would. It computes in bfloat16, which is slow on a processor without instructions for that.
"""

import random
import sys
from collections import Counter
from itertools import islice, pairwise

import numpy as np
import torch
from safetensors.torch import load_model, save_model
from torch import nn
from transformers import AutoModel, AutoTokenizer

from coelm.progress import progress_bar
from coelm.words.segmenter import segment
from scripts.eisner import best_tree
from scripts.treebanks import COPIES, MAIN, SHARES, held_out, raw_texts, splitter, training_part

ENCODERS = {
    "en": ("FacebookAI/roberta-base", 1e-4),
    "de": ("FacebookAI/xlm-roberta-base", 1e-4),
    "pt": ("FacebookAI/xlm-roberta-base", 1e-4),
    "multilingual": ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 2.5e-4),
}
"""Each teacher's encoder, and the rate at which that learns."""
LAYERS = 8
"""The encoders' top four layers add more time than syntax."""
WIDTH = 384
WORDS_IN_A_STEP = 420
FARTHEST = 20
SLOTS_FOR_VALUES = 12
"""Each feature, such as Case, has this many outputs. The first says that a word lacks it."""


def features(word):
    return dict(item.split("=") for item in word.feats.split("|") if "=" in item)


class Teacher(nn.Module):
    def __init__(self, kind):
        super().__init__()
        self.treebanks = list(COPIES[kind])
        self.has_xpos = kind == "en"
        words = [word for name in self.treebanks for sentence in training_part(name) for word in sentence.words]
        self.tags = sorted(set(map(self.tag, words)))
        self.relations = sorted({word.deprel for word in words})
        self.values = {}
        for (name, value), count in Counter(item for word in words for item in features(word).items()).most_common():
            if count >= 20 and len(self.values.setdefault(name, [""])) < SLOTS_FOR_VALUES:
                self.values[name].append(value)

        encoder, self.rate = ENCODERS[kind]
        self.tokenizer = AutoTokenizer.from_pretrained(encoder, add_prefix_space=True)
        self.encoder = AutoModel.from_pretrained(
            encoder,
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=0.0,
            attn_implementation="eager",
            add_pooling_layer=False,
            num_hidden_layers=LAYERS,
        )
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        encoded_width = self.encoder.config.hidden_size
        self.conventions = nn.Parameter(torch.zeros(2, len(self.treebanks), 1, encoded_width))
        self.narrowing = nn.Sequential(nn.Dropout(0.15), nn.Linear(encoded_width, WIDTH))
        self.context = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.tagger = nn.Linear(WIDTH, len(self.tags))
        self.morphology = nn.Sequential(
            nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, len(self.values) * SLOTS_FOR_VALUES)
        )
        self.as_dependent = nn.Sequential(nn.Linear(WIDTH, 256), nn.GELU())
        self.as_head = nn.Sequential(nn.Linear(WIDTH, 256), nn.GELU())
        self.arc = nn.Linear(256, 256)
        self.distances = nn.Linear(256, 2 * FARTHEST + 1)
        self.labeller = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, len(self.relations)))

    def tag(self, word):
        return word.upos, word.xpos if self.has_xpos else "_"

    def value_numbers(self, word):
        own = features(word)
        return [values.index(own[name]) if own.get(name) in values else 0 for name, values in self.values.items()]

    def forward(self, sentences, treebanks):
        """Return the states of the root and the words, and each word's scores for its heads. All have one length."""
        encoded = self.tokenizer(
            sentences, is_split_into_words=True, padding=True, truncation=True, max_length=512, return_tensors="pt"
        )
        owners = (
            torch.tensor([[-1 if word is None else word for word in row.word_ids] for row in encoded.encodings]) + 1
        )
        below, above = self.conventions[:, [self.treebanks.index(name) for name in treebanks]]
        embedded = self.encoder.embeddings.word_embeddings(encoded.input_ids) + 0.1 * below
        pieces = self.encoder(inputs_embeds=embedded, attention_mask=encoded.attention_mask).last_hidden_state
        places = torch.arange(len(sentences[0]) + 1)
        belongs = (places[:, None] == owners[:, None]) * encoded.attention_mask[:, None].float()
        means = belongs @ pieces / belongs.sum(2, keepdim=True).clamp(min=1)
        states = self.narrowing(nn.functional.layer_norm(means, means.shape[2:]) + 3 * above)
        states = nn.functional.dropout(states + self.context(states)[0], 0.15, self.training)
        dependents = self.as_dependent(states)
        distances = (places - places[:, None]).clamp(-FARTHEST, FARTHEST).expand(len(states), -1, -1) + FARTHEST
        scores = self.arc(dependents) @ self.as_head(states).mT / 4 + self.distances(dependents).gather(2, distances)
        return states, scores[:, 1:]

    def label(self, states, heads):
        return self.labeller(torch.cat([states[:, 1:], states.take_along_dim(heads[..., None], 1)], 2))

    def inflect(self, states):
        return self.morphology(states[:, 1:]).unflatten(2, (len(self.values), SLOTS_FOR_VALUES))

    @torch.autocast("cpu")
    def loss(self, batch):
        """Return the summed loss on pairs of a sentence's words and its treebank's name."""
        sentences, treebanks = zip(*batch, strict=True)
        states, scores = self([[word.form for word in words] for words in sentences], treebanks)

        def column(value):
            return torch.tensor([[value(word) for word in words] for words in sentences])

        heads = column(lambda word: word.head)
        tasks = (
            (scores, heads, 1),
            (self.tagger(states[:, 1:]), column(lambda word: self.tags.index(self.tag(word))), 1),
            (self.label(states, heads), column(lambda word: self.relations.index(word.deprel)), 1),
            (self.inflect(states), column(self.value_numbers), 0.5),
        )
        return sum(
            weight * nn.functional.cross_entropy(logits.flatten(0, -2), targets.flatten(), reduction="sum")
            for logits, targets, weight in tasks
        )

    @torch.inference_mode()
    @torch.autocast("cpu")
    def parse(self, sentences, language):
        """Return, for each sentence, its words' tags, features, heads and relations."""
        states, scores = self.eval()(sentences, [MAIN[language]] * len(sentences))
        heads = torch.tensor(np.stack([best_tree(matrix) for matrix in scores.float().log_softmax(2).numpy()]))
        tags = self.tagger(states[:, 1:]).argmax(2).tolist()
        relations = self.label(states, heads).argmax(2).tolist()
        return [
            [
                (*self.tags[tag], self.spell(numbers), head, self.relations[relation])
                for tag, numbers, head, relation in zip(*row, strict=True)
            ]
            for row in zip(tags, self.inflect(states).argmax(3).tolist(), heads.tolist(), relations, strict=True)
        ]

    def spell(self, numbers):
        chosen = zip(self.values.items(), numbers, strict=True)
        items = [f"{name}={values[number]}" for (name, values), number in chosen if 0 < number < len(values)]
        return "|".join(sorted(items, key=str.lower)) or "_"


def batches(items, words_in_a_batch, length_of=len):
    """Return the sentences in batches of one length each, in random order."""
    by_length = {}
    for item in random.sample(items, len(items)):
        by_length.setdefault(length_of(item), []).append(item)
    found = []
    for length, group in by_length.items():
        size = max(1, words_in_a_batch // length)
        found += [group[start : start + size] for start in range(0, len(group), size)]
    return random.sample(found, len(found))


def score(teacher, language):
    right = Counter()
    for batch in batches([sentence.words for sentence in held_out(language)[:400]], 1000):
        forms = [[word.form for word in words] for words in batch]
        for words, parsed in zip(batch, teacher.parse(forms, language), strict=True):
            for word, (upos, _, feats, head, relation) in zip(words, parsed, strict=True):
                attached = head == word.head and relation.split(":")[0] == word.deprel.split(":")[0]
                right.update(words=1, upos=upos == word.upos, feats=feats == word.feats, las=attached)
    figures = {name: round(100 * right[name] / right["words"], 2) for name in ("upos", "feats", "las")}
    print(language, figures, file=sys.stderr, flush=True)


def train(kind, path):
    teacher = Teacher(kind).train()
    lessons = [(each.words, name) for name, copies in COPIES[kind].items() for each in training_part(name) * copies]
    steps = batches(lessons, WORDS_IN_A_STEP, lambda lesson: len(lesson[0]))
    pretrained = [weights for weights in teacher.encoder.parameters() if weights.requires_grad]
    new = [weights for name, weights in teacher.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": pretrained, "lr": teacher.rate}, {"params": new, "lr": 1e-3}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 80, 1.3 * (1 - step / len(steps)), 1)
    )
    for batch in progress_bar("teacher", steps, unit=" batches"):
        (teacher.loss(batch) / WORDS_IN_A_STEP).backward()
        nn.utils.clip_grad_norm_(teacher.parameters(), 2.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    save_model(teacher, path)
    for language, name in MAIN.items():
        if name in COPIES[kind]:
            score(teacher, language)


def raw_sentences(language, words_in_all):
    """Return distinct sentences of 3 to 60 words, drawn at random from the language's corpora."""
    split = segment if language == "en" else splitter(language).split
    chosen = []
    for name, share in SHARES[language].items():
        found = {}
        for text in raw_texts(name):
            words = split([text])
            found |= {tuple(words.forms(a, b)): None for a, b in pairwise(words.sentences.tolist()) if 3 <= b - a <= 60}
        wanted = words_in_all * share / sum(SHARES[language].values())
        shuffled = random.sample(list(found), len(found))
        chosen += islice(shuffled, int(np.searchsorted(np.cumsum([len(sentence) for sentence in shuffled]), wanted)))
    return chosen


def parse(language, path, words_in_all):
    teacher = Teacher(language if language in ENCODERS else "multilingual")
    load_model(teacher, path)
    teacher.bfloat16()
    score(teacher, language)
    for batch in batches(raw_sentences(language, int(words_in_all)), 1000):
        for sentence, parsed in zip(batch, teacher.parse(batch, language), strict=True):
            for number, (form, analysis) in enumerate(zip(sentence, parsed, strict=True), 1):
                print(number, form, "_", *analysis, "_", "_", sep="\t")
            print()


if __name__ == "__main__":
    random.seed(0)
    torch.manual_seed(0)
    {"train": train, "parse": parse}[sys.argv[1]](*sys.argv[2:])
