"""A check that shares no code and no table with `mmtg check`: `python benchmarks/second_check.py PROSODY POEMS.jsonl`.

It reads couyun's files in PROSODY, and pypinyin. It works regulated verse out from the rules of 对 and 粘, and allows
no licence. Under 平水韵, the level and the oblique rhymes of one letter must each keep to one group.
"""

import gzip
import json
import sys
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

from pypinyin import Style, pinyin
from pypinyin.contrib.tone_convert import to_finals

FINALS = "a ia ua|o e uo io|ie ve|ai uai|ei uei|ao iao|ou iou|an ian uan van|en in uen vn|ang iang uang"
FINALS += "|eng ing ueng ong iong|i er v|-i|u"
MODERN = {final: rhyme for rhyme in FINALS.split("|") for final in rhyme.split()}


def modern(character: str) -> set[tuple[str, str]]:
    """Its first reading alone, as a tone and a rhyme."""
    reading = pinyin(character, Style.TONE3, heteronym=True)[0][0]
    final = "-i" if reading[:-1] in ("zhi", "chi", "shi", "ri", "zi", "ci", "si") else to_finals(reading)
    return {("平" if reading[-1] in "12" else "仄", MODERN[final])}


def old_book(path: Path, name_of):
    readings = defaultdict(set)
    for group in json.loads(path.read_bytes()):
        for character in group["characters"]:
            readings[character].add(("平" if group["tone"] == "平" else "仄", name_of(group["name"])))
    return readings.__getitem__


def shared(endings: list[tuple[str, str]], read) -> set[str]:
    return set.intersection(*({rhyme for own, rhyme in read(one) if tone in (own, "中")} for one, tone in endings))


def keeps_tune(lines: list[str], variant: dict, read, wider) -> bool:
    if list(map(len, lines)) != list(map(len, variant["lines"])):
        return False
    places = zip("".join(lines), "".join(variant["lines"]))
    if not all(tone == "中" or tone in dict(read(character)) for character, tone in places):
        return False
    for letter in set(variant["rhymes"]) - {None}:
        rows = zip(lines, variant["lines"], variant["rhymes"])
        endings = [(line[-1], tones[-1]) for line, tones, own in rows if own == letter]
        by_tone = [[one for one in endings if one[1] == tone] for tone in "平仄"]
        if (all(by_tone) and not shared(endings, wider)) or not all(shared(own, read) for own in by_tone if own):
            return False
    return True


def is_regulated(lines: list[str], form: str, read) -> bool:
    other = {"平": "仄", "仄": "平"}
    if [len(line) for line in lines] != [5 if form[0] == "五" else 7] * (4 if "绝" in form else 8):
        return False
    second, rhymed = form[4], [at for at in range(len(lines)) if at % 2 or (at == 0 and "不" not in form)]
    for at, line in enumerate(lines):
        second = other[second] if at % 2 else second
        evens, last = (second + other[second] + second)[: len(line) // 2], "平" if at in rhymed else "仄"
        ways = ("".join(way) for way in product(*(dict(read(character)) for character in line)))
        if not any(
            way[1::2] == evens and way[-1] == last and way[-5:] != "仄平仄仄平" and way[-3:] != "平平平" for way in ways
        ):
            return False
    endings = [lines[at][-1] for at in rhymed]
    return len(set(endings)) == len(endings) and bool(shared([(one, "平") for one in endings], read))


def main(folder: Path, poems: Path) -> None:
    cilin = old_book(folder / "cilin.json", lambda name: name[:-2])
    books = {
        "xinyun": (modern, modern),
        "pingshui": (old_book(folder / "pingshui.json", str), cilin),
        "cilin": (cilin, cilin),
    }
    tunes = {
        one["name"]: one["variants"] for one in json.loads(gzip.decompress((folder / "tunes.json.gz").read_bytes()))
    }
    counts = Counter()
    for poem in map(json.loads, poems.read_bytes().splitlines()):
        read, wider = books[poem["rhyme_book"]]
        if "tune" in poem:
            passes = any(keeps_tune(poem["lines"], one, read, wider) for one in tunes[poem["name"]])
        else:
            passes = is_regulated(poem["lines"], poem["form"], read)
        counts[poem["rhyme_book"], "pass" if passes else "fail"] += 1
        if not passes:
            print(json.dumps(poem, ensure_ascii=False), file=sys.stderr)
    print(*(f"{book}: {counts[book, 'pass']} pass, {counts[book, 'fail']} fail" for book in books), sep="\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
