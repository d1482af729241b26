"""The sung lines of a lyric, in the order in which they are sung."""

import re
from collections import Counter
from operator import itemgetter

from mmtg.processing.texts import HAN_CHARACTER, tidy_spaces, tidy_text

from .not_sung import sung_part

LONGEST_LINE = 200
# What is counted, and how a warning words it.
LEFT_OUT = {
    "translated_lines": "that share a time with an earlier line, such as translations,",
    "damaged_lines": "with a mark for a lost character",
    "long_lines": f"of over {LONGEST_LINE} characters",
}

_CLOCK = r"(?:(\d{1,2}):(?=\d\d?:\d\d?[.,]))?(\d{1,3}):(\d{1,2})(?:[.,:](\d{1,6}))?(?:-\d{1,3})?"
_STAMP = re.compile(rf"\s*+\[(?:-?{_CLOCK}|(\d{{1,9}}),\d{{1,9}})\]")
_WORD_STAMP = re.compile(rf"[<\[]{_CLOCK}[>\]]|[(<]\d+,\d+,\d+[)>]")
_SHORT_WORD_STAMP = re.compile(r"[(<]\d+,\d+[)>]")
_TAG = re.compile(r"\s*+\[([A-Za-z#_]++)\s*+:(.*)\]\s*")
_LOST = re.compile(
    rf"[□■▢〓\ufffd\u2ff0-\u2fff\ud800-\uf8ff]|\{{[^{{}}]{{0,12}}{HAN_CHARACTER.pattern}[^{{}}]{{0,12}}\}}"
    r"|[(（\[][缺阙闕].{0,3}[)）\]]|&#\w{1,8};"
)
_MARKS = re.compile("[，。！？；]")


def read_lyric(text: str, counts: Counter[str] | None = None, split: bool = False) -> tuple[str, list[str]]:
    """The `[ti:]` tag, if there is one, and the clean lines. Timed lines come in time order, once for each time.

    A line without a time stays behind the line above it. `counts` gains the keys of `LEFT_OUT`, and `split` ends a line
    at each Chinese comma or full stop.
    """
    counts = Counter() if counts is None else counts
    tags: dict[str, str] = {}
    time, timed = 0.0, []
    for line in text.splitlines():
        if tag := _TAG.fullmatch(line):
            tags[tag[1].lower()] = tidy_text(tag[2])
            continue
        times, words = _read_stamps(line)
        time = times[0] if times else time
        # A line that repeats is measured whole, or its parts and its times would multiply.
        if parts := _clean(words, tags, counts, split and (len(times) < 2 or len(words) <= LONGEST_LINE)):
            timed += [(start, bool(times), parts) for start in times or [time]]
    return tags.get("ti", ""), _in_order(timed, counts)


def _read_stamps(line: str) -> tuple[list[float], str]:
    times, end = [], 0
    while stamp := _STAMP.match(line, end):
        hours, minutes, seconds, fraction, milliseconds = stamp.groups("0")
        whole = 3600 * int(hours) + 60 * int(minutes) + int(seconds)
        times.append(whole + float(f"0.{fraction}") + int(milliseconds) / 1000)
        end = stamp.end()
    words = _WORD_STAMP.sub("", line[end:])
    return list(dict.fromkeys(times)), _SHORT_WORD_STAMP.sub("", words) if times else words


def _clean(words: str, tags: dict[str, str], counts: Counter[str], split: bool) -> list[str]:
    line = sung_part(tidy_spaces(words))
    if tags and len(line) <= LONGEST_LINE:
        line = _without_names(line, tags.get("ti", ""), tags.get("ar", ""))
    kept = []
    for part in _MARKS.split(line) if split else [line]:
        if len(part) > LONGEST_LINE:
            counts["long_lines"] += 1
        elif _LOST.search(part):
            counts["damaged_lines"] += 1
        elif any(map(str.isalnum, part)):
            kept.append(tidy_text(part))
    return kept


def _without_names(line: str, title: str, artists: str) -> str:
    """Players open with `title - artist`, and a duet may mark its lines with the artists' names."""
    first, dash, second = line.partition("-")
    if dash and title and title in (first.strip(), second.strip()):
        return ""
    name, colon, rest = line.replace("：", ":", 1).partition(":")
    return rest if colon and name.strip() in re.split(r" ?[/&、,] ?", artists[:LONGEST_LINE]) else line


def _in_order(timed: list[tuple[float, bool, list[str]]], counts: Counter[str]) -> list[str]:
    """Only the first line of each time is kept, unless all have one time, as in a file that was never synchronised."""
    is_synchronised = len({time for time, is_stamped, _ in timed if is_stamped}) > 1
    lines, last = [], None
    for time, is_stamped, parts in sorted(timed, key=itemgetter(0)):
        if is_stamped and is_synchronised and time == last:
            counts["translated_lines"] += 1
        else:
            lines += parts
        last = time if is_stamped else last
    return lines
