"""What only the course site does: invitations, uploads, publications and its two queues."""
