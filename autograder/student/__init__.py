"""What a student runs: the handout's check and submit, in a terminal or a notebook."""
