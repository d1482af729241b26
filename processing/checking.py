"""A poem against one pattern, by one book: each fault, and how strongly the poem speaks for that pattern."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from .alignment import Block, align
from .metre import LONE_LEVEL, THREE_LEVEL, WRONG_TONE, regulated_faults, tune_faults
from .patterns import Pattern
from .prosody import LEVEL, Book, Prosody
from .texts import converter

WRONG_RHYME, REPEATED_RHYME, WRONG_LENGTH, WRONG_BREAK = "rhyme", "repeat", "length", "break"
# Roughly the log of how much likelier a poem of the pattern is to keep, and to break, one rule than any other poem is.
_KEPT_TONE, _KEPT_RHYME, _KEPT_BREAK = 0.6, 1.5, 1.5
_COSTS = {WRONG_TONE: 2.6, WRONG_RHYME: 3.0, WRONG_BREAK: 2.0, WRONG_LENGTH: 5.0}


class Fault(NamedTuple):
    line: int  # counted from 1, as is the position
    position: int
    kind: str
    message: str


class Verse:
    """A poem's lines, as one book reads them. A character has its own readings and those of its simplified form."""

    def __init__(self, lines: Sequence[str], book: Book) -> None:
        self.lines, self.book, self.text = lines, book, "".join(lines)
        plain = converter("t2s").convert(self.text)
        self.spellings = [*zip(self.text, plain if len(plain) == len(self.text) else self.text)]
        self.tones = [{*book.tones.readings(one), *book.tones.readings(other)} for one, other in self.spellings]
        self.places = [(number, at) for number, line in enumerate(lines, 1) for at in range(1, len(line) + 1)]
        self.starts = [0, *accumulate(map(len, lines))]

    def rhymes(self, at: int, book: Book, tone: int = 0) -> list[int]:
        return list(dict.fromkeys(rhyme for one in self.spellings[at] for rhyme in book.rhymes(one, tone)))


class Comparison:
    """`wanted` holds each character's tone in the pattern, and `rhymes` the class of each that ends a rhyming line."""

    def __init__(self, verse: Verse, pattern: Pattern, is_tune: bool, prosody: Prosody) -> None:
        self.verse, self.pattern, self.is_tune, self.prosody = verse, pattern, is_tune, prosody
        self.faults: list[Fault] = []
        self.evidence = 0.0
        self.wanted, self.rhymes = [0] * len(verse.text), dict[int, str]()
        self._spans: dict[int, slice] = {}  # by the pattern's line, the characters that fill it
        self._endings: dict[int, int] = {}
        for block in align(tuple(map(len, verse.lines)), tuple(len(line.tones) for line in pattern)):
            self._place(block)
        self._check_tones()
        for group in sorted({line.group for line in pattern} - {0}):
            self._check_rhyme(group)
        self.faults.sort()

    def _fault(self, at: int, kind: str, message: str, weight: int = 1) -> None:
        self.faults.append(Fault(*self.verse.places[at], kind, message))
        self.evidence -= weight * _COSTS.get(kind, 0)

    def _place(self, block: Block) -> None:
        starts, wanted = self.verse.starts, [self.pattern[index] for index in block.wanted]
        start, end, needed = starts[block.own.start], starts[block.own.stop], sum(len(line.tones) for line in wanted)
        if end - start != needed:
            if not needed:
                self._fault(start, WRONG_LENGTH, f"The pattern has no room for {_lines(block.own)}.", len(block.own))
            elif end == start:
                message = f"The pattern has {_lines(block.wanted)} more here, with {needed} characters."
                self._fault(max(end - 1, 0), WRONG_LENGTH, message, len(wanted))
            else:
                self._fault(end - 1, WRONG_LENGTH, f"The line has {end - start} characters, and needs {needed}.")
                self._endings[block.wanted[-1]] = end - 1
            return
        ends, pauses = set[int](), set[int]()
        for index, line in zip(block.wanted, wanted):
            pauses.update(start + pause for pause in line.pauses)
            self._spans[index] = slice(start, start := start + len(line.tones))
            self._endings[index] = start - 1
            ends.add(start)
        own = {starts[index + 1] for index in block.own}
        self.evidence += _KEPT_BREAK * len(own & ends)
        if len(self.verse.lines) > 1:  # a poem may be pasted without any punctuation
            for at in ends - own:
                self._fault(at - 1, WRONG_BREAK, f"A line should end after {self.verse.text[at - 1]}.")
            for at in own - ends - pauses:
                self._fault(at - 1, WRONG_BREAK, f"The line should go on after {self.verse.text[at - 1]}.")

    def _check_tones(self) -> None:
        heard, text = self.verse.tones, self.verse.text
        for index, span in self._spans.items():
            tones = self.wanted[span] = self.pattern[index].tones
            self.evidence += _KEPT_TONE * (len(tones) - tones.count(0))
            if self.is_tune or not any(tones):
                faults = tune_faults(heard[span], tones)
            else:
                following = heard[self._spans[index + 1]] if index + 1 in self._spans else ()
                faults = regulated_faults(heard[span], tones, following)
            for place, kind in faults:
                found, needed = ("oblique", "level") if tones[place] == LEVEL else ("level", "oblique")
                messages = {
                    WRONG_TONE: f"is {found}, and the place needs {needed}.",
                    LONE_LEVEL: "is a lone level tone (孤平). Make one of its neighbours level.",
                    THREE_LEVEL: "begins three level tones that end the line (三平尾). Make it oblique.",
                }
                self._fault(span.start + place, kind, f"{text[span.start + place]} {messages[kind]}")

    def _check_rhyme(self, group: int) -> None:
        verse, lines = self.verse, {index: line for index, line in enumerate(self.pattern) if line.group == group}
        book = verse.book.for_scheme((group, line.tones[-1]) for line in lines.values())
        endings = {index: self._endings[index] for index in lines if index in self._endings}
        # A poem whose rhyme has the other tone has that fault already, and may rhyme well all the same.
        keeps_tones = not tune_faults(
            [verse.tones[at] for at in endings.values()], [lines[one].tones[-1] for one in endings]
        )
        readings = {
            index: verse.rhymes(at, book, lines[index].tones[-1] * keeps_tones) for index, at in endings.items()
        }
        may_borrow = not self.is_tune and len(lines) > 1
        voters = [own for index, own in readings.items() if index or not may_borrow]
        if not (votes := Counter(rhyme for own in voters for rhyme in own)):
            return
        rhyme = max(votes, key=lambda one: (votes[one], one in readings.get(0, ())))
        if may_borrow and 0 in endings and not book.has_tone(rhyme, lines[0].tones[-1]):
            del endings[0]  # so a level first line was not meant to rhyme
        keepers = [at for index, at in endings.items() if rhyme in readings[index]]
        self.evidence += _KEPT_RHYME * (len(endings) - 1)
        seen = set()
        for index, at in endings.items():
            character, own = verse.text[at], readings[index]
            if own:
                self.rhymes[at] = book.rhyme_name(rhyme if rhyme in own else own[0])
            if own and rhyme not in own and not (may_borrow and index == 0 and self._is_neighbour(at, keepers)):
                others = "".join(verse.text[one] for one in keepers)
                self._fault(at, WRONG_RHYME, f"{character} does not rhyme with {others}.")
            elif verse.spellings[at][1] in seen and not self.is_tune:  # many tunes repeat one on purpose
                self._fault(at, REPEATED_RHYME, f"{character} is a rhyme word already (重韵).")
            seen.add(verse.spellings[at][1])

    def _is_neighbour(self, at: int, others: Sequence[int]) -> bool:
        if self.verse.book.tables is None:
            return False
        wider = self.prosody.book(self.verse.book.tables["neighbours"])
        return any(set(self.verse.rhymes(at, wider)) & set(self.verse.rhymes(other, wider)) for other in others)


def _lines(lines: range) -> str:
    return f"{len(lines)} line{'s' * (len(lines) > 1)}"
