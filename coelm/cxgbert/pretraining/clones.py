"""BERT with its two objectives, and its Trainer."""

from typing import Any

import torch
from torch.utils.data import DataLoader
from transformers import BertForPreTraining, default_data_collator

from coelm.cxgbert.pretraining.instances import Instances
from coelm.modeling_coelm import IGNORED
from coelm.progress import bar
from coelm.trainer.resumable_trainer import ResumableTrainer


class BertClone(BertForPreTraining):
    """Only the masked places go through the vocabulary's layer, which is most of a small model's work."""

    accepts_loss_kwargs = False

    def forward(self, labels: torch.Tensor, next_sentence_label: torch.Tensor, **inputs: Any) -> dict[str, Any]:
        """`sums` has for each objective its loss, the right answers and the questions."""
        states, pooled = self.bert(**inputs)[:2]
        masked, sums = labels != IGNORED, []
        for logits, wanted in zip(self.cls(states[masked], pooled), (labels[masked], next_sentence_label), strict=True):
            loss = torch.nn.functional.cross_entropy(logits.float(), wanted, reduction="sum")
            sums.append(torch.stack([loss, (logits.argmax(1) == wanted).sum(), (wanted != IGNORED).sum()]))
        return {"loss": sum(loss / count.clamp(min=1) for loss, _, count in sums), "sums": torch.stack(sums).detach()}


class BertCloneTrainer(ResumableTrainer):
    def __init__(self, model: BertClone, args: Any, train: Instances, sample: Instances, tokenizer: Any) -> None:
        args.train_sampling_strategy, args.remove_unused_columns = "sequential", False
        super().__init__(model, args, train, sample, tokenizer)
        self.plain_class = BertForPreTraining

    def sample_metrics(self) -> dict[str, float]:
        return {f"eval_{name}": value for name, value in self.score(self.eval_dataset).items()}

    @torch.no_grad()
    def score(self, instances: Any) -> dict[str, float]:
        """The first four rows of Table 2."""
        self.model.eval()
        batches = DataLoader(instances, 32, collate_fn=default_data_collator, generator=torch.Generator())
        sums: Any = sum(self.model(**self._prepare_inputs(batch))["sums"] for batch in bar("scoring", batches))
        return {
            f"{objective}_{name}": value / max(count, 1)
            for objective, (loss, right, count) in zip(("masked", "next"), sums.tolist(), strict=True)
            for name, value in (("accuracy", right), ("loss", loss))
        }
