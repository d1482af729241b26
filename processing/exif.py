"""The two things that are read from EXIF data: which way is up, and when. A damaged tag counts as a missing one."""

import re
import struct
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from PIL import ExifTags, Image

_TAG, _TURN = ExifTags.Base, Image.Transpose
_TURNS = {
    2: _TURN.FLIP_LEFT_RIGHT,
    3: _TURN.ROTATE_180,
    4: _TURN.FLIP_TOP_BOTTOM,
    5: _TURN.TRANSPOSE,
    6: _TURN.ROTATE_270,
    7: _TURN.TRANSVERSE,
    8: _TURN.ROTATE_90,
}
_TIMES = (
    (_TAG.DateTimeOriginal, _TAG.SubsecTimeOriginal, _TAG.OffsetTimeOriginal),
    (_TAG.DateTimeDigitized, _TAG.SubsecTimeDigitized, _TAG.OffsetTimeDigitized),
    (_TAG.DateTime, _TAG.SubsecTime, _TAG.OffsetTime),
)
_TIME = re.compile(r"([12]\d{3})[:/.-] ?(\d\d?)[:/.-] ?(\d\d?)(?:[ T]+(\d\d?):(\d\d?)(?::(\d\d?)(?:\.(\d+))?)?)?(.*)")
_ZONE = re.compile(r"([+-])(\d\d?):?(\d\d)?$|Z$")
_DAMAGED = (ValueError, TypeError, OSError, SyntaxError, OverflowError, struct.error)


def upright(image: Image.Image) -> Image.Image:
    """Unlike Pillow's `exif_transpose`, this does not write the other tags back, which fails if one is mistyped."""
    image.load()  # which turns a TIFF, and removes its tag
    turn = None
    with suppress(*_DAMAGED):
        value = image.getexif().get(_TAG.Orientation, 1)
        turn = _TURNS.get(int(value[0] if isinstance(value, bytes | tuple) and value else value))
    return image if turn is None else image.transpose(turn)


def exif_time(image: Image.Image) -> datetime | None:
    """It has a time zone if the camera recorded one."""
    tags: dict[int, object] = {}
    with suppress(*_DAMAGED):
        tags.update(image.getexif())
        tags.update(image.getexif().get_ifd(ExifTags.IFD.Exif))
    for time, fraction, zone in ([_as_text(tags.get(tag)) for tag in own] for own in _TIMES):
        if found := _TIME.match(time):
            year, month, day, hour, minute, second = map(int, found.groups("0")[:6])
            digits = found[7] or (fraction if fraction.isdecimal() else "0")
            with suppress(ValueError):
                offset = _zone(found[8] or zone or _as_text(tags.get(_TAG.OffsetTime)))
                return datetime(year, month, day, hour, minute, second, int(digits[:6].ljust(6, "0")), offset)
    return None


def _zone(text: str) -> timezone | None:
    if not (found := _ZONE.search(text)):
        return None
    sign, hours, minutes = found.groups("0")
    return timezone(timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1))


def _as_text(value: object) -> str:
    text = value.decode("latin-1") if isinstance(value, bytes) else "" if value is None else str(value)
    return text.strip("\0 ")
