"""The gradebook's file and its tables. Nothing here knows who a person is, or what a grade is."""
