"""Failures whose messages are meant for people."""


class AppError(Exception):
    status = 422
    code = "bad_input"


class NotFoundError(AppError):
    status = 404
    code = "not_found"


class TooLargeError(AppError):
    status = 413
    code = "too_large"


class BusyError(AppError):
    status = 429
    code = "busy"


class UnavailableError(AppError):
    status = 503
    code = "unavailable"


class BadReplyError(UnavailableError):
    code = "bad_reply"
