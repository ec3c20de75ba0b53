"""The exception for errors that a user can correct."""


class InputError(ValueError):
    """A file, name or setting is invalid. The message is one translated line with the cause.

    `parameter` names the argument that would resolve the error, such as "encoding". The command
    line uses it to suggest an option, so that no library message has to name one.
    """

    def __init__(self, message: str, *, parameter: str | None = None) -> None:
        super().__init__(message)
        self.parameter = parameter
