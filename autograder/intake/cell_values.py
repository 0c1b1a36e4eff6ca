"""Numbers and times as people and spreadsheets write them. What is ambiguous is an error."""

import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone
from functools import partial
from typing import Any, ClassVar

from dateutil import parser, tz

from ..errors import UserError

# English, German, French, Spanish, Portuguese, Italian and Dutch, without accents.
_MONTHS = (
    "january januar janvier enero janeiro gennaio januari",
    "february februar fevrier febrero fevereiro febbraio februari",
    "march marz mars marzo marco maart",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august aout agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dezembro dicembre",
)
# Hours ahead of UTC, for names that the time zone database lacks. CST and IST are ambiguous.
_ABBREVIATIONS = {"WEST": 1, "CEST": 2, "EEST": 3, "EDT": -4, "MDT": -6, "PDT": -7, "PST": -8}
_DAY_AND_MONTH = re.compile(r"(\d\d?)[/-](\d\d?)[/-]")
# dateutil makes some time of almost anything, such as 15.30.07, so the text must end in a clock.
_CLOCK = re.compile(
    r"[t\s,](?P<hour>\d\d?)(?:[:.h](?P<rest>\d\d(?::\d\d(?:[.,]\d+)?)?)|(?= ?[ap]\.?m))"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)? ?(?P<utc>z|utc|gmt)? ?(?P<offset>[+-]\d\d?(?::?[0-5]\d)?)?$"
)
# What dateutil would misread: a Tuesday in French, "a" before a clock, and signs such as 年.
_NOISE = re.compile(r"^mar\.?,? (?=\d+ (de )?[a-z]{3})|\ba\b|[^ -~]")
_EXAMPLE = "Write it like 2026-03-01 15:30, or 2026-03-01 15:30 +01:00."


class _Months(parser.parserinfo):  # type: ignore[misc]
    """Teaches dateutil the months of our languages, each by three of its letters or more."""

    MONTHS: ClassVar[Any] = [
        tuple({name[:end] for name in names.split() for end in range(3, 10)} - {"jui"})
        for names in _MONTHS
    ]


_PARSER = parser.parser(_Months())


def fold(text: str) -> str:
    """Return the text in lower case, without accents or odd spaces."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


def parse_number(text: str) -> float:
    """Read a finite number with a decimal point or a decimal comma."""
    plain = fold(text).replace("\N{MINUS SIGN}", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", plain):
        raise UserError(
            f"{text!r} could have a decimal comma or a thousands separator. "
            f"Write {plain.replace(',', '.')} or {plain.replace(',', '')}."
        )
    if re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", plain):
        number = float(plain.replace(",", "."))
        if math.isfinite(number):
            return number
    raise UserError(f"{text!r} is not a number. Write it like 7 or 7.5.")


def is_day_first(column: Iterable[str]) -> bool | None:
    """Tell whether dates such as 14/03/2026 prove the day first, or None if they do not agree."""
    dates = filter(None, (_DAY_AND_MONTH.match(text) for text in column))
    orders = {int(date[1]) > 12 for date in dates if max(map(int, date.groups())) > 12}
    return orders.pop() if len(orders) == 1 else None


def parse_time(text: str, day_first: bool | None = None) -> datetime:
    """Read a date with a time of day. It is naive, unless it ends in UTC or an offset."""
    if re.fullmatch(r"[45]\d{4}([.,]\d+)?", text):
        raise UserError(
            f"{text!r} is a spreadsheet's number for a date. Format that column as a date with a "
            "time, and save it again."
        )
    try:
        first, *others = _readings(fold(text[:100]), day_first)
    except (ValueError, OverflowError) as error:
        raise UserError(f"{text!r} is not a date with a time of day. {_EXAMPLE}") from error
    if others:
        raise UserError(f"{text!r} could have the day or the month first. {_EXAMPLE}")
    return first


def _readings(text: str, day_first: bool | None) -> set[datetime]:
    """Find each time that the text can mean. ValueError if there is none."""
    if not (clock := _CLOCK.search(text)):
        raise ValueError(text)
    date = _NOISE.sub(" ", text[: clock.start()])
    half = f"{clock['half']}m" if clock["half"] else ""
    # The offset goes alone, since dateutil reads GMT+1 as POSIX does: an hour behind.
    zone = clock["offset"] or ("+00:00" if clock["utc"] else "")
    whole = f"{date} {clock['hour']}:{clock['rest'] or '00'} {half} {zone}"
    if re.match(r"\D*\d{4}", date):
        orders = [False]
    elif len(re.findall(r"\d+", date)) == 3 and "." not in date:
        orders = [True, False] if day_first is None else [day_first]
    else:
        orders = [True]
    parse = partial(_PARSER.parse, whole, fuzzy=True, tzinfos=_fixed_zone)
    readings = {parse(default=datetime(2000, 1, 1), dayfirst=order) for order in orders}
    # dateutil fills in a missing day, month or year, which another default brings to light.
    if parse(default=datetime(2004, 3, 2), dayfirst=orders[0]) not in readings:
        raise ValueError(text)
    return readings


def _fixed_zone(name: str | None, offset: int | None) -> timezone | None:
    return None if offset is None else timezone(timedelta(seconds=offset))


def time_or_none(text: str, day_first: bool | None = None) -> datetime | None:
    try:
        return parse_time(text, day_first)
    except UserError:
        return None


def nbgrader_time(text: str) -> datetime | None:
    """Read nbgrader's timestamp.txt, which may end in a zone's name and is otherwise in UTC."""
    if when := time_or_none(text):
        return when if when.tzinfo else when.replace(tzinfo=timezone.utc)
    clock, _, name = text.strip().rpartition(" ")
    if not re.fullmatch(r"[A-Z][\w/+-]+", name, re.ASCII):
        return None
    hours = _ABBREVIATIONS.get(name)
    zone = timezone(timedelta(hours=hours)) if hours else tz.gettz(name)
    when = time_or_none(clock)
    if when is None or when.tzinfo or zone is None or not 1970 <= when.year < 9999:
        return None
    return when.replace(tzinfo=zone).astimezone(timezone.utc)
