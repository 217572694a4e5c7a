"""The snippet in the manual, on the stock Trainer."""

import numpy as np
import pytest
import torch
from transformers import EarlyStoppingCallback, Trainer, TrainingArguments

import coelm


def train(annotated, tokenizer, folder, processing_class=True, resume=None, **options):
    torch.manual_seed(0)
    config = coelm.CoelmConfig(
        vocab_size=len(tokenizer), hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=2
    )
    model, batches = coelm.CoelmForCausalLM(config), []
    model.register_forward_pre_hook(lambda _, args, inputs: batches.append(inputs["input_ids"]), with_kwargs=True)
    dataset = coelm.ReassembledDataset(annotated, tokenizer, block_size=64)
    options = {"max_steps": 40, "per_device_train_batch_size": 8, "save_strategy": "no", "use_cpu": True} | options
    Trainer(
        model,
        TrainingArguments(folder, disable_tqdm=True, **options),
        train_dataset=dataset,
        processing_class=tokenizer if processing_class else None,
        callbacks=[coelm.CurriculumCallback(dataset, t_w=4, t_s=30)],
    ).train(resume)
    return model, [batch.numpy() for batch in batches]


@pytest.mark.parametrize(("workers", "processing_class"), [(2, True), (0, False)])
def test_workers_and_the_collator_change_no_weight(annotated, tokenizer, tmp_path, workers, processing_class):
    first, _ = train(annotated, tokenizer, tmp_path)
    second, _ = train(annotated, tokenizer, tmp_path, processing_class, dataloader_num_workers=workers)
    torch.testing.assert_close(first.state_dict(), second.state_dict(), rtol=0, atol=0)


def test_the_model_gets_markers_between_t_w_and_t_s_and_schematic_ones_first(annotated, tokenizer, tmp_path):
    model, batches = train(annotated, tokenizer, tmp_path, dataloader_num_workers=2)
    first = tokenizer.construction_ids.start
    kinds = [np.array(tokenizer.schematic)[batch[batch >= first] - first] for batch in batches]
    assert not any(map(len, kinds[:4] + kinds[30:])) and len(kinds[4])
    assert np.concatenate(kinds[4:10]).mean() > 0.9 and np.concatenate(kinds[23:30]).mean() < 0.5
    assert model.generation_config.suppress_tokens == list(tokenizer.construction_ids)


def test_a_run_may_be_given_in_epochs(annotated, tokenizer, tmp_path):
    _, batches = train(annotated, tokenizer, tmp_path, max_steps=-1, num_train_epochs=0.5)
    assert sum(batch.size for batch in batches) == pytest.approx(sum(map(len, annotated["input_ids"])) / 2, rel=0.03)


def test_a_resume_with_another_global_batch_is_refused(annotated, tokenizer, tmp_path):
    train(annotated, tokenizer, tmp_path, save_strategy="steps", save_steps=30)
    with pytest.raises(coelm.CoelmError, match="global batch was 8 and is now 16"):
        train(annotated, tokenizer, tmp_path, resume=tmp_path / "checkpoint-30", gradient_accumulation_steps=2)


def test_an_eval_dataset_serves_early_stopping_and_the_best_model_across_a_resume(annotated, tokenizer, tmp_path):
    def trainer():
        torch.manual_seed(0)
        sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
        model = coelm.CoelmForCausalLM(coelm.CoelmConfig(vocab_size=len(tokenizer), **sizes))
        train, heldout = (coelm.ReassembledDataset(annotated.select([row]), tokenizer, 64) for row in (0, 1))
        steps = {"max_steps": 400, "eval_strategy": "steps", "eval_steps": 10, "save_steps": 10, "learning_rate": 0.02}
        best = {"load_best_model_at_end": True, "restore_callback_states_from_checkpoint": True}
        args = TrainingArguments(tmp_path, use_cpu=True, disable_tqdm=True, **steps, **best)
        callbacks = [coelm.CurriculumCallback(train), EarlyStoppingCallback(2)]
        return Trainer(model, args, train_dataset=train, eval_dataset=heldout, callbacks=callbacks)

    unbroken, resumed = trainer(), trainer()
    unbroken.train()
    assert unbroken.state.global_step == unbroken.state.best_global_step + 20 < 400
    assert unbroken.evaluate()["eval_loss"] == pytest.approx(unbroken.state.best_metric)
    assert max(row["input_ids"].max() for row in unbroken.eval_dataset) < tokenizer.construction_ids.start
    resumed.train(tmp_path / f"checkpoint-{unbroken.state.global_step - 10}")
    assert resumed.state.global_step == unbroken.state.global_step
