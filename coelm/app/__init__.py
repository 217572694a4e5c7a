"""The pages of `coelm serve`. They show what `Corpus` gives, and work out no statistics of their own."""
