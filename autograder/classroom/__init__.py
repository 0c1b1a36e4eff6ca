"""An instructor's jobs: grading a class, entering marks, publishing, and replaying a dispute."""
