"""The `skills` section of the settings."""

from pydantic import Field

from plait_engine.validation import Section
from plait_resources.entry import Entry
from plait_resources.knowledge.entries import DEFAULT_EMBEDDING


class Flow(Section):
    source: str = Field(alias="from", description="The more sensitive skill.")
    to: str = Field(description="The less cleared skill, which may get its data all the same.")


class SkillSettings(Entry):
    """How requests are matched to skills and to a router's routes."""

    embedding: str = Field(
        DEFAULT_EMBEDDING,
        min_length=1,
        description="A Hugging Face name, a model's folder, or none to match by words alone.",
    )
    allow_flows: list[Flow] = Field(
        [], description="In plait.yaml only: the flows of sensitive data between skills that are allowed."
    )
