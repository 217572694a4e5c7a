"""The model and the trainer for a clone, which is CxGBERT's word for a BERT that is pre-trained on one of its corpora.

Both know BERT's two objectives: to predict the masked words, and whether the second segment follows the first.
"""

from typing import Any

import torch
from torch.utils.data import DataLoader
from transformers import BertForPreTraining, default_data_collator

from coelm.cxgbert.pretraining.instances import Instances
from coelm.modeling_coelm import IGNORED
from coelm.progress import progress_bar
from coelm.trainer.resumable_trainer import ResumableTrainer

_SCORING_BATCH_SIZE = 32


class BertClone(BertForPreTraining):
    """BERT with the stock weights and loss, which works out logits only for the tokens that it must predict.

    The output layer over the vocabulary is most of a small model's work, so this saves much time.
    """

    accepts_loss_kwargs = False

    def forward(self, labels: torch.Tensor, next_sentence_label: torch.Tensor, **inputs: Any) -> dict[str, Any]:
        """Return "loss", the sum of the two objectives' mean losses, and "sums", a tensor of shape (2, 3).

        The rows of "sums" are for masked words and for next sentences. Its columns are the summed loss, the number
        of right predictions, and the number of targets.
        """
        states, pooled = self.bert(**inputs)[:2]
        masked = labels != IGNORED
        word_logits, next_logits = self.cls(states[masked], pooled)
        sums = [_objective_sums(word_logits, labels[masked]), _objective_sums(next_logits, next_sentence_label)]
        loss = sum(summed_loss / count.clamp(min=1) for summed_loss, _, count in sums)
        return {"loss": loss, "sums": torch.stack(sums).detach()}


def _objective_sums(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Return three numbers: the summed loss, the number of right predictions, and the number of targets not IGNORED."""
    summed_loss = torch.nn.functional.cross_entropy(logits.float(), targets, reduction="sum")
    right = (logits.argmax(1) == targets).sum()
    count = (targets != IGNORED).sum()
    return torch.stack([summed_loss, right, count])


class BertCloneTrainer(ResumableTrainer):
    """Trains a `BertClone` on `train`, scores it on `sample` as it goes, and saves it as a stock BERT."""

    def __init__(self, model: BertClone, args: Any, train: Instances, sample: Instances, tokenizer: Any) -> None:
        args.train_sampling_strategy = "sequential"  # Each row is already drawn at random.
        args.remove_unused_columns = False  # Trainer would drop the inputs that `forward` does not name.
        super().__init__(model, args, train, sample, tokenizer)
        self.plain_class = BertForPreTraining

    def sample_metrics(self, sample: Any) -> dict[str, float]:
        return self.score(sample)

    @torch.no_grad()
    def score(self, instances: Any) -> dict[str, float]:
        """Return the accuracy and the mean loss of both objectives: the first four rows of the paper's Table 2."""
        model = self.model_for_scoring()
        # With a generator of its own, the loader leaves the random state of training alone.
        batches = DataLoader(
            instances, _SCORING_BATCH_SIZE, collate_fn=default_data_collator, generator=torch.Generator()
        )
        sums: Any = sum(model(**self._prepare_inputs(batch))["sums"] for batch in progress_bar("scoring", batches))
        scores = {}
        for objective, (summed_loss, right, count) in zip(("masked", "next"), sums.tolist(), strict=True):
            scores[f"{objective}_accuracy"] = right / max(count, 1)
            scores[f"{objective}_loss"] = summed_loss / max(count, 1)
        return scores
