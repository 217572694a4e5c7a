"""What the user reads: pages, plots, and text for the terminal."""
