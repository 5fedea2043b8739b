"""Carries a run inside a Temporal workflow. Only this package needs the extra `temporal`."""
