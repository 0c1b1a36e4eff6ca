"""The workspace: a draft that is written, checked and handed in on the site."""
