"""Taking exercises and questions from other assignments, as `from` in a manifest asks.

Composing turns several folders into the one that a TA could have written by hand, so nothing after
it knows the difference.
"""
