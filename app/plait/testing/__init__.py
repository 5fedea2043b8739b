"""Tests of workflows, which need no key, network or server. docs/testing.md describes them.

Nothing is imported here, since pytest loads `plugin` wherever Plait is installed.
"""
