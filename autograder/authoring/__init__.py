"""What a TA does with a course: scaffold, verify, release."""
