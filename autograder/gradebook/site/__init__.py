"""What the course site stores: sign-in links, uploads, jobs and each assignment's state."""
