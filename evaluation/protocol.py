"""One model through the whole protocol. Every model gets the same inputs and seed, so results can be paired."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import torch

from mmtg.data.embedding_cache import CachedEncoder
from mmtg.data.folder import EPassages
from mmtg.data.passages import couplets
from mmtg.data.tables import Row
from mmtg.modeling import MMTGModel
from mmtg.processing.encoders import WENLAN
from mmtg.processing.plain import CLASSICAL

from .kinds import Kind, covered_kinds, draw_rows
from .ngram_metrics import LINE_SEPARATOR, ORDERS
from .perplexity import follows_experiences, has_perplexity, perplexities
from .poem_metrics import CorpusIndex, Lines, Share, grounding, naming, naming_among, repetition, variety
from .scoring import score_orders, score_samples
from .statistics import summarise

if TYPE_CHECKING:
    from mmtg.loading import LoadedPipeline

BATCH_SIZE = 128
GROUNDED_SAMPLES = 2
Shares = dict[str, list[Share]]


@dataclass
class Protocol:
    """
    Args:
        data: The dataset whose test split, at level 5, gives the paper's metrics and Grounding.
        kinds: Labelled photos, for Naming.
        corpus: For Fluency and Copying. These, Repetition and Variety use Naming's poems if there are any.
        shuffle_pictures: Write each poem from another input's experiences, and score it against its own: the control.
        reordered: The most inputs for NNR, which writes eleven passages for each.
    """

    data: EPassages | None = None
    kinds: list[Kind] = field(default_factory=list)
    corpus: CorpusIndex | None = None
    inputs: int = 50
    samples: int = 10
    naming_poems: int = 200
    with_bertscore: bool = True
    shuffle_pictures: bool = False
    seed: int = 0
    style: str | None = None
    with_grounding: bool = True
    reordered: int | None = None

    def run(self, pipe: "LoadedPipeline") -> Row:
        """`metrics` with their intervals and each input's value, the test split's `examples`, and `covered_kinds`."""
        shares: Shares = {}
        examples: list[Row] = []
        covered = covered_kinds(self.kinds, self._known_words(pipe))
        if self.data:
            self.data.require_encoder(pipe.processor.encoder)
            examples = self._on_test_split(pipe, self.data, shares)
        poems = self._on_kinds(pipe, covered, shares) if self.kinds else [one["samples"][0] for one in examples]
        if self.corpus:
            shares["fluency"] = [self.corpus.fluency(poem) for poem in poems]
            shares["copying"] = [self.corpus.copying(poem) for poem in poems]
        shares |= {"repetition": [repetition(poem) for poem in poems], "variety": variety(poems)}
        metrics = {
            name: summarise(values) | {"inputs": [hits / (chances or 1) for hits, chances in values]}
            for name, values in shares.items()
            if values
        }
        if self.data and has_perplexity(pipe):
            rows = self._test_rows(self.data)
            inputs = [one | {"style": self.style} for one in self._shuffled([*map(self.data.input_of, rows)])]
            metrics |= perplexities(pipe, inputs, [row["lines"] for row in rows])
        control = {"control": True} if self.shuffle_pictures else {}
        return {"metrics": metrics, "examples": examples, "covered_kinds": covered, **control}

    def _known_words(self, pipe: "LoadedPipeline") -> list[str]:
        """The words that were given English phrases, in the table through which this style reads a picture."""
        if not (tables := vars(pipe.processor).get("plain")) or self.style == CLASSICAL:
            return list(pipe.model.config.token_glosses or ())
        subjects = tables["subjects"]
        return [word for word, uses in zip(subjects["words"], subjects["uses"]) if uses >= tables["fewest_uses"]]

    def _test_rows(self, data: EPassages) -> list[Row]:
        return data.rows(5, "test").to_list()[: self.inputs]

    def fingerprint(self) -> str:
        """A name for these settings, under which results can be kept."""
        kinds = [(kind.words, [photo.name for photo in kind.photos]) for kind in self.kinds]
        contents = {"data": self.data and self.data.manifest, "corpus": self.corpus and len(self.corpus.lines)}
        return hashlib.sha256(repr(vars(self) | contents | {"kinds": kinds}).encode()).hexdigest()[:12]

    def _on_test_split(self, pipe: "LoadedPipeline", data: EPassages, shares: Shares) -> list[Row]:
        rows = self._test_rows(data)
        inputs = [data.input_of(row) for row in rows]
        samples = self._write(pipe, self._shuffled(inputs), samples=self.samples)
        references = [LINE_SEPARATOR.join(row["lines"]) for row in rows]
        scores = score_samples([_joined(group) for group in samples], references, self.with_bertscore)
        whole = [one for one in inputs if len(one["embeds"][1]) == len(ORDERS[0])]
        scores |= self._on_orders(pipe, whole[: self.reordered])
        shares |= {name: [Share(value) for value in values] for name, values in scores.items()}

        if self.with_grounding and data.encoder != WENLAN:
            texts = [text for group in samples for poem in group[:GROUNDED_SAMPLES] for text in couplets(poem)]
            embedded = iter(CachedEncoder(pipe.processor.clip).embed_texts(texts, "Embedding couplets"))
            shares["grounding"] = []
            for one, group in zip(inputs, samples):
                pictures = one["embeds"][1]
                own = [
                    grounding(np.stack([next(embedded) for _ in pictures]), pictures) for _ in group[:GROUNDED_SAMPLES]
                ]
                shares["grounding"].append(Share(*np.sum(own, 0)))

        pool = data.describe_pool()
        return [
            {
                "topic": row["topic"],
                "reference": row["lines"],
                "experiences": [pool[index] for index in row["experience_ids"]],
                "samples": group,
                **_weights(pipe.model, one["embeds"]),
            }
            for row, one, group in zip(rows, inputs, samples)
        ]

    def _on_orders(self, pipe: "LoadedPipeline", inputs: list[Row]) -> dict[str, list[float]]:
        """Greedy passages for each order of the experiences. Pictures and texts move together."""
        if not follows_experiences(pipe):  # every order would give the same passage
            return {"nnr1": [0.0] * len(inputs), "nnr2": [0.0] * len(inputs)}
        orders = [list(map(int, order)) for order in (sorted(ORDERS[0]), *ORDERS)]
        moved = [
            one | {"embeds": (one["embeds"][0], one["embeds"][1][order], one["embeds"][2][order])}
            for one in inputs
            for order in orders
        ]
        greedy = {"do_sample": False, "temperature": 1.0, "top_k": None, "top_p": None}
        passages = _joined([group[0] for group in self._write(pipe, moved, **greedy)])
        groups = [passages[start : start + len(orders)] for start in range(0, len(passages), len(orders))]
        return score_orders([group[0] for group in groups], [group[1:] for group in groups])

    def _on_kinds(self, pipe: "LoadedPipeline", covered: list[str], shares: Shares) -> list[Lines]:
        rows = draw_rows(self.kinds, self.naming_poems, pipe.model.config.max_steps, self.seed)
        paths = sorted({path for row in rows for _, path in row})
        embedded = dict(zip(paths, CachedEncoder(pipe.processor.clip).embed_pictures(paths, "Embedding photos")))
        pictures = [np.stack([embedded[path] for _, path in row]) for row in rows]
        inputs = [{"embeds": (0 * own[0], own, 0 * own)} for own in pictures]
        poems = [group[0] for group in self._write(pipe, self._shuffled(inputs))]
        named = [naming(poem, [kind.words for kind, _ in row]) for poem, row in zip(poems, rows)]
        shares["naming"], shares["naming_others"] = map(list, zip(*named))
        for name, is_covered in (("naming_covered", True), ("naming_uncovered", False)) if covered else ():
            own = (
                naming_among(poem, [kind.words for kind, _ in row], [(k.name in covered) == is_covered for k, _ in row])
                for poem, row in zip(poems, rows)
            )
            shares[name] = [share for share in own if share.chances]
        return poems

    def _shuffled(self, inputs: list[Row]) -> list[Row]:
        """Each input takes the experiences of the next one that has as many steps."""
        if not self.shuffle_pictures:
            return inputs
        shuffled = []
        for index, one in enumerate(inputs):
            others = (inputs[(index + step) % len(inputs)]["embeds"] for step in range(1, len(inputs) + 1))
            _, images, texts = next(other for other in others if len(other[1]) == len(one["embeds"][1]))
            shuffled.append(one | {"embeds": (one["embeds"][0], images, texts)})
        return shuffled

    def _write(self, pipe: "LoadedPipeline", inputs: list[Row], **options: object) -> list[list[Lines]]:
        written = pipe(
            [one | {"style": self.style} for one in inputs], seed=self.seed, batch_size=BATCH_SIZE, **options
        )
        return [[poem["lines"] for poem in group] for group in written]


def _joined(poems: Sequence[Lines]) -> list[str]:
    return [LINE_SEPARATOR.join(poem) for poem in poems]


@torch.no_grad()
def _weights(model: MMTGModel, embeds: Sequence[np.ndarray]) -> Row:
    """α as `(picture or text, j, k)`, the mean of the heads, and β as `(k, 3)`."""
    encoded = model.encode_experiences(*(torch.tensor(part, device=model.device)[None] for part in embeds))[0]
    weights = {"alpha": encoded.alpha[0].mean(1), "beta": encoded.beta[0]}
    return {name: values.cpu().double().round(decimals=3).tolist() for name, values in weights.items()}
