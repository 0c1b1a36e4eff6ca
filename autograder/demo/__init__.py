"""A made-up class for the built-in `concentration` assignment."""
