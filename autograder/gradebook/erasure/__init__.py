"""Erasing one student from the gradebook: the one exception to the rule that no row is deleted."""
