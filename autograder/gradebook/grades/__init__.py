"""The grades that follow from what is stored, under the current policy."""
