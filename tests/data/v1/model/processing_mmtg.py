"""`MMTGProcessor`: a topic, pictures and texts in, the model's tensors out, and written tokens back to lines."""

import inspect
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
import torch
from transformers import BatchFeature, PreTrainedConfig, ProcessorMixin

from .album import check_pick, keep_steps, name_of, sort_steps
from .encoders import CHINESE_CLIP, Encoder
from .experiences import Experiences, embedded_experiences, split_batch
from .layout import END_TOKEN, LINE_TOKEN, SPELLING, START_TOKEN, Example, Line, collate, count_couplets, spread_steps
from .prosody import Prosody
from .templates import Shape, TemplateLine, make_template
from .texts import converter, normalize_text, tidy_spaces

FORMAT_VERSION = 1
FEWEST_USUAL_LINES = 4
Stanzas = list[list[Line]]


class MMTGProcessor(ProcessorMixin):
    """
    Args:
        tokenizer: The decoder's tokenizer. The three tokens of the layout are added to it.
        encoder: The Hub id or folder of the CLIP model. A tower is loaded when it is first needed.
        encoder_revision: The encoder's commit on the Hub.
        max_steps: The most experiences in one input.
        max_lines: The most lines in one passage.
        max_line_length: The most tokens in one line.
        topic_prompt: What stands before the topic in the prompt. With `None` there is no prompt.
        max_prompt_length: The most tokens in the prompt.
        line_length: The length of a line that nothing else fixes. With 0 the model chooses.
        subwords: Whether a token is usually longer than a character. Such a model cannot keep a template.
        prosody: Rhyme classes, tones, forms and tunes, as `prosody.py` describes them.
    """

    def __init__(
        self,
        tokenizer: Any,
        encoder: str = CHINESE_CLIP,
        encoder_revision: str | None = None,
        max_steps: int = 5,
        max_lines: int = 26,
        max_line_length: int = 20,
        topic_prompt: str | None = "主题词：",
        max_prompt_length: int = 15,
        line_length: int = 0,
        subwords: bool = False,
        prosody: dict[str, Any] | None = None,
        format_version: int = FORMAT_VERSION,
    ) -> None:
        if format_version > FORMAT_VERSION:
            raise ValueError(
                f"The processor has format {format_version}, and this release reads up to {FORMAT_VERSION}. "
                "Upgrade mmtg."
            )
        super().__init__(tokenizer)
        tokenizer.add_tokens([START_TOKEN, LINE_TOKEN, END_TOKEN], special_tokens=True)
        tokenizer.eos_token = END_TOKEN  # `Trainer` copies it into the model's config
        self.encoder = encoder
        self.encoder_revision = encoder_revision
        self.max_steps = max_steps
        self.max_lines = max_lines
        self.max_line_length = max_line_length
        self.topic_prompt = topic_prompt
        self.max_prompt_length = max_prompt_length
        self.line_length = line_length
        self.subwords = subwords
        self.prosody = prosody
        self.format_version = format_version

    @classmethod
    def _load_tokenizer_from_pretrained(cls, *args: Any, **kwargs: Any) -> Any:
        """Without a config of its own, `AutoTokenizer` would ask to run the model's code, which it does not need."""
        return super()._load_tokenizer_from_pretrained(*args, **kwargs | {"config": PreTrainedConfig()})

    def __call__(
        self, topic: Any = None, images: Any = None, text: Any = None, return_tensors: str = "pt", **shape: Any
    ) -> BatchFeature:
        """Prepare one input, or a batch, for `MMTGModel.generate`.

        Args:
            topic: A string, or a list of them for a batch.
            images: Paths, folders or PIL images, with `None` for a step without one. A list of lists is a batch.
            text: Strings, one for each picture, with `None` or `""` for a step without one.
            shape: The fields of `Shape`: `lines`, `template`, `form`, `tune`, `acrostic`, `rhyme`, `poem`, `rewrite`.
        """
        batch = split_batch(topic, images, text)
        for experiences in batch:
            if len(experiences.images) > self.max_steps:
                raise ValueError(
                    f"There are {len(experiences.images)} experiences, and the model takes {self.max_steps}. "
                    "Give fewer, or use the pipeline, which writes stanzas."
                )
        planned = [(experiences, self.plan(experiences, **shape)) for experiences in batch]
        examples = [stanzas[0] for stanzas in self.embed(planned)]
        return BatchFeature(self.pad(examples), tensor_type=return_tensors)

    def pair(
        self, topic: Any = None, images: Any = None, texts: Any = None, order: str | None = None, embeds: Any = None
    ) -> Experiences:
        """Check one input, and pair its pictures and texts. `order` sorts them by `name` or `time`."""
        if embeds is not None:
            if images is not None or texts is not None:
                raise ValueError("There are embeddings as well as pictures or texts. Give one or the other.")
            return embedded_experiences(topic, embeds)
        batch = split_batch(topic, images, texts)
        if len(batch) > 1:
            raise ValueError(f"This is a batch of {len(batch)} inputs where one is expected. Give a list of dicts.")
        return sort_steps(batch[0], order)

    def pick(self, experiences: Experiences, count: int) -> Experiences:
        """The steps whose pictures fit the topic best, in their order."""
        check_pick(experiences, count)
        steps = [step for step, picture in enumerate(experiences.images) if picture is not None]
        pictures = self._embed([experiences.images], self.clip.embed_pictures)[0][steps]
        fit = pictures @ self.clip.embed_texts([experiences.topic])[0].numpy()
        return keep_steps(experiences, sorted(steps[index] for index in np.argsort(-fit, kind="stable")[:count]))

    def describe(self, experiences: Experiences) -> list[dict[str, str | None]]:
        """Each step's `image`, as a path, and its `text`."""
        pairs = zip(experiences.images, experiences.texts)
        return [{"image": name_of(picture), "text": text or None} for picture, text in pairs]

    def plan(self, experiences: Experiences, **shape: Any) -> Stanzas:
        """Each stanza's lines, with steps counted over the whole poem. Nothing is loaded, so a refusal is quick."""
        if unknown := shape.keys() - inspect.signature(Shape).parameters.keys():
            raise ValueError(f"There is no option {min(unknown)}. Check its spelling.")
        asked, given = Shape(**shape), len(experiences.images)
        if self.subwords and asked.template is not None:
            raise ValueError("A template counts characters, and this model writes words. Leave the template out.")
        template = make_template(asked, Prosody(self.prosody), max(2 * given, FEWEST_USUAL_LINES), self.line_length)
        num_steps = given or min(count_couplets(len(template)), self.max_steps)
        lines = [self._line(*pair) for pair in zip(spread_steps(num_steps, len(template)), template)]
        count = -(-num_steps // self.max_steps)
        stanzas = [list(part) for _, part in groupby(lines, lambda line: line.step * count // num_steps)]
        if max(map(len, stanzas)) > self.max_lines:
            raise ValueError(
                f"That is {max(map(len, stanzas))} lines at once, and the model writes {self.max_lines}. Ask for fewer."
            )
        if asked.tune or (asked.form and any(line.tones for line in lines)):
            return stanzas
        # Outside a fixed form, each stanza chooses its own rhyme.
        return [
            [line._replace(rhyme=line.rhyme - index * (line.rhyme < 0)) for line in stanza]
            for index, stanza in enumerate(stanzas)
        ]

    def embed(self, planned: Sequence[tuple[Experiences, Stanzas]], encoder: Any = None) -> list[list[Example]]:
        """Run the encoder over all inputs at once, and give each stanza of their plans its own experiences."""
        encoder, raw = encoder or self.clip, [pair for pair in planned if pair[0].embeds is None]
        missing = [[None] * (stanzas[-1][-1].step + 1) for _, stanzas in raw]  # a topic alone has empty steps
        pictures = [one.images or empty for (one, _), empty in zip(raw, missing)]
        texts = [[one.topic, *(one.texts or empty)] for (one, _), empty in zip(raw, missing)]
        embedded = zip(self._embed(pictures, encoder.embed_pictures), self._embed(texts, encoder.embed_texts))
        made = ((words[0], images, words[1:]) for images, words in embedded)
        return [self._examples(one.topic, stanzas, *one.embeds or next(made)) for one, stanzas in planned]

    def pad(self, examples: Sequence[Example]) -> dict[str, torch.Tensor]:
        """The batch, with `token_classes`: each token's rhyme class, its tone, and whether it is one letter."""
        prosody = Prosody(self.prosody)
        classes = [
            (prosody.rhymes.sure(text[-1:]), prosody.tones.sure(text), len(text) == 1 and text.isalpha())
            for text in self.token_texts()
        ]
        return collate(examples, self.token_ids["pad_token_id"]) | {"token_classes": torch.tensor(classes).T}

    def decode(self, token_ids: Any, skip_special_tokens: bool = True, traditional: bool = False, **kwargs: Any) -> str:
        """The lines, joined by newlines and without the prompt. With the special tokens, the sequence as it is."""
        ids, layout = torch.as_tensor(token_ids).tolist(), self.token_ids
        if not skip_special_tokens:
            return self._spell(ids, False, False)
        if layout["start_token_id"] in ids:
            ids = ids[ids.index(layout["start_token_id"]) + 1 :]
        runs = groupby(ids, lambda token: token == layout["line_token_id"])
        lines = [tidy_spaces(self._spell(list(run), True, traditional)) for is_break, run in runs if not is_break]
        return "\n".join(lines).rstrip("\n")

    def batch_decode(self, sequences: Any, skip_special_tokens: bool = True, **kwargs: Any) -> list[str]:
        return [self.decode(sequence, skip_special_tokens, **kwargs) for sequence in sequences]

    @property
    def clip(self) -> Encoder:
        return Encoder(self.encoder, self.encoder_revision)

    @property
    def token_ids(self) -> dict[str, int]:
        """The layout's tokens, under the names that `MMTGConfig` gives them."""
        start, line, end = self.tokenizer.convert_tokens_to_ids([START_TOKEN, LINE_TOKEN, END_TOKEN])
        pad = end if self.tokenizer.pad_token_id is None else self.tokenizer.pad_token_id
        return {"start_token_id": start, "line_token_id": line, "eos_token_id": end, "pad_token_id": pad}

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's tokens, in its plain spelling. Text that spells a special token stays text."""
        if not texts:
            return []
        plain = [normalize_text(text) for text in texts]
        return self.tokenizer(plain, add_special_tokens=False, split_special_tokens=True, verbose=False)["input_ids"]

    def token_texts(self) -> list[str]:
        """Each token's text without the spaces around it. A special token, and a part of a character, have none."""
        return _token_texts(self.tokenizer, len(self.tokenizer))

    def prompt_ids(self, topic_ids: Sequence[int]) -> list[int]:
        """The topic prompt of section 3.4, and START. What the vocabulary lacks acts through the topic's embedding."""
        ids = self.token_ids
        left_out = {*ids.values(), self.tokenizer.unk_token_id}
        known = [token for token in topic_ids if token not in left_out]
        if self.topic_prompt is None or not known:
            return [ids["start_token_id"]]
        prefix = self.tokenize([self.topic_prompt])[0] if self.topic_prompt else []
        return [*(prefix + known)[: self.max_prompt_length], ids["start_token_id"]]

    def _embed(self, rows: Sequence[Sequence[Any]], embed: Any) -> list[np.ndarray]:
        """Each row's embeddings, with zeros for an empty item."""
        if not rows:
            return []
        items = [item for row in rows for item in row]
        present = [index for index, item in enumerate(items) if item]
        embeddings = np.zeros((len(items), self.clip.embedding_size), np.float32)
        embeddings[present] = np.asarray(embed([items[index] for index in present]))
        return np.split(embeddings, np.cumsum([len(row) for row in rows[:-1]], dtype=int))

    def _examples(self, topic: str, stanzas: Stanzas, *embeds: np.ndarray) -> list[Example]:
        prompt, examples = self.prompt_ids(self.tokenize([topic])[0]), []
        for lines in stanzas:
            steps = slice(lines[0].step, lines[-1].step + 1)
            plan = [line._replace(step=line.step - steps.start) for line in lines]
            examples.append(Example(prompt, embeds[0], embeds[1][steps], embeds[2][steps], plan))
        return examples

    def _line(self, step: int, line: TemplateLine) -> Line:
        if self.subwords and len(line.pins) == line.length > 0:  # a line that a revision keeps
            text = "".join(character for _, character in sorted(line.pins.items()))
            tokens = self.tokenizer(text, add_special_tokens=False, split_special_tokens=True)["input_ids"]
            if len(tokens) > self.max_line_length:
                raise ValueError(
                    f"A line has {len(tokens)} tokens, and the model writes {self.max_line_length}. Shorten it."
                )
            return Line(step, len(tokens), pins=tokens)
        if self.subwords:
            line.length = 0
        if line.length > self.max_line_length:
            raise ValueError(
                f"A line has {line.length} characters, and the model writes {self.max_line_length}. Shorten it."
            )
        width = max(line.pins, default=-1) + 1
        pins = [self._pin(line.pins[place]) if place in line.pins else -1 for place in range(width)]
        return Line(step, line.length, line.rhyme, pins, line.tones if any(line.tones) else ())

    def _pin(self, character: str) -> int:
        """The character's token. It carries its spelling too, since the vocabulary may lack or simplify it."""
        tokens = self.tokenize([character])[0]
        stand_in = (
            self.token_ids["pad_token_id"] if self.tokenizer.unk_token_id is None else self.tokenizer.unk_token_id
        )
        if stand_in == self.token_ids["eos_token_id"]:
            stand_in = self.tokenize(["_"])[0][0]
        token = tokens[0] if len(tokens) == 1 else stand_in
        return token if self.tokenizer.decode([token]) == character else token + SPELLING * ord(character)

    def _spell(self, ids: list[int], skip_special_tokens: bool, traditional: bool) -> str:
        pieces: list[str] = []
        for spelled, run in groupby(ids, lambda token: token >= SPELLING):
            if spelled:
                pieces.extend(chr(token // SPELLING) for token in run)
            else:
                pieces.append(self.tokenizer.decode(list(run), skip_special_tokens=skip_special_tokens))
        text = "".join(pieces)
        return converter("s2t").convert(tidy_spaces(text)) if traditional else text


@lru_cache(maxsize=4)
def _token_texts(tokenizer: Any, size: int) -> list[str]:
    texts = tokenizer.batch_decode([[index] for index in range(size)], skip_special_tokens=True)
    return ["" if "\ufffd" in text else text.strip() for text in texts]


MMTGProcessor.register_for_auto_class("AutoProcessor")
