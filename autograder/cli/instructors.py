"""Commands for instructors."""

import typer

app = typer.Typer()
