"""Do constructions speed up learning? python -m benchmarks.ablation usual|larger FOLDER

The runs take hours, so FOLDER keeps them, and the same command resumes.
"""

import json
import sys
from pathlib import Path

from benchmarks.common import CORPORA, DATA, command, report

SIZES = {
    "usual": ("ablation", ["--data-dir", DATA / "eval", "--limit", 2000]),
    "larger": (  # This takes four times the multiplications.
        "ablation-larger",
        "--hidden-size=192 --intermediate-size=512 --max-tokens=10700000 --learning-rates=3e-3 --seeds=1 "
        "--arms=memory --shares=0.5 --no-probe".split(),
    ),
}

name, options = SIZES[sys.argv[1]]
folder = Path(sys.argv[2])
command("annotate", *CORPORA, "--inventory", "en", "-o", folder / "data", "--heldout", 0.02)
recipe = Path(__file__).with_suffix(".yaml")
out = folder / sys.argv[1]
command("ablate", folder / "data", "-o", out, "--recipe", recipe, *options)
report(name, json.loads((out / "results.json").read_text()), digits=6)
