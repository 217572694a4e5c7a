"""Trains models with the Hugging Face Trainer, in runs that can stop and resume exactly."""
