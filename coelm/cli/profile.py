"""Measure what causal models know of each construction, from its instances in a corpus.

For each construction and model, this gives the loss inside the instances, the loss of the same words elsewhere, and
how often an instance is likelier than its foil, which breaks it. If it is stopped, the same command resumes.
"""

import sys
from argparse import Namespace

from coelm.cli import options
from coelm.cli.parser import CommandParser
from coelm.storage import check_new_file, write_text


def configure(parser: CommandParser) -> None:
    options.add_models(parser)
    options.add_corpus(parser, "Find the instances in these corpora, which the models should not have seen.", "--on")
    options.add_chosen_constructions(parser, "Measure", "en-named")
    options.add_tagger(parser)
    options.add_retag(parser)
    options.add_format(parser)
    options.add_file_output(parser, "PAGE.html", "Also write a page with plots and sentences.", required=False)
    parser.add_argument("--slots", action="store_true", help="Print a row for each slot of each construction.")
    parser.add_argument(
        "--checkpoints",
        action="store_true",
        help="Measure each checkpoint of the runs that are named, and draw learning curves on the page.",
    )
    parser.add_argument(
        "--contrasts",
        type=options.positive,
        metavar="N",
        help="Make foils of up to N instances of each construction. More give narrower intervals, and take longer. "
        "(default: as many as add about a sixth to the time, and at least 20)",
    )
    options.add_seed(parser, "the contrasts and the resamples")


def run(args: Namespace) -> None:
    if args.output:
        check_new_file(args.output, args.overwrite)
    from coelm.corpus.choosing import choose

    corpus = options.corpus(args).collection
    inventory = choose(corpus, args.pattern, args.inventory)

    from coelm.reports.profile import profile_output, profile_page
    from coelm.workflows import profiling

    sources = profiling.with_checkpoints(args.models) if args.checkpoints else args.models
    with profiling.opened_models(sources, args.trust_remote_code, args.device) as models:
        profile = profiling.profile_models(models, corpus, inventory, args.contrasts, args.seed)
    if args.output:
        write_text(args.output, profile_page(profile, inventory, profiling.runs_and_steps(sources)))
    sys.stdout.writelines(profile_output(profile, "json" if args.json else args.format, args.slots))
