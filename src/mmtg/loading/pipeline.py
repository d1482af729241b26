"""The pipeline as this package loads it. It adds what needs the package's data, and so cannot travel with a model."""

from collections.abc import Iterable, Iterator

from mmtg.modeling.pipeline_mmtg import MMTGPipeline
from mmtg.modeling.poem import Poem
from mmtg.processing.english_forms import refuse_chinese
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.reading import annotate


class LoadedPipeline(MMTGPipeline):
    processor: MMTGProcessor

    def stream(
        self, inputs: Iterable[object], pinyin: object = False, gloss: object = False, **options: object
    ) -> Iterator[list[Poem]]:
        """`pinyin` and `gloss` add those fields to each poem."""
        if self.processor.english:
            refuse_chinese({"pinyin": pinyin, "gloss": gloss, "traditional": options.get("traditional")})
        for poems in super().stream(inputs, **options):
            yield [{**poem, **annotate(poem["lines"], bool(pinyin), bool(gloss))} for poem in poems]
