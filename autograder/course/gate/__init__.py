"""The release gate, and the longer checks that `ltgrade verify` can add to it."""
