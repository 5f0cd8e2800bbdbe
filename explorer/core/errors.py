"""The one exception type for failures that a user can cause and mend."""


class ExplorerError(Exception):
    """`message` says what went wrong and names the file or setting; `hint` gives the next step."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()
