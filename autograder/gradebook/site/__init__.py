"""What the course site stores: sign-in links, uploads and its two queues."""
