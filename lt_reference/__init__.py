"""Learning theory."""
