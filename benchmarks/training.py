"""Tokens a second and peak memory, against the stock LlamaForCausalLM and Trainer. Each has a process of its own.

The vocabulary is the paper's size, on a small body. Ours reassembles every row, and the stock model reads plain rows.
"""

import json
import sys
import tempfile
import time

from benchmarks.common import AUTHORS, command, cpu_seconds, mixed, report

BODY = {"hidden_size": 128, "intermediate_size": 512, "num_hidden_layers": 4, "num_attention_heads": 4}
ROWS = 8
BLOCK = 512
STEPS = 7
WARM = 2  # These first steps are not timed.


def train(arm):
    import transformers as hf
    from datasets import Dataset

    import coelm
    from coelm.trainer.arguments import has_bf16

    inventory = coelm.Inventory.load(AUTHORS)
    tokenizer = coelm.CxgTokenizer.from_base("openai-community/gpt2", inventory)
    annotated = coelm.annotate(Dataset.from_dict({"text": [d.text for d in mixed(60_000)]}), tokenizer, inventory)
    times = []
    clock = hf.TrainerCallback()
    clock.on_step_end = lambda *args, **kwargs: times.append(time.perf_counter())
    if arm == "stock":
        model = hf.LlamaForCausalLM(hf.LlamaConfig(vocab_size=len(tokenizer), **BODY))
        ids = [token for document in annotated["input_ids"] for token in document]
        rows = [dict.fromkeys(("input_ids", "labels"), ids[n * BLOCK :][:BLOCK]) for n in range(ROWS * STEPS)]
        callbacks = [clock]
    else:
        model = coelm.CoelmForCausalLM(coelm.CoelmConfig(vocab_size=len(tokenizer), **BODY))
        rows = coelm.ReassembledDataset(annotated, tokenizer, BLOCK)
        callbacks = [coelm.CurriculumCallback(rows, t_w=0, t_s=STEPS), clock]
    with tempfile.TemporaryDirectory() as folder:
        options = {"use_cpu": True, "bf16": has_bf16(on_cpu=True), "save_strategy": "no", "disable_tqdm": True}
        args = hf.TrainingArguments(
            folder, max_steps=STEPS, per_device_train_batch_size=ROWS, torch_compile=arm == "compiled", **options
        )
        hf.Trainer(model, args, train_dataset=rows, callbacks=callbacks).train()
    step = (times[-1] - times[WARM - 1]) / (STEPS - WARM)
    (loading,) = cpu_seconds(lambda: [rows[index] for index in range(ROWS)])
    print(json.dumps({"tokens_per_second": ROWS * BLOCK / step, "share_of_a_step_on_rows": loading / step}))


def measure(arm):
    figures, out = command(arm, module="benchmarks.training")
    return json.loads(out.splitlines()[-1]) | {"megabytes": figures["megabytes"]}


if sys.argv[1:]:
    train(sys.argv[1])
else:
    results = {arm: measure(arm) for arm in ("stock", "coelm", "compiled")}
    ratios = {name: results["coelm"][name] / results["stock"][name] for name in ("tokens_per_second", "megabytes")}
    report("training", results | {"ratios": ratios})
