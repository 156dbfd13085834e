"""Every error's text names its cause, and is fit to show to a user."""


class Error(Exception):
    """The base of this package's errors."""


class BadKey(Error):
    """A key is of an unknown set or the wrong kind, cut short or damaged."""


class BadCiphertext(Error):
    """A ciphertext has the wrong length, was altered, or was made for another key."""


class MessageTooLong(Error):
    """A message is longer than its parameter set allows."""


class StateError(Error):
    """The gateway's database cannot be used, or does not allow the change."""
