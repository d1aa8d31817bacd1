"""The one error that is the user's to fix."""


class SetupError(Exception):
    """Bad input or set-up. The message names the cause and the remedy; the command exits 2."""
