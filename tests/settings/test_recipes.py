from dataclasses import asdict

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from coelm.errors import CoelmError
from coelm.models.building import new_model
from coelm.settings import built_in_recipes
from coelm.settings.recipes import load_recipe
from coelm.trainer.arguments import training_values


def test_flags_override_a_recipe_which_overrides_the_defaults(write):
    path = write(
        "r.yaml",
        "data:\r\n  block_size: 99\r\nmodel: {hidden_size: 64}\r\ntraining: {learning_rate: 3e-4}".encode("utf-16"),
    )
    recipe = load_recipe(path, {"data": {"block_size": "77"}})
    assert (recipe.data.block_size, recipe.model.hidden_size, recipe.model.num_hidden_layers) == (77, 64, 4)
    assert training_values(recipe)["learning_rate"] == 3e-4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("modle: {}", "Did you mean model"),
        ("model: {hiden_size: 8}", "Did you mean hidden_size"),
        ("training: {lerning_rate: 1}", "Did you mean learning_rate"),
        ("training: {block_size: 8}", "belongs in the section data"),
        ("induction: {estimator: magic}", "one of neural, counts"),
        ("induction: {top_p: 2}", "between 0.01 and 1"),
        ("model: {hidden_size: true}", "must be a whole number"),
        ("model: {hidden_size: 2.5}", "must be a whole number"),
        ("induction: {price: .nan}", "price is nan"),
        ("training: {parallelism_config: {tp_size: 2}}", "parallelism_config is"),
        ("seed: 1\nmodel: [", "r.yaml, line 2"),
        ("a: &a [1, 1]\nb: [*a, *a]", "an alias"),
        ("seed: " + "[" * 50 + "]" * 50, "over 10 levels"),
        ("seed: !!python/object/apply:print [1]", "not a recipe's YAML"),
        ("format_version: 2", "version 2 of the recipe format"),
    ],
)
def test_a_mistake_is_named(write, text, message):
    with pytest.raises(CoelmError, match=message):
        training_values(load_recipe(write("r.yaml", text)))


@pytest.mark.parametrize(
    ("section", "name", "typed", "value"),
    [
        ("data", "max_tokens", "2e6", 2_000_000),
        ("data", "max_tokens", "none", None),
        ("data", "weights", "3,1", [3.0, 1.0]),
        ("data", "weights", 2, [2.0]),
        ("model", "base", "none", "none"),
        ("model", "pair_gate", "yes", True),
        ("induction", "tagger", ["builtin", "en_core_web_sm"], "builtin,en_core_web_sm"),
        ("training", "save_strategy", False, "no"),
        ("training", "report_to", "tensorboard,wandb", ["tensorboard", "wandb"]),
        ("training", "lr_scheduler_kwargs", '{"min_lr": 0.1}', {"min_lr": 0.1}),
    ],
)
def test_a_value_is_read_as_people_type_it(section, name, typed, value):
    recipe = load_recipe("default", {section: {name: typed}})
    values = training_values(recipe) if section == "training" else asdict(getattr(recipe, section))
    assert repr(values[name]) == repr(value)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4), st.lists, max_leaves=3
)


@given(
    st.sampled_from(["induction.tagger", "induction.size", "data.weights", "curriculum.t_w", "model.attention"]), VALUES
)
def test_any_value_is_taken_or_refused_by_name(setting, value):
    section, name = setting.split(".")
    try:
        load_recipe("default", {section: {name: value}})
    except CoelmError as error:
        assert name in str(error)


@pytest.mark.parametrize("family", ["", "cxgbert"])
def test_the_builtin_recipes_are_valid(family):
    rates = [training_values(load_recipe(name, family=family))["learning_rate"] for name in built_in_recipes(family)]
    assert len(rates) >= 5 and min(rates) > 0


def test_the_paper_recipe_has_495_million_parameters_with_the_papers_vocabulary(tokenizer):
    with torch.device("meta"):
        model = new_model(load_recipe("paper"), tokenizer, "sdpa")
    assert round((model.num_parameters() + 2 * 1024 * (63_595 - len(tokenizer))) / 1e6) == 495
