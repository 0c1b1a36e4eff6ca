"""The life of a course's data: backups, restoring one, erasing a person, and the next term."""
