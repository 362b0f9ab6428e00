"""In place of ``smclarify.bias``: ``from evenhand.clarify import report``."""

from . import report

__all__ = ["report"]
