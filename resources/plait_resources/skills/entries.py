"""The `skills` section of the settings."""

from pydantic import Field

from plait_resources.entry import Entry
from plait_resources.knowledge.entries import DEFAULT_EMBEDDING


class SkillSettings(Entry):
    """How requests are matched to skills and to a router's routes."""

    embedding: str = Field(
        DEFAULT_EMBEDDING,
        min_length=1,
        description="A Hugging Face name, a model's folder, or none to match by words alone.",
    )
