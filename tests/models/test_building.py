"""Other architectures as base models."""

import pytest
import torch
import transformers as hf

from coelm import CxgTokenizer, Inventory
from coelm.inventory.constructions import Construction
from coelm.models.building import load_base_model
from coelm.models.loading import load_model, load_tokenizer
from coelm.patterns.syntax import read_plain_pattern
from coelm.settings.recipes import load_recipe
from coelm.tokenization_cxg import END, STYLES
from tests.support import TINY, from_hub, refusal, run

SIZES = {
    "vocab_size": 420,
    "hidden_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "eos_token_id": 0,
    "bos_token_id": 0,
}
EXAMPLE = Inventory([Construction(read_plain_pattern("as ADJ as"), examples=("as good as",))])


@pytest.fixture(scope="module", params=["gpt2", "gpt_neox", "llama"])
def base(request, texts, tmp_path_factory):
    """With more embeddings than tokens, as Pythia has."""
    folder = tmp_path_factory.mktemp(request.param)
    hf.TokenizersBackend(tokenizer_object=STYLES["byte-level"](texts, 400), eos_token=END).save_pretrained(folder)
    sizes = SIZES | ({} if request.param == "gpt2" else {"intermediate_size": 16})
    hf.AutoModelForCausalLM.from_config(hf.AutoConfig.for_model(request.param, **sizes)).save_pretrained(folder)
    return str(folder)


def check_start(name):
    tokenizer = CxgTokenizer.from_base(name, EXAMPLE)
    ours, theirs = (
        load_base_model(load_recipe("default", {"model": {"base": name}}), tokenizer, EXAMPLE, "sdpa", False),
        load_model(name, dtype=torch.float32),
    )
    ids, marker = tokenizer(" as good as", return_tensors="pt").input_ids, tokenizer.construction_ids.start
    torch.testing.assert_close(*(model(ids).logits[..., :marker] for model in (ours, theirs)))
    table = ours.get_input_embeddings().weight
    torch.testing.assert_close(table[marker], table[ids[0]].mean(0))


def test_a_base_model_starts_as_it_was_with_embeddings_from_the_examples(base):
    check_start(base)


def test_so_does_pythia():
    check_start(from_hub("EleutherAI/pythia-70m"))


def test_a_base_model_trains_with_documents_apart_and_stays_what_it_is(base, files, tmp_path):
    run(
        "annotate",
        files / "corpus.jsonl",
        "--inventory",
        files / "patterns.txt",
        "--tokenizer",
        base,
        "-o",
        tmp_path / "a",
    )
    run("train", tmp_path / "a", "--base", base, "-o", tmp_path / "m", *TINY, "--max-steps", 4)
    model = hf.AutoModelForCausalLM.from_pretrained(tmp_path / "m")
    assert type(model) is type(load_model(base))
    assert model.generation_config.suppress_tokens == list(load_tokenizer(str(tmp_path / "m")).construction_ids)
    ids = torch.arange(12)[None]
    packed = model(ids, position_ids=torch.tensor([[*range(5), *range(7)]]), use_cache=False).logits
    torch.testing.assert_close(packed[:, 5:], model(ids[:, 5:]).logits)

    run("export", tmp_path / "m", "-o", tmp_path / "plain")
    plain = hf.AutoModelForCausalLM.from_pretrained(tmp_path / "plain")
    torch.testing.assert_close(plain(ids).logits, model(ids).logits[..., :400])


def test_a_corpus_in_other_tokens_is_refused(base, annotated_folder, tmp_path):
    assert f"--tokenizer {base}" in refusal("train", annotated_folder, "--base", base, "-o", tmp_path)
