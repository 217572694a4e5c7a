"""Reads documents from files and from the Hugging Face Hub, and cleans, de-duplicates, samples and splits them."""
