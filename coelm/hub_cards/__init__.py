"""Writes the cards that describe coelm's folders on the Hugging Face Hub, and publishes the folders there."""
