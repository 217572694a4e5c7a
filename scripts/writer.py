"""Makes a trained writer the built-in one.

    coelm train-writer scripts/writer-sentences.txt INDEX -o WRITER
    python -m scripts.writer WRITER

INDEX holds the six corpora. A model wrote `writer-sentences.txt`: 45 short sentences for each entry of en-named, many
of which are too rare in the corpora to be learned from those alone.
"""

import json
import shutil
import sys
from pathlib import Path

from coelm.models.writers import BUILT_IN_WRITER
from coelm.storage import read_manifest, write_manifest

TERMS = (
    "CC BY-SA 4.0. The base model is by Hugging Face, under Apache 2.0. The adapter was learned from model-written "
    "sentences, and from ELTeC-eng, WikiText-103, the Self-dialogue Corpus, State of the Union addresses, US Supreme "
    "Court opinions and open-access articles."
)

if __name__ == "__main__":
    trained = Path(sys.argv[1])
    (BUILT_IN_WRITER / "adapter").mkdir(parents=True, exist_ok=True)
    for name in ("constructions.txt", "adapter/adapter_model.safetensors"):
        shutil.copyfile(trained / name, BUILT_IN_WRITER / name)
    config = json.loads((trained / "adapter/adapter_config.json").read_text())
    (BUILT_IN_WRITER / "adapter/adapter_config.json").write_text(json.dumps(config) + "\n")
    verbs = json.loads((trained / "tokenizer_config.json").read_text())["usual_verbs"]
    (BUILT_IN_WRITER / "verbs.json").write_text(json.dumps(verbs) + "\n")
    manifest = read_manifest(trained, "model")
    write_manifest(BUILT_IN_WRITER, "model", job=manifest["job"], writer=manifest["writer"], terms=TERMS, finished=True)
