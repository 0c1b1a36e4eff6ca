"""Small changes to a program, with which the search for a faulty line tries to mend it."""
