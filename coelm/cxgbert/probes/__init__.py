"""Tests a pre-trained model by fine-tuning it, or by training small networks on its frozen states."""
