"""`MMTGProcessor`: a topic, pictures and texts in, the model's tensors out, and written tokens back to lines."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import torch
from numpy.typing import ArrayLike
from transformers import BatchFeature, PreTrainedConfig, PreTrainedTokenizerBase, ProcessorMixin

from .album import keep_steps
from .encoders import CHINESE_CLIP, Embedder, Encoder, Item
from .experiences import split_batch
from .layout import END_TOKEN, LINE_TOKEN, START_TOKEN, Example, collate
from .planning import Plan, Planner
from .prosody import Prosody, ProsodyTables
from .request import as_request
from .spelling import Speller
from .texts import normalize_text

FORMAT_VERSION = 1
_SPELLERS: WeakKeyDictionary[object, Speller] = WeakKeyDictionary()  # saving a processor copies its attributes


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
    def _load_tokenizer_from_pretrained(cls, *args: object, **kwargs: object) -> PreTrainedTokenizerBase:
        """Without a config of its own, `AutoTokenizer` would ask to run the model's code, which it does not need."""
        return super()._load_tokenizer_from_pretrained(*args, **kwargs | {"config": PreTrainedConfig()})

    def __call__(
        self,
        topic: object = None,
        images: object = None,
        text: object = None,
        return_tensors: str = "pt",
        **shape: object,
    ) -> BatchFeature:
        """Prepare one input, or a batch, for `MMTGModel.generate`. The keywords are those of `make_request`.

        A list of topics, or a list of lists of pictures or texts, is a batch.
        """
        rows = split_batch(topic, images, text)
        plans = [self.plan(dict(zip(("topic", "images", "text"), row)), shape) for row in rows]
        if (most := max(len(plan.steps) for plan in plans)) > self.max_steps:
            raise ValueError(
                f"There are {most} experiences, and the model takes {self.max_steps}. "
                "Give fewer, or use the pipeline, which writes stanzas."
            )
        return BatchFeature(self.tensors(self.embed(plans)), tensor_type=return_tensors)

    def plan(self, given: object, shared: Mapping[str, object] | None = None) -> Plan:
        limits = self.max_steps, self.max_lines, self.max_line_length, self.line_length
        return Planner(self.speller, *limits, self.subwords)(as_request(given, shared or {}))

    def embed(self, plans: Sequence[Plan], encoder: Embedder | None = None) -> list[Plan]:
        """Run the encoder over all inputs at once, and give each stanza of their plans its own experiences."""
        encoder = encoder or self.clip
        raw = [plan.request.experiences for plan in plans if plan.request.experiences.embeds is None]
        pictures = self._embed([one.images for one in raw], encoder.embed_pictures)
        texts = self._embed([[*map(normalize_text, (one.topic, *one.texts))] for one in raw], encoder.embed_texts)
        made = ((words[0], images, words[1:]) for images, words in zip(pictures, texts))
        return [self._with_examples(plan, *plan.request.experiences.embeds or next(made)) for plan in plans]

    def tensors(self, plans: Sequence[Plan], stanza: int = 0) -> dict[str, torch.Tensor]:
        return self.pad([plan.examples[stanza] for plan in plans])

    def pad(self, examples: Sequence[Example]) -> dict[str, torch.Tensor]:
        """The batch, with `token_classes`: each token's rhyme class, its tone, and whether it is one letter."""
        return collate(examples, self.speller.pad) | {"token_classes": self.speller.classes.clone()}

    def decode(
        self, token_ids: Sequence[int], skip_special_tokens: bool = True, traditional: bool = False, **kwargs: object
    ) -> str:
        """The lines, joined by newlines and without the prompt. With the special tokens, the sequence as it is."""
        return self.speller.decode(torch.as_tensor(token_ids).tolist(), skip_special_tokens, traditional)

    def batch_decode(
        self, sequences: Sequence[Sequence[int]], skip_special_tokens: bool = True, **kwargs: bool
    ) -> list[str]:
        return [self.decode(sequence, skip_special_tokens, **kwargs) for sequence in sequences]

    @property
    def clip(self) -> Encoder:
        return Encoder(self.encoder, self.encoder_revision)

    @property
    def speller(self) -> Speller:
        """It is made again only when training replaces the tokenizer or the prosody."""
        made = _SPELLERS.get(self)
        if made is None or made.tokenizer is not self.tokenizer or made.prosody.tables is not self.prosody:
            made = _SPELLERS[self] = Speller(self.tokenizer, Prosody(self.prosody))
        return made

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

    def _embed(
        self, rows: Sequence[Sequence[Item | None]], embed: Callable[[Sequence[Item]], ArrayLike]
    ) -> list[np.ndarray]:
        """Each row's embeddings, with zeros for an empty item."""
        if not rows:
            return []
        items = [item for row in rows for item in row]
        embeddings = np.zeros((len(items), self.clip.embedding_size), np.float32)
        embeddings[np.flatnonzero([bool(item) for item in items])] = np.asarray(embed([item for item in items if item]))
        return np.split(embeddings, np.cumsum([len(row) for row in rows[:-1]], dtype=int))

    def _with_examples(self, plan: Plan, topic: np.ndarray, images: np.ndarray, texts: np.ndarray) -> Plan:
        request = plan.request
        if request.pick:
            fit = np.where(images.any(-1), images @ topic, -np.inf)
            kept = sorted(np.argsort(-fit, kind="stable")[: request.pick])
            request = replace(request, experiences=keep_steps(request.experiences, kept))
            images, texts = images[kept], texts[kept]
        if not len(images):  # a topic alone has empty steps
            images = texts = np.zeros((plan.stanzas[-1][-1].step + 1, len(topic)), np.float32)
        prompt, examples = self.prompt_ids(self.tokenize([plan.title])[0]), []
        for lines in plan.stanzas:
            steps = slice(lines[0].step, lines[-1].step + 1)
            own = [line._replace(step=line.step - steps.start) for line in lines]
            examples.append(Example(prompt, topic, images[steps], texts[steps], own))
        return replace(plan, request=request, examples=examples)


MMTGProcessor.register_for_auto_class("AutoProcessor")
