"""Markdown and mathematics as HTML that needs no script and no network, for every page."""
