"""Computes the F1 score. It stands apart from `metrics`, so that it needs no optional package."""


def f1_score(right: int, predicted: int, wanted: int) -> float:
    """Return the harmonic mean of precision (right / predicted) and recall (right / wanted), or 0 if none is right."""
    return 2 * right / (predicted + wanted) if right else 0.0
