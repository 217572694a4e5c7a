"""A cased WordPiece tokenizer that follows from its text alone, so that the three clones share one."""

from collections import Counter
from collections.abc import Sequence

from tokenizers import models, trainers
from transformers import BertTokenizer

_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
_MOST_SENTENCES = 100_000


def train_wordpiece(sentences: Sequence[str], vocab_size: int) -> BertTokenizer:
    """The trainer numbers characters in a hash map's order, which then breaks its ties. So they are given first."""
    texts = sentences[:: 1 + len(sentences) // _MOST_SENTENCES]
    alphabet = sorted(letter for letter, _ in Counter("".join(texts)).most_common(vocab_size // 8) if letter != " ")
    trainer = trainers.WordPieceTrainer(
        vocab_size=vocab_size,
        special_tokens=[*_SPECIAL, *alphabet, *(f"##{letter}" for letter in alphabet if letter.isalnum())],
        initial_alphabet=alphabet,
        limit_alphabet=len(alphabet),
        show_progress=False,
    )
    backend = BertTokenizer(do_lower_case=False).backend_tokenizer
    backend.model = models.WordPiece(unk_token="[UNK]")
    backend.train_from_iterator(texts, trainer)
    return BertTokenizer(backend.get_vocab(with_added_tokens=False), do_lower_case=False, model_max_length=512)
