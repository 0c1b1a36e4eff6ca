"""Mail: setting its server, writing each message, and sending the queue."""
