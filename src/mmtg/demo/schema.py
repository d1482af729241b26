"""What the page sends and gets. `page/state.js` has the same types."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

MOST_PHOTOS, LARGEST_ALBUM = 10, 200
LARGEST_UPLOAD = 30 * 2**20
LONGEST_TEXT = 600
MOST_LINES = 60
ALTERNATIVES = 3

Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Language = Literal["zh", "en"]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Options(Strict):
    """The pipeline's keywords. An empty one is not given."""

    topic: Text = ""
    style: Text = ""
    occasion: Text = ""
    include: Text = ""
    avoid: Text = ""
    form: Text = ""
    tune: Text = ""
    rhyme_book: Text = ""
    scheme: Text = ""
    rhyme: Text = ""
    acrostic: Text = ""
    template: Text = ""
    no_rhyme: bool = False  # as `rhyme=False`
    traditional: bool = False


class Step(Strict):
    jpeg: Base64Bytes
    note: Text = ""


class Order(Strict):
    """What a poem is written from."""

    language: Language
    options: Options = Options()
    steps: list[Step] = Field([], max_length=MOST_PHOTOS)


class Line(Strict):
    text: Text
    shown: Text  # with its punctuation
    step: int = Field(ge=0, lt=MOST_LINES)
    opens: bool  # a stanza


class Reason(Strict):
    """What a step read as, and the weights of its topic, picture and note."""

    step: int
    words: list[str]
    weights: dict[str, float]


class Verse(Strict):
    """A poem as the page holds it, and may have edited it."""

    title: Annotated[str, Field(max_length=2 * LONGEST_TEXT)]
    lines: list[Line] = Field(min_length=1, max_length=MOST_LINES)
    reasons: list[Reason]
    style: Text
    occasion: Text
    seed: int | None

    @property
    def texts(self) -> list[str]:
        """Without a mark that was typed at the end."""
        return [line.text.rstrip("，。！？；：、") or line.text for line in self.lines]


class Written(Strict):
    order: Order
    verse: Verse


class Revision(Written):
    line: int = Field(ge=0)


class CardOrder(Written):
    size: Literal["portrait", "square"]
    columns: bool
    pinyin: bool


class Album(Strict):
    language: Language
    topic: Text
    count: int = Field(ge=1, le=MOST_PHOTOS)
    jpegs: list[Base64Bytes] = Field(max_length=LARGEST_ALBUM)


class Photo(Strict):
    jpeg: str  # in base 64
    taken: float | None  # in seconds since 1970
    screenshot: bool


class Message(Strict):
    en: str
    zh: str


class Fault(Strict):
    line: int
    message: Message


class Reading(Strict):
    """For each line, each character's pinyin and tone, and its words' English."""

    pinyin: list[list[str]]
    gloss: list[list[dict[str, str]]]
    tones: list[list[str]]
    pattern: str  # the form or tune that it was held to, and the book
    faults: list[Fault]
