"""Commands for TAs."""

import typer

app = typer.Typer()
