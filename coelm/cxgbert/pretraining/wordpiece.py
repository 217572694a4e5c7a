"""Trains a cased WordPiece tokenizer that depends only on its text, so that the three corpora's models share one."""

from collections import Counter
from collections.abc import Sequence

from tokenizers import models, trainers
from transformers import BertTokenizer

_SPECIAL_TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
_MAX_SENTENCES = 100_000


def train_wordpiece(sentences: Sequence[str], vocab_size: int) -> BertTokenizer:
    """Return a tokenizer that is trained on the sentences, or on an evenly spaced sample if there are very many."""
    stride = 1 + len(sentences) // _MAX_SENTENCES
    texts = sentences[::stride]
    commonest = Counter("".join(texts)).most_common(vocab_size // 8)
    alphabet = sorted(character for character, _ in commonest if character != " ")
    continuations = [f"##{character}" for character in alphabet if character.isalnum()]

    # The trainer numbers characters in a hash map's order, which differs from run to run, and breaks ties by those
    # numbers. Passing the characters as special tokens fixes their numbers beforehand.
    trainer = trainers.WordPieceTrainer(
        vocab_size=vocab_size,
        special_tokens=[*_SPECIAL_TOKENS, *alphabet, *continuations],
        initial_alphabet=alphabet,
        limit_alphabet=len(alphabet),
        show_progress=False,
    )
    backend = BertTokenizer(do_lower_case=False).backend_tokenizer
    backend.model = models.WordPiece(unk_token="[UNK]")
    backend.train_from_iterator(texts, trainer)

    # In a new tokenizer with the same vocabulary, the characters are ordinary tokens again.
    return BertTokenizer(backend.get_vocab(with_added_tokens=False), do_lower_case=False, model_max_length=512)
