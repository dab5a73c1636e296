"""Kedge finds the topics in documents, and tags each document with its topic.

>>> model = Kedge(topics=20).fit(frame["text"])
>>> model.topics_
>>> model.tag(frame, text="text")
"""

from kedge._built import VERSION as __version__
from kedge._errors import KedgeError, KedgeWarning
from kedge._model import Kedge
from kedge._report import Report
from kedge._tables import example

__all__ = ["Kedge", "KedgeError", "KedgeWarning", "Report", "__version__", "example"]
