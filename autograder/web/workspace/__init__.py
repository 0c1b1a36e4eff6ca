"""The routes of the workspace, in which students and staff write, check and hand in a draft."""
