"""Every error that the reranker raises on purpose. Each message is one line, written for the user."""


class RerankerError(Exception):
    """The work could not be done."""


class ModelError(RerankerError):
    """A model cannot be found, downloaded, exported or loaded."""


class DeviceError(RerankerError):
    """The device that was asked for does not work."""


class TrainingError(RerankerError):
    """Training cannot start or go on."""


class CancelledError(RerankerError):
    """The caller no longer wants the result."""


def first_line(error: Exception) -> str:
    """What a library's error says, short enough for one of our messages."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
