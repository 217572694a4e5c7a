"""A fair test of the markers: python -m benchmarks.markers prepare|arms|half|specific|data|epochs|larger FOLDER

Run `prepare` first. FOLDER keeps all runs, and the same command resumes. The plan was fixed before any run:

- All arms train through `coelm ablate --recipe markers`, at the `SIZE` below, with three seeds and one softmax. It has
  a marker for each entry of en-named, for the 1,000 most frequent of en and of en-trees, and for 20 planted phrases.
- Markers are on for the first 60% of a run, as 5% of the tokens unless an arm says otherwise.
- The measure is bits per byte on the English Web Treebank's text, from which no inventory was induced. An arm's effect
  is its difference from the baseline of the same seed, with Student's 95% interval.
- `half` marks a random half of en-trees. Its effect is how much more the loss changes inside the marked constructions
  than inside the others, overall and in three bands of frequency.
- `planted` is the positive control for that measure. It marks half of the planted phrases to the end of the run. The
  marker then always tells their first word, so in plain text their loss must be higher.
- `data` measures what it costs to choose the text by its rare constructions, or by its rare words.

`specific` was added after `half` had run. A few frames such as `VERB OBJ` cover much of the text, so the unmarked
constructions of `half` often lie inside marked ones. `specific` does the same test without the 50 most frequent.
The arms `best-of-2` and `best-of-32` were added after `data` had run with 8 candidates.
"""

import json
import random
import sys
from itertools import groupby
from pathlib import Path

import numpy as np
from scipy.stats import t as student_t

import coelm
from benchmarks.common import RESULTS, TREEBANK, command, mixed, one_thread, report
from coelm import Inventory
from coelm.ablation.comparison import paired_difference
from coelm.reading.sources import Source
from coelm.settings.recipe_files import read_recipe

SIZE = ("--num-hidden-layers", 2, "--max-tokens", 600_000, "--per-device-train-batch-size", 8)
QUIET = ("--eval-steps", 10**6, "--save-steps", 10**6, "--scored-tokens", 1000, "--no-probe")
SEEDS = 3
TRAINING_WORDS = 3_600_000
SYLLABLES = "bli cka dax fep glo jum kiv lor mib nuf plo quo ruz sni tov vash wug yom zan".split()
PLANTED = [" ".join("".join(random.Random(10 * n + k).sample(SYLLABLES, 2)) for k in range(2)) for n in range(20)]


def write_texts(path, texts, times):
    """Write a corpus in which each planted phrase stands so many times before a random word."""
    rng = random.Random(0)
    texts = [text.split(" ") for text in texts]
    for phrase in PLANTED * times:
        (words,) = rng.choices(texts, map(len, texts))
        words.insert(rng.randrange(len(words)), phrase)
    path.write_text("".join(json.dumps({"id": str(n), "text": " ".join(own)}) + "\n" for n, own in enumerate(texts)))


def prepare(folder):
    folder.mkdir(parents=True, exist_ok=True)
    parts = {"en-named": list(Inventory.load("en-named")), "planted": list(Inventory.from_patterns(PLANTED))}
    for name in ("en", "en-trees"):
        parts[name] = sorted(Inventory.load(name), key=lambda construction: -construction.frequency)[:1000]
    parts["all"] = [construction for part in parts.values() for construction in part]
    parts["half"] = random.Random(0).sample(parts["en-trees"], 500)
    parts["planted-half"] = parts["planted"][::2]
    for name, constructions in parts.items():
        Inventory(constructions).save(folder / name, overwrite=True)

    write_texts(folder / "train.jsonl", [document.text for document in mixed(TRAINING_WORDS)], times=400)
    sentences = Source(TREEBANK.with_name("en_ewt-ud-train.conllu.gz"))
    works = [" ".join(each.text for each in own) for _, own in groupby(sentences, lambda sentence: sentence.work)]
    write_texts(folder / "test.jsonl", works, times=0)
    write_texts(folder / "test-short.jsonl", works[::6], times=0)
    write_texts(folder / "test-planted.jsonl", works[::12], times=20)
    options = ("--inventory", folder / "all", "--heldout", 0.005, "--workers", 1)
    command("annotate", folder / "train.jsonl", "-o", folder / "data", *options)
    write_texts(folder / "little.jsonl", [document.text for document in mixed(90_000)], times=0)
    options = ("--inventory", folder / "all", "--tokenizer", folder / "data" / "tokenizer")
    command("annotate", folder / "little.jsonl", "-o", folder / "little", *options)


def all_arms(folder):
    def marking(name, **settings):
        return {"curriculum": {"marked": str(folder / name), **settings}}

    always = {"marker_share": 0, "p_s_end": 1, "p_a_start": 0, "p_a_end": 0}
    named = marking("en-named", p_s_start=0)
    return {
        **{name: marking(name) for name in ("en", "en-trees", "en-named", "half", "specific-half")},
        **{f"dose-{dose}": marking("all", marker_share=dose / 100) for dose in (1, 5, 15)},
        "identities": marking("en-trees", shuffle_markers=True),
        "places": marking("en-trees", scatter_markers=True),
        "planted": marking("planted-half", **always),
        "rare-constructions": named | {"data": {"prefer": "constructions"}},
        **{f"best-of-{n}": named | {"data": {"prefer": "constructions", "candidates": n}} for n in (2, 32)},
        "rare-words": named | {"data": {"prefer": "words"}},
    }


def train(folder, names, study="study", data="data", flags=(), seeds=SEEDS):
    """Train the baseline and these arms, and return each one's models in the order of the seeds."""
    from coelm.cli.main import main

    recipe = read_recipe("markers", "") | {"arms": all_arms(folder)}
    recipe["ablation"]["shares"] = []  # No arm is trained again on fewer tokens.
    (folder / "recipe.yaml").write_text(json.dumps(recipe))
    words = ["ablate", folder / data, "-o", folder / study, "--recipe", folder / "recipe.yaml", "--seeds", seeds]
    assert not main(list(map(str, [*words, "--arms", ",".join(names), *SIZE, *QUIET, *flags])))
    runs = folder / study / "runs"
    return {name: sorted(runs.glob(f"{name}-rate*"))[-seeds:] for name in ("baseline", *names)}


def effect(scores, baseline):
    """Return a paired difference, and the smallest true one that such seeds would find four times in five."""
    result = paired_difference(scores, baseline)
    if len(scores) > 1:
        error = np.std(np.subtract(scores, baseline), ddof=1) / len(scores) ** 0.5
        result["smallest"] = float(error * student_t.ppf([0.975, 0.8], len(scores) - 1).sum())
    return result


def on_unseen_text(folder, models):
    from coelm.workflows.evaluating import evaluate_models

    text = {"test": Source(folder / "test-short.jsonl")}
    scores = {}
    for name, own in models.items():
        results = evaluate_models(list(map(str, own)), [], None, text, [0], None, 0).results
        scores[name] = [figures["bits_per_byte"] for tasks in results.values() for figures in tasks.values()]
    return {
        name: {"bits_per_byte": own, "marker_share": marker_share(models[name][0])} | effect(own, scores["baseline"])
        for name, own in scores.items()
    }


def marker_share(model):
    log = json.loads((model / "coelm.json").read_text())["log"]
    return float(np.median([entry["marker_rate"] for entry in log if entry.get("p_s")] or [0]))


def arms(folder):
    names = ("en-trees", "en", "en-named", "dose-1", "dose-5", "dose-15", "identities", "places")
    return on_unseen_text(folder, train(folder, names))


def marked_against_unmarked(folder, models, arm, inventory, marked, text):
    frame = coelm.profile([*models["baseline"], *models[arm]], folder / text, str(folder / inventory), contrasts=1)
    losses = frame.dropna(subset="loss").pivot(index="construction", columns="model", values="loss")
    changes = losses[list(map(str, models[arm]))].to_numpy() - losses[list(map(str, models["baseline"]))].to_numpy()
    is_marked = losses.index.isin(Inventory.load(folder / marked).labels)
    ranks = frame.groupby("construction").instances.first()[losses.index].rank(method="first", pct=True).to_numpy()
    bands = {"all": ranks > 0, "rare": ranks <= 1 / 3, "middle": abs(ranks - 0.5) < 1 / 6, "frequent": ranks >= 2 / 3}
    return {
        band: {"constructions": int(own.sum())}
        | effect(changes[own & is_marked].mean(0), changes[own & ~is_marked].mean(0))
        for band, own in bands.items()
    }


def half(folder):
    models = train(folder, ("half", "planted"))
    planted = marked_against_unmarked(folder, models, "planted", "planted", "planted-half", "test-planted.jsonl")
    halves = marked_against_unmarked(folder, models, "half", "en-trees", "half", "test.jsonl")
    return {"half": halves, "planted": planted["all"]}


def specific(folder):
    constructions = list(Inventory.load(folder / "en-trees"))[50:]
    marked = set(Inventory.load(folder / "half").labels)
    Inventory(constructions).save(folder / "specific", overwrite=True)
    Inventory([each for each in constructions if each.label in marked]).save(folder / "specific-half", overwrite=True)
    models = train(folder, ("specific-half",))
    results = marked_against_unmarked(folder, models, "specific-half", "specific", "specific-half", "test.jsonl")
    return results | {"marker_share": marker_share(models["specific-half"][0])}


def data(folder):
    return on_unseen_text(folder, train(folder, ("rare-constructions", "rare-words", "best-of-2", "best-of-32")))


def best_arm():
    results = json.loads((RESULTS / "markers-arms.json").read_text())
    real = [name for name in results if name not in ("baseline", "identities", "places")]
    return min(real, key=lambda name: results[name]["mean"])


def epochs(folder):
    return on_unseen_text(folder, train(folder, [best_arm()], "epochs", "little", ("--num-train-epochs", 4)))


def larger(folder):
    flags = ("--hidden-size", 256, "--intermediate-size", 768, "--max-tokens", 1_200_000)
    return on_unseen_text(folder, train(folder, [best_arm()], "larger", flags=flags, seeds=1))


if __name__ == "__main__":
    one_thread()
    part = {work.__name__: work for work in (prepare, arms, half, specific, data, epochs, larger)}[sys.argv[1]]
    if results := part(Path(sys.argv[2]).resolve()):
        report(f"markers-{sys.argv[1]}", results, digits=5)
