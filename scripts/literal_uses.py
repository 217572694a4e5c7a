"""Trains the weights that tell an idiom's literal uses from its figurative ones: python -m scripts.literal_uses"""

import numpy as np
from safetensors.numpy import save_file

from benchmarks.idioms import TrainingData
from coelm.inventory.literal_uses import WEIGHTS

model = TrainingData().fit()
(weights,) = model.coef_.astype(np.float16)
save_file({"features": weights[:-1], "estimate": weights[-1:], "bias": model.intercept_.astype(np.float16)}, WEIGHTS)
