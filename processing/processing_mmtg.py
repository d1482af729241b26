"""`MMTGProcessor`: a topic, pictures and texts in, the model's tensors out, and written tokens back to lines."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self, cast
from weakref import WeakKeyDictionary

import torch
from transformers import BatchFeature, PreTrainedConfig, PreTrainedTokenizerBase, ProcessorMixin

from .embedding import PlainExamples, embed_experiences, from_embeddings
from .encoders import CHINESE_CLIP, Embedder, Encoder
from .english import English, EnglishTables
from .english_examples import english_examples, with_english_target
from .english_lexicon import Lexicographer
from .english_planning import EnglishPlan, EnglishPlanner
from .experiences import split_batch
from .layout import END_TOKEN, LINE_TOKEN, START_TOKEN, Example, collate
from .picking import pick_steps
from .plain import PlainStyle, PlainTables
from .planning import Plan, Planner
from .prosody import Book, Prosody, ProsodyTables
from .refusals import refusal, refusing
from .request import as_request
from .spelling import Speller
from .targets import asked_for, target_lines, with_target
from .texts import normalize_text

FORMAT_VERSION = 2
# What is worked out from a processor's tables is kept here, since saving a processor copies its attributes.
_SPELLERS: WeakKeyDictionary[object, Speller] = WeakKeyDictionary()
_DEVICES: WeakKeyDictionary[object, str] = WeakKeyDictionary()
_STYLES: WeakKeyDictionary[object, PlainStyle] = WeakKeyDictionary()
_LEXICOGRAPHERS: WeakKeyDictionary[object, Lexicographer] = WeakKeyDictionary()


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
        prosody: Rhyme books, forms and tunes, as `prosody.py` describes them.
        plain: The subjects, occasions and keywords of the plain style, if the model has it.
        english: The dictionary, words, subjects and occasions of an English poet that rhymes, if the model is one.
        usually_rhymes: Whether a poem rhymes when neither a form nor `rhyme` asks for it.
    """

    def __init__(
        self,
        tokenizer: PreTrainedTokenizerBase,
        encoder: str = CHINESE_CLIP,
        encoder_revision: str | None = None,
        max_steps: int = 5,
        max_lines: int = 26,
        max_line_length: int = 20,
        topic_prompt: str | None = "主题词：",
        max_prompt_length: int = 15,
        line_length: int = 0,
        subwords: bool = False,
        prosody: ProsodyTables | None = None,
        plain: PlainTables | None = None,
        english: EnglishTables | None = None,
        usually_rhymes: bool = True,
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
        self.plain = plain
        self.english = english
        self.usually_rhymes = usually_rhymes
        self.format_version = format_version

    @classmethod
    def _load_tokenizer_from_pretrained(cls, *args: object, **kwargs: object) -> PreTrainedTokenizerBase:
        """Without a config of its own, `AutoTokenizer` would ask to run the model's code, which it does not need."""
        return super()._load_tokenizer_from_pretrained(*args, **kwargs | {"config": PreTrainedConfig()})

    @refusing("bad_request")
    def __call__(
        self,
        topic: object = None,
        images: object = None,
        text: object = None,
        return_tensors: str = "pt",
        text_target: object = None,
        padding: bool | str = True,
        **shape: object,
    ) -> BatchFeature:
        """Prepare one input, or a batch, for `MMTGModel` and its `generate`. The keywords are those of `make_request`.

        A list of topics, forms, `lines` or targets, or a list of lists of pictures or texts, is a batch. It is always
        padded to its longest row. `text_target` is the poem to be learnt or scored, and adds `labels`.
        """
        if padding not in (True, False, "longest", "do_not_pad"):
            raise ValueError(f"padding is {padding}, and a batch is padded to its longest row. Give True.")
        varied = {name: shape.pop(name, None) for name in ("form", "lines")} | {"text_target": text_target}
        plans, targets = list[Plan](), list[list[str]]()
        for row in split_batch(topic, images, text, **varied):
            target, row = row.pop("text_target"), {**row, **shape}
            lines = [] if text_target is None else target_lines(target)
            chosen = self.choose(self.plan(asked_for(lines, row) if lines else row))
            plans, targets = plans + chosen, targets + [lines] * len(chosen)
        if len({plan.book for plan in plans}) > 1:
            raise ValueError("These forms class their rhymes differently. Give each its own batch.")
        if (most := max(len(plan.steps) for plan in plans)) > self.max_steps:
            raise ValueError(
                f"There are {most} experiences, and the model takes {self.max_steps}. "
                "Give fewer, pick= to keep the best, or use the pipeline, which writes stanzas."
            )
        plans = self.embed(plans)
        if text_target is None:
            return BatchFeature(self.tensors(plans), tensor_type=return_tensors)
        examples = [example for plan, lines in zip(plans, targets) for example in self.with_target(plan, lines)]
        return BatchFeature(self.pad(examples, plans[0].book), tensor_type=return_tensors)

    def with_target(self, plan: Plan, lines: Sequence[str]) -> list[Example]:
        if isinstance(plan, EnglishPlan):
            return with_english_target(plan, lines, self.lexicographer)
        return with_target(plan, lines, self.tokenize, self.speller.line_break)

    def to(self, device: str | torch.device) -> Self:
        """Run the encoder there. The tensors that are returned stay on the CPU, and the choice is not saved."""
        _DEVICES[self] = str(device)
        return self

    def plan(self, given: object, shared: Mapping[str, object] | None = None) -> Plan:
        if self.english:
            english = EnglishPlanner(self.lexicographer, self.max_steps, self.max_lines, self.max_line_length)
            return english(as_request(given, shared or {}, True))
        limits = self.max_steps, self.max_lines, self.max_line_length, self.line_length
        planner = Planner(self.speller, *limits, self.subwords, self.plain_style, self.usually_rhymes)
        return planner(as_request(given, shared or {}, True))

    def choose(self, plan: Plan, encoder: Embedder | None = None) -> list[Plan]:
        """A plan for each poem of the input, with the photos that it picks. A day that has none has no poem."""
        if not plan.request.pick:
            return list(plan.days or [plan])
        chosen = []
        for day in plan.days or [plan]:
            wanted = day.request.pick or 0
            if steps := pick_steps(day.request.experiences.images, day.title, wanted, encoder or self.clip):
                chosen.append(self.plan(replace(day.request.of_steps(steps), pick=None)))
        if not chosen:
            message = "Every picture is a screenshot, a document or unreadable. To use them, leave out --pick."
            raise refusal("no_photos", ValueError(": ".join(filter(None, (plan.request.source, message)))))
        return chosen

    def embed(self, plans: Sequence[Plan], encoder: Embedder | None = None) -> list[Plan]:
        embedded = embed_experiences(plans, encoder or self.clip, lambda: self.clip.embedding_size)
        if self.english:
            return [
                english_examples(cast("EnglishPlan", plan), embeds, self.lexicographer) for plan, embeds in embedded
            ]
        style = self.plain_style
        return [
            PlainExamples(style, self.speller)(plan, embeds)
            if style and plan.is_told_in_words
            else from_embeddings(plan, embeds, self.prompt_ids(self.tokenize([plan.title])[0]), self.speller)
            for plan, embeds in embedded
        ]

    def tensors(self, plans: Sequence[Plan], stanza: int = 0) -> dict[str, torch.Tensor]:
        """The plans must have one `book`."""
        return self.pad([plan.examples[stanza] for plan in plans], plans[0].book)

    def pad(self, examples: Sequence[Example], book: Book | None = None) -> dict[str, torch.Tensor]:
        """The batch, with `token_classes`: what `Speller.classes` knows of each token by the book."""
        classes = self.speller.classes(book or self.speller.prosody.book())
        return collate(examples, self.speller.pad) | {"token_classes": classes.clone()}

    def decode(
        self, token_ids: Sequence[int], skip_special_tokens: bool = True, traditional: bool = False, **kwargs: object
    ) -> str:
        """The lines, joined by newlines and without the prompt. With the special tokens, the sequence as it is."""
        return self.speller.decode(torch.as_tensor(token_ids).tolist(), skip_special_tokens, traditional)

    def batch_decode(
        self, sequences: Sequence[Sequence[int]], skip_special_tokens: bool = True, **kwargs: bool
    ) -> list[str]:
        return [self.decode(sequence, skip_special_tokens, **kwargs) for sequence in sequences]

    refusing = staticmethod(refusing)  # for the pipeline, which imports nothing from here

    @property
    def clip(self) -> Encoder:
        return Encoder(self.encoder, self.encoder_revision, _DEVICES.get(self))

    @property
    def speller(self) -> Speller:
        """It is made again only when training replaces the tokenizer or the prosody."""
        made = _SPELLERS.get(self)
        if made is None or made.tokenizer is not self.tokenizer or made.prosody.tables is not self.prosody:
            made = _SPELLERS[self] = Speller(self.tokenizer, Prosody(self.prosody))
        return made

    @property
    def plain_style(self) -> PlainStyle | None:
        if self.plain and (self not in _STYLES or _STYLES[self].tables is not self.plain):
            _STYLES[self] = PlainStyle(self.plain)
        return _STYLES[self] if self.plain else None

    @property
    def lexicographer(self) -> Lexicographer:
        assert self.english
        if self not in _LEXICOGRAPHERS or _LEXICOGRAPHERS[self].english.tables is not self.english:
            _LEXICOGRAPHERS[self] = Lexicographer(English(self.english), self.speller)
        return _LEXICOGRAPHERS[self]

    @property
    def token_ids(self) -> dict[str, int]:
        """The layout's tokens, under the names that `MMTGConfig` gives them."""
        ids = self.speller
        return {
            "start_token_id": ids.start,
            "line_token_id": ids.line_break,
            "eos_token_id": ids.end,
            "pad_token_id": ids.pad,
        }

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's tokens, in its plain spelling."""
        return self.speller.as_typed([normalize_text(text) for text in texts])

    def token_texts(self) -> list[str]:
        return self.speller.texts

    def prompt_ids(self, topic_ids: Sequence[int]) -> list[int]:
        """The topic prompt of section 3.4, and START. What the vocabulary lacks acts through the topic's embedding."""
        known = self.speller.known(topic_ids)
        if self.topic_prompt is None or not known:
            return [self.speller.start]
        prefix = self.tokenize([self.topic_prompt])[0] if self.topic_prompt else []
        return [*(prefix + known)[: self.max_prompt_length], self.speller.start]


MMTGProcessor.register_for_auto_class("AutoProcessor")
