"""The LMSs that the site is a tool of: their courses, their people, and the grades they have."""
