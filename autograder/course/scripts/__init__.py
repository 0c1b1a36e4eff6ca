"""A TA's scripts, with their solution markers and the cells of their written questions."""
