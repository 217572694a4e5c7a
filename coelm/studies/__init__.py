"""What is made of hits: concordances, coded sheets, rates, collexemes, keyness, explanations and filters."""
