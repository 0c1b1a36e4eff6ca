"""The pages by which an LMS enters the site, and those on which staff mind the connection."""
