"""Days as the user's own clock has them."""

import math
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from plait_engine.errors import Invalid
from plait_engine.language import tr

# Not every system's clock can tell the time outside these.
_FIRST, _LAST = date(1971, 1, 1), date(2999, 1, 1)


class Period(NamedTuple):
    """Unix times, with `end` left out."""

    start: float
    end: float

    @classmethod
    def of(cls, since: date | None, until: date | None) -> "Period":
        """From the start of one day to the end of another."""
        if since and until and since > until:
            raise Invalid.because(
                "usage", tr("{since} comes after {until}. Swap the two days.", since=since, until=until)
            )
        return cls(_midnight(since) if since else -math.inf, _midnight(until, 1) if until else math.inf)


def _midnight(day: date, later: int = 0) -> float:
    inside = date.fromordinal(min(max(day.toordinal(), _FIRST.toordinal()), _LAST.toordinal()))
    return datetime.combine(inside + timedelta(later), time.min).timestamp()


def first_of_last(days: int) -> date:
    """Today is one of them."""
    return date.fromordinal(max(1, date.today().toordinal() - days + 1))
