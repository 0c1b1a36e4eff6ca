"""Find the answers in a student's files, and the code that each depends on."""
