"""The errors that a user can cause and mend."""


class InputError(ValueError):
    """The input cannot be used; the message names the cause and the place."""


class LimitError(InputError):
    """The input is past one of the limits in `symreg.limits`."""
