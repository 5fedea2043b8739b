"""Runs on Temporal. docs/temporal.md describes it. Its SDK is imported only once it is needed."""

from plait.temporal.project import TemporalProject

__all__ = ["TemporalProject"]
