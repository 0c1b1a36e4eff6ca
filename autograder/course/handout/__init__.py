"""What students receive, and writing it without losing a file that somebody edited."""
