"""Kedge's errors and warnings, in Python's terms."""

import inspect
import re
import warnings


class _Coded(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class KedgeError(_Coded, ValueError):
    """What Kedge cannot do, and why. `code` is stable, and is the one that the service gives."""

    __module__ = "kedge"


class KedgeWarning(_Coded, UserWarning):
    """Something to know about a result. It has a `code` too."""

    __module__ = "kedge"


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


def camel_case(name: str) -> str:
    return re.sub(r"_(\w)", lambda letter: letter[1].upper(), name)


def in_python_terms(message: str) -> str:
    """`minDf` becomes `min_df`. What is in double quotes is the user's, and stays, unless it is an unknown option."""
    if message.startswith("Found the unknown key"):
        return snake_case(message)
    message = re.sub(
        r'"(?:[^"\\]|\\.)*"|`\w+`', lambda part: part[0] if '"' in part[0] else snake_case(part[0]), message
    )
    return message.replace("add --force", "add force=True")


def warn(code: str, message: str) -> None:
    """Warns at the user's own line, however deep in Kedge or scikit-learn this is."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ("kedge", "sklearn", "joblib"):
        frame, level = frame.f_back, level + 1
    warnings.warn(KedgeWarning(code, message), stacklevel=level)
