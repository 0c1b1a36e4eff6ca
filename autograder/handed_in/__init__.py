"""What a student hands in: the zip, and the written answers in it. Staff code reads both."""
