"""The errors that reach a user as a message rather than a traceback."""


class UserError(Exception):
    """Bad input or set-up. The message names the cause and the next step."""


class TwoWayError(UserError):
    """An error whose next step is one thing in a terminal, and another on the site."""

    def __init__(self, problem: str, by_command: str = "", on_site: str = "") -> None:
        super().__init__(f"{problem} {by_command}".strip())
        self.for_the_site = f"{problem} {on_site}".strip()


def site_wording(error: Exception) -> str:
    """Return an error's message for a page of the site, which sends nobody to a command."""
    return error.for_the_site if isinstance(error, TwoWayError) else str(error)
