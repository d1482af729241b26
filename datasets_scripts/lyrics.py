"""The sung lines of a lyric, without its timings, tags, credits and section marks."""

import re
from collections.abc import Iterable

from mmtg.processing.texts import tidy_spaces

_TIME = r"(\d{1,3}):(\d{1,2})(?:[.:](\d{1,3}))?"
_LINE_TIMES = re.compile(rf"\s*(?:\[{_TIME}\]\s*)+")
_ANY_TIME = re.compile(rf"<{_TIME}>|\[{_TIME}\]")
_TAG = re.compile(r"\s*\[([A-Za-z#]+)\s*:(.*)\]\s*")

_SECTIONS = (
    r"(?:(?:pre|post)[- ]?)?chorus|verse|bridge|intro|outro|hook|refrain|interlude|instrumental|music|solo|rap|repeat"
    r"|[主副]歌|[前间間尾]奏|[桥橋]段|[导導]歌|合唱|独白|獨白|重[复複]"
)
_SECTION = rf"(?:{_SECTIONS})[ \d一二三四A-Dx×]{{0,5}}"
_SECTION_MARK = re.compile(rf"\[[^\]]*\]|【[^】]*】|[(（]{_SECTION}[)）]|{_SECTION}[:：]", re.IGNORECASE)
_LEADING_MARK = re.compile(rf"^\s*[\[【]{_SECTION}[\]】]", re.IGNORECASE)

_ROLES = (
    "作?[词詞曲]|填[词詞]|[谱譜]曲|[编編]曲|[编編][写寫]|[制製]作|[监監][制製]|出品|[发發]行|策[划劃]|企[划劃]|[统統][筹籌]"
    "|[演原翻主配伴]唱|歌手|歌名|歌曲|[专專][辑輯]|[录錄]音|混音|[缩縮]混|母[带帶]|和[声聲音]|吉他|[贝貝]斯|鼓手?|[键鍵][盘盤]"
    "|[钢鋼]琴|弦[乐樂]|[大中小]提琴|封面|[后後]期|版[权權]|歌[词詞]|作者"
)
_AFFIXES = "人|[师師]|室|棚|公司|工程|助理|[处處]理|[总總]|音[乐樂]|[联聯]合|[执執]行|人[声聲]|[电電木]|[/&、和及 ]"
_ENGLISH_ROLES = (
    "lyrics?|lyricist|written|words|composer|composed|music|arranger|arranged|arrangement|producer|produced"
    "|mixed|mixing|mastered|mastering|recorded|recording|vocals?|artist|singer|album|guitars?|bass|drums|op|sp"
)
# Every word before the colon must belong to a credit, so that a sung line such as 他说：再见 stays.
_CREDIT = re.compile(
    rf"[(（]?(?:(?:{_AFFIXES}){{0,3}}(?:{_ROLES})(?:{_ROLES}|{_AFFIXES}){{0,5}}[a-z &/]{{0,30}}"
    rf"|(?:{_ENGLISH_ROLES})(?: by| engineer)? ?)[:：]"
    r"|(?:lyrics|written|composed|arranged|produced|mixed|mastered) by (?-i:[^a-z])",
    re.IGNORECASE,
)


def read_lyric(text: str) -> tuple[str, list[str]]:
    """The `[ti:]` tag, if there is one, and the clean lines. Timed lines come in time order, once for each time.

    A line without a time stays behind the line above it.
    """
    title, time, timed = "", 0.0, []
    for line in text.splitlines():
        if tag := _TAG.fullmatch(line):
            title = tidy_spaces(tag[2]) if tag[1].lower() == "ti" else title
            continue
        stamps = _LINE_TIMES.match(line)
        times = [_seconds(*stamp) for stamp in re.findall(_TIME, stamps[0])] if stamps else [time]
        time = times[0]
        words = _ANY_TIME.sub("", line)
        timed += [(start, words) for start in times]
    return title, _sung(line for _, line in sorted(timed, key=lambda pair: pair[0]))


def _seconds(minutes: str, seconds: str, fraction: str) -> float:
    return 60 * int(minutes) + float(f"{seconds}.{fraction or 0}")


def _sung(lines: Iterable[str]) -> list[str]:
    tidy = (tidy_spaces(_LEADING_MARK.sub("", line)) for line in lines)
    return [
        line
        for line in tidy
        if any(map(str.isalnum, line)) and not (_SECTION_MARK.fullmatch(line) or _CREDIT.match(line))
    ]
