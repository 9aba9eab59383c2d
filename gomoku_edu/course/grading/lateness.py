"""When work counts as handed in. Nothing here depends on this computer's time zone."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from dateutil import tz
from dateutil.parser import parse
from traitlets.config.loader import Config

from gomoku_edu.files import decode

EASTMOST, WESTMOST = timezone(timedelta(hours=14)), timezone(timedelta(hours=-12))
SETTING = 'c.NbGraderAPI.timezone = "Europe/Berlin"'
NO_ZONE = (
    "May be late, but the time has no zone, so only what is late everywhere is penalised. "
    f"State the platform's zone in nbgrader_config.py, like this: {SETTING}"
)
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


@dataclass(frozen=True)
class HandIn:
    time: datetime | None = None  # with no zone, if none was given
    late_by: timedelta | None = None  # by the platform's count, which knows of its own extensions

    def counted(
        self, due: datetime | None, zone: tzinfo | None, extension: timedelta = timedelta()
    ) -> datetime | None:
        """The time to set against `due`, which includes nbgrader's `extension`. Both are in UTC."""
        earliest, latest = self._in_utc(zone or EASTMOST), self._in_utc(zone or WESTMOST)
        if not (due and self.late_by):
            return earliest
        said = due + self.late_by
        if earliest and latest:
            rounded = HOUR if self.late_by >= DAY else MINUTE  # Moodle gives only two units
            if earliest - rounded < said - extension:  # the platform may not know of it
                said -= extension
            if said > latest + MINUTE or said <= earliest < said + rounded:
                return earliest  # nbgrader's due date is the later one, or the clock is more exact
        return said

    def needs_zone(
        self, due: datetime | None, zone: tzinfo | None, extension: timedelta = timedelta()
    ) -> bool:
        if zone or not (due and self.time) or self.time.tzinfo:
            return False
        if self.late_by and self.counted(due, zone, extension) == self.counted(due, zone):
            return False
        return (self._in_utc(WESTMOST) or due) > due

    def _in_utc(self, zone: tzinfo) -> datetime | None:
        if self.time:
            with suppress(OverflowError, ValueError):
                time = self.time if self.time.tzinfo else self.time.replace(tzinfo=zone)
                return time.astimezone(UTC).replace(tzinfo=None)
        return None


def read_timestamp(data: bytes) -> HandIn:
    """What a timestamp.txt says. An abbreviation that names no zone, such as CEST, is ignored."""
    text = decode(data).strip()
    start, _, last = text.rpartition(" ")
    with suppress(ValueError, OverflowError):
        if start and last[0].isalpha() and (zone := _zone(last)):
            return HandIn(parse(start).replace(tzinfo=zone))
        return HandIn(parse(text, tzinfos=lambda name, offset: offset))
    return HandIn()


def stated_zone(config: Config) -> tzinfo | None:
    """The zone that nbgrader's Formgrader shows times in, or else that of its exchange."""
    name = config.NbGraderAPI.get("timezone") or config.Exchange.get("timezone")
    zone = _zone(str(name)) if name else None
    if name and not zone:
        raise ValueError(f"There is no time zone {name!r}. In nbgrader_config.py, write: {SETTING}")
    return zone


def has_penalties(config: Config) -> bool:
    method = config.LateSubmissionPlugin.get("penalty_method", "none")
    return method != "none" or "plugin_class" in config.AssignLatePenalties


def _zone(name: str) -> tzinfo | None:
    """dateutil brings the zones that Windows lacks. It also knows this computer's abbreviations."""
    zone = tz.gettz(name)
    return None if isinstance(zone, tz.tzlocal) else zone
