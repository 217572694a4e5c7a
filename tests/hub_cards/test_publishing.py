"""Round trips with the real clients."""

import os
import re
import sys
import threading

import pytest
from huggingface_hub import DatasetCard, ModelCard

from coelm import Inventory
from coelm.inventory.constructions import Construction
from coelm.models.writers import save_built_in
from coelm.patterns.syntax import read_plain_pattern
from tests.hub_cards.mock_hub import MockHub, sha
from tests.support import COELM, PATTERNS, TINY, from_hub, spawn


@pytest.fixture
def hub(tmp_path):
    with MockHub() as hub:
        ours = {
            "HF_ENDPOINT": hub.address,
            "HF_TOKEN": "hf_test",
            "HF_HOME": str(tmp_path / "home"),
            "HF_HUB_DISABLE_XET": "1",
        }
        hub.env = {name: value for name, value in os.environ.items() if not re.match("HF_|.*_proxy", name, re.I)} | ours
        hub.python = lambda script, *words: spawn(sys.executable, "-c", script, *words, env=hub.env, cwd=tmp_path).out
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        yield hub
        hub.shutdown()


def snippet(card):
    return re.search(r"```python\n(.*?)```", card, re.DOTALL)[1]


def test_an_inventory_comes_back_at_each_revision(hub, inventory, tmp_path):
    inventory.save(tmp_path / "i")
    assert "datasets/me/cxg" in spawn(*COELM, "push", tmp_path / "i", "me/cxg", "--license", "mit", env=hub.env).out
    card = hub.repos["dataset", "me/cxg"][-1]["README.md"].decode()
    assert DatasetCard(card).data.license == "mit"
    script = f"""{snippet(card)}
import datasets
coelm.Inventory.from_patterns(["at last"]).push_to_hub("me/cxg")
assert coelm.Inventory.load("me/cxg").patterns == ["at last"]
assert coelm.Inventory.load("me/cxg", revision="{sha(1)}").patterns == {PATTERNS}
assert list(datasets.load_dataset("me/cxg")["train"]["pattern"]) == ["at last"]
"""
    assert "as ADJ as | as good as" in hub.python(script)
    assert (
        "{at last}"
        in spawn(*COELM, "match", "me/cxg", "--text-column", "pattern", "--inventory", "me/cxg", env=hub.env).out
    )


def test_a_model_comes_back_with_its_card_and_inventory(hub, annotated_folder, tmp_path):
    flags = ["--max-steps", 2, "--push-to-hub", "--hub-model-id", "me/lm"]
    spawn(*COELM, "train", annotated_folder, "-o", tmp_path / "m", *TINY, *flags, env=hub.env)
    files = hub.repos["model", "me/lm"][-1]
    card = ModelCard(files["README.md"].decode())
    assert card.data.eval_results[0].metric_value > 0 and "(inventory/README.md)" in card.text
    assert "inventory/README.md" in files and not any(name.startswith("checkpoints") for name in files)
    script = f"""import sys, transformers
sys.modules["coelm"] = None
{snippet(card.text)}
transformers.AutoModel.from_pretrained("me/lm", trust_remote_code=True)
del sys.modules["coelm"]
import coelm
assert coelm.Inventory.load("me/lm").patterns == {PATTERNS}
"""
    assert "It is time to" in hub.python(script)


def test_transformers_own_ways_to_push_carry_the_code_and_the_inventory(hub, model_folder):
    script = f"""import sys, coelm, transformers as hf
model, tokenizer = (kind.from_pretrained(sys.argv[1]) for kind in (coelm.CoelmForCausalLM, coelm.CxgTokenizer))
model.push_to_hub("me/one"), tokenizer.push_to_hub("me/one")
args = hf.TrainingArguments("out", hub_model_id="me/two", use_cpu=True)
hf.Trainer(model, args, processing_class=tokenizer).push_to_hub()
for name in ("me/one", "me/two"):
    assert coelm.Inventory.load(name).patterns == {PATTERNS}
    print(type(hf.AutoModel.from_pretrained(name, trust_remote_code=True)).__name__)
"""
    assert hub.python(script, model_folder).count("CoelmModel") == 2


def test_a_missing_token_or_repository_and_a_broken_upload_are_explained(hub, inventory, tmp_path):
    inventory.save(tmp_path / "i")
    push = [*COELM, "push", tmp_path / "i", "me/cxg"]
    assert "hf auth login" in spawn(*push, code=2, env=hub.env | {"HF_TOKEN": ""}).err
    assert "me/none" in spawn(*COELM, "inventory", "list", "me/none", code=2, env=hub.env).err
    hub.broken = True
    assert "No file was changed" in spawn(*push, code=2, env=hub.env).err
    assert hub.repos["dataset", "me/cxg"] == [{}]


def test_a_corpuss_words_stay_text_in_a_card(tmp_path):
    Inventory([Construction(read_plain_pattern("a b"), examples=("<img src=x> | [a](b)",))]).save(tmp_path / "i")
    assert r"&lt;img src=x&gt; \| \[a\](b)" in (tmp_path / "i/README.md").read_text()


@pytest.mark.slow
def test_the_built_in_writer_is_published_as_a_checkpoint_that_transformers_loads(hub, tmp_path):
    """`coelm push writer` takes these two steps, but would ask the mock for the base model."""
    from_hub("HuggingFaceTB/SmolLM2-135M")
    save_built_in(tmp_path / "writer")
    spawn(*COELM, "push", tmp_path / "writer", "me/writer", env=hub.env)
    card = hub.repos["model", "me/writer"][-1]["README.md"].decode()
    script = f"""import sys, transformers
sys.modules["coelm"] = None
transformers.AutoModel.from_pretrained("me/writer")
del sys.modules["coelm"]
{snippet(card).replace("NAME", "way")}"""
    assert hub.python(script).count(" way ") >= 5


def test_the_users_own_files_are_not_published(hub, inventory, tmp_path):
    inventory.save(tmp_path / "i")
    (tmp_path / "i" / "data" / "licensed.txt").write_text("Not for sharing.")
    assert "data/licensed.txt" in spawn(*COELM, "push", tmp_path / "i", "me/cxg", env=hub.env).err
    assert set(hub.repos["dataset", "me/cxg"][-1]) == {"README.md", "coelm.json", "data/constructions.parquet"}
