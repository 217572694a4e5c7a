"""How much of the markers' cost comes from their outputs in the softmax? python -m benchmarks.softmax FOLDER

The baseline of `benchmarks.ablation usual` leaves the markers' outputs out of its softmax. This trains a baseline that
keeps them, and compares the arm `paper` in results/ablation.json with it, seed by seed. FOLDER keeps the runs, and the
same command resumes.
"""

import json
import sys
from pathlib import Path

from benchmarks.common import CORPORA, RESULTS, command, report
from coelm.ablation.arm_run import ArmRun
from coelm.ablation.comparison import paired_difference
from coelm.evaluation.bits_per_byte import overall
from coelm.settings.recipes import load_recipe


class FullSoftmaxRun(ArmRun):
    """Trains like an arm without markers, but computes the loss over the whole vocabulary, as `coelm train` does."""

    def trainer(self, model):
        trainer = super().trainer(model)
        model.lm_head.predicted = None
        return trainer


folder = Path(sys.argv[1])
ablation = json.loads((RESULTS / "ablation.json").read_text())
paper = ablation["arms"]["paper"]["bits_per_byte"]
command("annotate", *CORPORA, "--inventory", "en", "-o", folder / "data", "--heldout", 0.02)

scores = []
for seed in range(len(paper)):
    flags = {"curriculum": {"p_s_start": 0}, "training": {"learning_rate": ablation["learning_rate"], "seed": seed}}
    recipe = load_recipe(Path(__file__).with_name("ablation.yaml"), flags)
    manifest = FullSoftmaxRun([folder / "data"], folder / f"full-softmax-seed{seed}", recipe).run()
    scores.append(overall(manifest["scores"])["bits_per_byte"])
report("softmax", {"bits_per_byte": scores, "paper_against_it": paired_difference(paper, scores)}, digits=6)
