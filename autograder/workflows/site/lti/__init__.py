"""The site as a tool of an LMS, by LTI 1.3."""
