"""Public models on the paper's tasks: python -m benchmarks.evaluation pythia|linguistic"""

import json
import sys

from benchmarks.common import DATA, command, report

MODELS = ["EleutherAI/pythia-70m", "openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M", "EleutherAI/pythia-410m"]
ROWS = {
    "arc_easy,openbookqa,piqa,wsc": [],
    "lambada_openai": ["--limit", 1000],
    "arc_challenge,logiqa,hellaswag,boolq,qnli": ["--limit", 200],
}


def results(*words):
    return {name: own["results"] for name, own in json.loads(command(*words, "--json")[1])["models"].items()}


if sys.argv[1] == "pythia":
    found = {}
    for tasks, limit in ROWS.items():
        found |= results("evaluate", MODELS[-1], "--data-dir", DATA / "eval", "--tasks", tasks, *limit)[MODELS[-1]]
    whole = results("evaluate", MODELS[-1], "--data-dir", DATA / "eval", "--tasks", "logiqa")[MODELS[-1]]
    report("pythia", found | {"logiqa/all": whole["logiqa"]})
else:
    wug = results("evaluate", *MODELS, "--data-dir", DATA / "eval", "--tasks", "wug", "--shots", "0,5")
    probe = results("probe", *MODELS, "--on", DATA / "corpora" / "encyclopedia.jsonl.gz", *sys.argv[2:])
    report("linguistic", {name: wug[name] | probe[name] for name in MODELS})
