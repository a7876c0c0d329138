"""Failures meant for people. Each has a stable code and an HTTP status."""

from typing import ClassVar

from almanac_contracts.base import Value


class ErrorDetail(Value):
    code: str
    message: str


class ErrorBody(Value):
    error: ErrorDetail


class AlmanacError(Exception):
    """The message names the cause and, where there is one, the way out."""

    code: ClassVar[str] = "internal"
    status: ClassVar[int] = 500

    def body(self) -> ErrorBody:
        return ErrorBody(error=ErrorDetail(code=self.code, message=str(self)))


class BadInputError(AlmanacError):
    code = "bad_input"
    status = 422


class TooLargeError(AlmanacError):
    code = "too_large"
    status = 413


class UnauthorizedError(AlmanacError):
    code = "unauthorized"
    status = 401


class ForbiddenError(AlmanacError):
    code = "forbidden"
    status = 403


class NotFoundError(AlmanacError):
    code = "not_found"
    status = 404


class UnknownFieldError(NotFoundError):
    code = "unknown_field"


class UnknownPageError(NotFoundError):
    code = "unknown_page"


class UnknownSessionError(NotFoundError):
    code = "unknown_session"


class ConflictError(AlmanacError):
    code = "conflict"
    status = 409


class BusyError(AlmanacError):
    code = "busy"
    status = 429

    def __init__(self, message: str, retry_after: int = 1) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RateLimitedError(BusyError):
    code = "rate_limited"


class UnavailableError(AlmanacError):
    """A store or a service that the request needs is out of reach."""

    code = "unavailable"
    status = 503


class ModelUnavailableError(UnavailableError):
    code = "model_unavailable"


class ModelLoadingError(ModelUnavailableError):
    code = "model_loading"
    retry_after = 5


class QuotaExceededError(ModelUnavailableError):
    code = "quota_exceeded"


class EmbedderMismatchError(UnavailableError):
    code = "embedder_mismatch"


class UnreadableFormatError(UnavailableError):
    """Stored data is damaged, or was written by a newer release."""

    code = "unreadable_format"


def gist(error: Exception) -> str:
    """The first line of a library's error, to quote inside a sentence."""
    return str(error).strip().partition("\n")[0].rstrip(".")
