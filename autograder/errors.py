"""The base class of the errors that users are meant to see."""


class ReglabError(Exception):
    """A usage error or a bad input file. The command prints the message without a traceback, and exits with 2."""
