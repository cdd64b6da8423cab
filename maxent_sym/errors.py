"""The one error that is the input's fault."""


class InputError(ValueError):
    """Input that cannot be used. The message names the place, the value and, if any, the fix."""
