"""What only the course site does: invitations, uploads, deadlines and its two queues."""
