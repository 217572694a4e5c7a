"""Documents from files and the Hub: reading, cleaning and splitting."""
