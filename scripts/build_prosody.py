"""Make the tables of the old books and the tunes: `python scripts/build_prosody.py PROSODY SHI.jsonl.gz CI.jsonl.gz`.

PROSODY holds `pingshui.json`, `cilin.json` and `tunes.json.gz`, from hulbji/couyun. A book lists every reading that a
character has ever had. The poems tell which of them are in use, and which variant of a tune is the commonest.
"""

import gzip
import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

import yaml

from mmtg.processing.checking import Comparison, Verse
from mmtg.processing.patterns import TONE_NAMES, PatternLine, read_pattern, size, write_pattern
from mmtg.processing.prosody import LEVEL, OBLIQUE, BookTables, Prosody, ProsodyTables
from mmtg.processing.texts import normalize_text
from mmtg.training.assembling.mandarin import OLD_TABLES, common_characters
from mmtg.training.assembling.pinyin import modern_book

# The groups of 平水韵 that differ only in tone. Each group of 入声 stands alone.
FAMILIES = """东董送 冬肿宋 江讲绛 支纸寘 微尾未 鱼语御 虞麌遇 齐荠霁 佳蟹卦 灰贿队 真轸震 文吻问 元阮愿
寒旱翰 删潸谏 先铣霰 萧筱啸 肴巧效 豪皓号 歌哿个 麻马祃 阳养漾 庚梗敬 青迥径 尤有宥 侵寝沁
覃感勘 盐俭艳 咸豏陷"""
FEWEST_USES = 3  # of a character outside GB 2312, for it to be listed
FEWEST_VOTES = 5
SURE_RHYME, SURE_TONE = 0.7, 0.85

Group = tuple[str, int, str, str]  # name, tone, family and characters


def read_groups(folder: Path, listed: set[str]) -> dict[str, list[Group]]:
    """词林正韵 lets the rising and the departing tone rhyme."""
    families = {name: family for family in FAMILIES.split() for name in family}
    books: dict[str, dict[tuple[str, int, str], str]] = {"pingshui": defaultdict(str), "cilin": defaultdict(str)}
    for book, groups in books.items():
        for group in json.loads((folder / f"{book}.json").read_bytes()):
            name, tone = group["name"], LEVEL if group["tone"] == "平" else OBLIQUE
            family = families.get(name[-1], name) if book == "pingshui" else name[:-2]
            name = family + "仄声" if book == "cilin" and group["tone"] in "上去" else name
            groups[name, tone, family] += "".join(one for one in group["characters"] if one in listed)
    return {
        book: [(*key, "".join(dict.fromkeys(members))) for key, members in groups.items()]
        for book, groups in books.items()
    }


def count_rhymes(poems: list[list[str]], readings: dict[str, list[int]]) -> dict[str, Counter[int]]:
    """How often each character rhymes in each class, where two more of the poem's even lines show which that is."""
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for lines in poems:
        endings = [line[-1] for line in lines[1::2] if line[-1] in readings]
        for number, votes in Counter(number for one in endings for number in readings[one]).most_common(1):
            for ending in endings if votes > 2 else ():
                counts[ending][number] += number in readings[ending]
    return counts


def sort_by_tone(poems: list[list[str]], tones: dict[str, set[int]]) -> list[str]:
    """The characters of two tones that are mostly level, mostly oblique, and neither.

    In a regulated poem's rhyming lines, the second and the fourth character have opposite tones.
    """
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for line in (line for lines in poems for line in lines[1::2]):
        for character, other in ((line[1], line[3]), (line[3], line[1])):
            if len(known := tones.get(other, ())) == 1:
                counts[character][LEVEL + OBLIQUE - sum(known)] += 1
    sorted_out = ["", "", ""]
    for character in (one for one, own in tones.items() if len(own) == 2):
        sorted_out[(_sure(counts[character], SURE_TONE) or 3) - 1] += character
    return sorted_out


def _sure(counts: Counter[int], share: float) -> int:
    return next((one for one, count in counts.items() if count >= max(share * counts.total(), FEWEST_VOTES)), 0)


def make_book(title: str, groups: list[Group], shi: list[dict], modern: Prosody) -> BookTables:
    names, class_tones, families, members = map(list, zip(*groups))
    readings = defaultdict(list)
    for number, characters in enumerate(members, 1):
        for character in characters:
            readings[character].append(number)
    rhymed = count_rhymes([poem["lines"] for poem in shi], readings)
    usual, others, unsure = [""] * len(groups), [""] * len(groups), ""
    heard = [Counter[int]() for _ in groups]
    for character, numbers in sorted(readings.items(), key=lambda pair: -rhymed[pair[0]].total()):
        first = max(numbers, key=rhymed[character].__getitem__)
        heard[first - 1][modern.rhymes.usual(character)] += rhymed[character][first] + 1
        for number in numbers:
            (usual if number == first else others)[number - 1] += character
        unsure += character * (len(numbers) > 1 and not _sure(rhymed[character], SURE_RHYME))
    tones = {character: {class_tones[number - 1] for number in numbers} for character, numbers in readings.items()}
    return BookTables(
        title=title,
        names=names,
        class_tones=class_tones,
        families=[families.index(family) + 1 for family in families],
        nearest=[counts.most_common(1)[0][0] for counts in heard],
        rhymes=usual,
        other_rhymes=others,
        unsure=unsure,
        two_tones=sort_by_tone([poem["lines"] for poem in shi if poem["form"][-2:] in ("绝句", "律诗")], tones),
        neighbours="cilin",
    )


def to_pattern(variant: dict) -> str:
    """A rhyme has a tone, so one that the source leaves free takes that of the rhyme before it."""
    lines, letters = [], list(dict.fromkeys(filter(None, variant["rhymes"])))
    for index, (row, letter, pauses) in enumerate(zip(variant["lines"], variant["rhymes"], variant["pauses"])):
        tones, group = [*map(TONE_NAMES.index, row)], letters.index(letter) + 1 if letter else 0
        if group and not tones[-1]:
            tones[-1] = next((line.tones[-1] for line in reversed(lines) if line.group == group), OBLIQUE)
        lines.append(PatternLine(tuple(tones), group, tuple(pauses), index in variant["stanza_breaks"]))
    return write_pattern(lines)


def make_tunes(source: list[dict], ci: list[dict], prosody: Prosody) -> ProsodyTables:
    """Each lyric counts for the variant that it fits best, of those that its title names and that have its size."""
    tunes = {tune["name"]: list(dict.fromkeys(map(to_pattern, tune["variants"]))) for tune in source}
    written = yaml.safe_load(Path(__file__).with_name("tune_names.yaml").read_bytes())
    names = defaultdict(list, {normalize_text(name): [name] for name in tunes})
    for tune in source:
        for other in map(normalize_text, [*tune["aliases"], *written.pop(tune["name"], "").split()]):
            names[other] = list(dict.fromkeys([*names[other], tune["name"]]))
    if written:
        raise ValueError(f"tune_names.yaml names tunes that there are not: {', '.join(written)}.")
    by_variant, by_name, uses = Counter[tuple[str, str]](), Counter[tuple[str, str]](), Counter[str]()
    for poem in ci:
        verse, title = Verse(poem["lines"], prosody.book("cilin")), normalize_text(poem["title"])
        fits = {
            (tune, pattern): (-len(found.faults), found.evidence)
            for tune in names.get(title, ())
            for pattern in tunes[tune]
            if size(read_pattern(pattern)) == len(verse.text)
            and (found := Comparison(verse, read_pattern(pattern), True, prosody))
        }
        if fits:
            tune, _ = best = max(fits, key=fits.__getitem__)
            by_variant[best] += 1
            by_name[title, tune] += 1
            uses[tune] += 1
    return ProsodyTables(
        tunes={tune: sorted(own, key=lambda one: -by_variant[tune, one]) for tune, own in tunes.items()},
        tune_names={
            name: sorted(own, key=lambda tune: -by_name[name, tune]) for name, own in names.items() if own != [name]
        },
        tune_uses=dict(uses.most_common()),
    )


def main(folder: Path, *corpora: Path) -> None:
    shi, ci = ([json.loads(row) for row in gzip.decompress(path.read_bytes()).splitlines()] for path in corpora)
    uses = Counter("".join(line for poem in shi + ci for line in poem["lines"]))
    listed = {*common_characters(), *(one for one, count in uses.items() if count >= FEWEST_USES)}
    groups, modern = read_groups(folder, listed), modern_book(listed)
    titles = {"pingshui": "平水韵", "cilin": "词林正韵"}
    tables = ProsodyTables(books={name: make_book(titles[name], groups[name], shi, Prosody(modern)) for name in titles})
    tables |= make_tunes(
        json.loads(gzip.decompress((folder / "tunes.json.gz").read_bytes())), ci, Prosody(modern | tables)
    )
    OLD_TABLES.write_bytes(gzip.compress(json.dumps(tables, ensure_ascii=False).encode(), mtime=0))
    print(f"{OLD_TABLES}: {OLD_TABLES.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
