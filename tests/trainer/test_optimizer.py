"""Muon, the pair memory's sparse updates, and the recipes that use them."""

import json
from copy import deepcopy
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file

from coelm import CoelmConfig, CoelmForCausalLM
from coelm.ablation.arms import with_overrides
from coelm.errors import SettingsError
from coelm.settings.recipes import load_recipe
from coelm.trainer.arguments import training_arguments
from coelm.trainer.optimizer import MuonWithAdamW, orthogonalise
from tests.support import TINY, run, without_coelm


def arguments(world_size=1):
    rates = {"learning_rate": 0.01, "weight_decay": 0.1, "adam_beta1": 0.9, "adam_beta2": 0.95, "adam_epsilon": 1e-8}
    hardware = {"world_size": world_size, "device": torch.device("cpu"), "bf16": False, "torch_compile": False}
    return SimpleNamespace(**rates, **hardware, max_grad_norm=0)


def small_model(**settings):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 24, "num_hidden_layers": 2, "num_attention_heads": 2}
    return CoelmForCausalLM(CoelmConfig(vocab_size=30, **sizes, **settings))


def train(model, optimizers, steps=3):
    generator = torch.Generator().manual_seed(0)
    for _ in range(steps):
        for ids in torch.randint(30, (2, 4, 16), generator=generator):
            model(input_ids=ids, labels=ids).loss.backward()
        for optimizer in optimizers:
            optimizer.step()
        model.zero_grad()
    return model.state_dict()


@pytest.mark.parametrize("shape", [(2, 8, 24), (2, 24, 8)])
def test_orthogonalising_comes_near_the_exact_answer(shape):
    matrices = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    singular_values = left.mT @ orthogonalise(matrices) @ right.mT
    torch.testing.assert_close(singular_values, torch.eye(8).expand(2, 8, 8), atol=0.35, rtol=0)


def test_a_step_is_that_of_torchs_own_muon_and_adamw():
    ours = small_model()
    theirs = deepcopy(ours)
    groups = {"_proj": [], "norm": [], "": []}
    for name, parameter in theirs.named_parameters():
        groups[next(part for part in groups if part in name)].append(parameter)
    muon = torch.optim.Muon(groups["_proj"], lr=0.01, weight_decay=0.1, adjust_lr_fn="match_rms_adamw")
    others = [{"params": groups[""], "weight_decay": 0.1}, {"params": groups["norm"], "weight_decay": 0}]
    expected = train(theirs, [muon, torch.optim.AdamW(others, lr=0.01, betas=(0.9, 0.95))], steps=1)
    # torch's Muon computes in bf16. A step moves a weight by about 0.002.
    torch.testing.assert_close(
        train(ours, [MuonWithAdamW(ours, arguments(), 64)], steps=1), expected, atol=6e-4, rtol=0
    )


def test_sparse_and_dense_updates_of_the_memory_agree():
    models = [small_model(pair_memory=512, pair_gate=True) for _ in range(2)]
    sparse, dense = (train(model, [MuonWithAdamW(model, arguments(n), 64)]) for n, model in enumerate(models, 1))
    assert [model.model.memory.has_sparse_gradient for model in models] == [True, False]
    assert sparse["model.memory.table"].any()
    torch.testing.assert_close(sparse, dense, atol=1e-4, rtol=0)


FAST = ("--recipe", "fast", *TINY, "--pair-memory", 256, "--max-steps", 8, "--save-steps", 4)


def test_the_fast_recipe_resumes_exactly_and_its_model_generates_without_coelm(annotated_folder, tmp_path):
    folder = tmp_path / "model"
    run("train", annotated_folder, "-o", folder, *FAST)
    unbroken = load_file(folder / "model.safetensors")
    manifest = json.loads((folder / "coelm.json").read_text())
    (folder / "coelm.json").write_text(json.dumps(manifest | {"finished": False}))
    (folder / "checkpoints/checkpoint-8/complete").unlink()
    assert "from checkpoint-4" in run("train", annotated_folder, "-o", folder, *FAST).err
    torch.testing.assert_close(load_file(folder / "model.safetensors"), unbroken, atol=0, rtol=0)

    script = """
import torch, transformers
model = transformers.AutoModelForCausalLM.from_pretrained("model", trust_remote_code=True)
cached, plain = (model.generate(torch.tensor([[5, 6, 7]]), max_new_tokens=9, use_cache=use) for use in (True, False))
assert cached.equal(plain)
"""
    without_coelm(script, cwd=tmp_path)


@pytest.mark.parametrize("name", ["default", "quick", "demo", "cpu", "gpu"])
def test_the_exportable_recipes_use_muon_and_keep_their_markers_but_a_base_model_keeps_adamw(name):
    recipe = load_recipe(name)
    assert (recipe.training["optim"], recipe.curriculum.has_markers, recipe.model.pair_memory) == ("muon", True, 0)
    assert "optim" not in load_recipe(name, {"model": {"base": "some/model"}}).training


@pytest.mark.parametrize(
    "given", [{"lr_scheduler_type": "cosine_with_min_lr"}, {"lr_scheduler_kwargs": {"min_lr_rate": 0.1}}]
)
def test_half_of_a_schedule_is_refused_with_the_whole(given, tmp_path):
    for recipe in (load_recipe(flags={"training": given}), with_overrides(load_recipe(), "arm", {"training": given})):
        with pytest.raises(SettingsError, match="cosine_with_min_lr --lr-scheduler-kwargs"):
            training_arguments(recipe, tmp_path)


def test_an_arm_can_replace_a_cosine_schedule_with_a_linear_one():
    arm = with_overrides(load_recipe("ablation"), "arm", {"training": {"lr_scheduler_type": "linear"}})
    assert arm.training["lr_scheduler_type"] == "linear" and "lr_scheduler_kwargs" not in arm.training
