"""Turning errors into replies that a person at the page can read."""

import re
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response

from activedac.errors import UserError
from activedac.project import Conflict, UnknownRow

_SETTING = re.compile(r'`(\w+)(?:=True|="?([^`"]+)"?)?`')


def explain_errors(app: FastAPI) -> None:
    """Answer each error that a person can mend with its cause, in `detail`."""
    for kind in (UserError, OSError, RequestValidationError):
        app.add_exception_handler(kind, _reply)


def _reply(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        # The usual reply repeats the input, which JSON can't always hold: NaN, for one.
        first = error.errors()[0]
        field = str(first["loc"][:2][-1])
        return JSONResponse({"detail": _invalid(first, field), "field": field}, 422)
    if isinstance(error, OSError):
        return JSONResponse({"detail": f"The server can't use a file: {error.strerror}."}, 400)
    status = 409 if isinstance(error, Conflict) else 404 if isinstance(error, UnknownRow) else 400
    return JSONResponse({"detail": _with_options(str(error))}, status)


def _invalid(problem: Mapping[str, Any], field: str) -> str:
    match problem["type"]:
        case "string_too_short":
            return "A name can't be empty."
        case "string_too_long":
            return f"That is too long. The limit is {problem['ctx']['max_length']:,} characters."
        case "missing":
            return f"The request lacks its {field}."
    return f"The request's {field} can't be used. {problem['msg']}."


def _with_options(message: str) -> str:
    """The page has no settings, so those that a message names become the command's options."""
    message, count = _SETTING.subn(
        lambda setting: f"--{setting[1].replace('_', '-')} {setting[2] or ''}".strip(), message
    )
    return f"{message} Such options need the activedac command." if count else message
