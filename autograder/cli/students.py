"""Commands for checking and packing one piece of work."""

import typer

app = typer.Typer()
