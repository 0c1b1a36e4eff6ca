"""The made-up class that `ltgrade demo` grades."""
