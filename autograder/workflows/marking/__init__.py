"""What staff enter by hand: marks, extensions, rubrics and answers to regrade requests."""
