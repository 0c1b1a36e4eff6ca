"""The errors that reach a user as a message rather than a traceback."""


class UserError(Exception):
    """Bad input or set-up. The message names the cause and the next step."""
