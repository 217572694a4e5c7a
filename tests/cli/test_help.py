"""A flag's help makes sense alone, and shows the default that will really apply."""

import argparse
import re

import pytest

from coelm.cli.main import build_parser
from tests.support import refusal, run


def shown_default(flag, *command):
    text = " ".join(run(*command).out.partition("options:")[2].split())
    return re.search(rf"{flag} [A-Z,]+ [A-Z].*?\(default: (.*?)[;)]", text)[1]


@pytest.mark.parametrize(
    ("command", "flag", "default"),
    [
        ("train --help", "--hidden-size", "128"),
        ("train --help --recipe gpu", "--hidden-size", "768"),
        ("train --recipe=paper --help", "--max-tokens", "no limit"),
        ("train --help", "--max-tokens", "2500000"),
        ("demo --help", "--max-tokens", "1300000"),
        ("ablate --help", "--block-size", "128"),
        ("ablate --help", "--learning-rates", "0.002,0.004,0.008"),
        ("cxgbert pretrain --help", "--hidden-size", "128"),
        ("cxgbert pretrain --recipe lower-cxg --help", "--hidden-size", "768"),
        ("cxgbert finetune --help", "--max-length", "128"),
        ("cxgbert finetune squad --help", "--max-length", "384"),
    ],
)
def test_the_default_is_that_of_the_recipe_in_force(command, flag, default):
    assert shown_default(flag, *command.split()) == default


def test_a_users_own_recipe_shows_in_the_help(write):
    recipe = write("r.yaml", "seed: 7\nmodel: {hidden-size: 48}\ntraining: {learning_rate: 0.25}")
    command = ["train", "--recipe", recipe, "--help"]
    assert shown_default("--hidden-size", *command) == "48"
    assert shown_default("--seed", *command) == "7"
    assert "learning_rate=0.25" in run(*command).out


def test_help_for_a_missing_recipe_names_it():
    assert "Did you mean gpu" in refusal("train", "--recipe", "gpuu", "--help")


def arguments_of(parser):
    parser.format_help()  # This fails if a help text has a stray %.
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for subparser in action.choices.values():
                yield from arguments_of(subparser)
        elif not isinstance(action, argparse._HelpAction | argparse._VersionAction):
            yield action


def test_every_argument_is_explained_in_whole_sentences():
    for action in arguments_of(build_parser()):
        explanation = (action.help or "").partition(" (default: ")[0]
        assert len(explanation.split()) >= 4 and explanation.endswith("."), action.dest
