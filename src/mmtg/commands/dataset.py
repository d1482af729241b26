"""`mmtg dataset`: read a corpus, and build e-passages from it."""

import argparse
import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from . import options, ranker

if TYPE_CHECKING:
    from mmtg.data.passages import Passage

logger = logging.getLogger(__name__)

_CORPUS_HELP = "lyric files, tables, folders of either, or Hub dataset ids"


def add_to(commands: options.Commands) -> None:
    actions = commands.add_parser("dataset", help="read a corpus, or build a dataset").add_subparsers(
        required=True, metavar="ACTION"
    )
    passages = actions.add_parser("passages", help="print what a corpus reads as, in JSON Lines")
    passages.add_argument("corpus", nargs="+", metavar="PATH", help=_CORPUS_HELP)
    passages.set_defaults(run=print_passages)

    build = actions.add_parser("build", help="build the five levels from a corpus and a pool of pictures")
    build.add_argument("--corpus", nargs="+", action="extend", required=True, metavar="PATH", help=_CORPUS_HELP)
    build.add_argument("--pool", nargs="+", action="extend", required=True, type=Path, metavar="DIR", help="pictures")
    build.add_argument("--out", required=True, type=Path, metavar="DIR", help="the dataset folder to write")
    build.add_argument("--limit", type=options.positive, metavar="PASSAGES", help="keep a sample of this many")
    build.add_argument("--encoder", metavar="ID", help="the CLIP model (default: the starter's)")
    build.add_argument("--caption-column", metavar="NAME", help="the column of the pool's metadata with the captions")
    build.add_argument("--description", default="", metavar="TEXT", help="for the card: sources and licences")
    build.add_argument("--seed", type=options.seed, default=0, help="for the sample and the random experiences")
    build.add_argument("--ranker", type=Path, metavar="FILE", help="from train-ranker (default: the encoder ranks)")
    options.add_push(build)
    options.add_overwrite(build)
    build.set_defaults(run=build_folder)
    ranker.add_to(actions)

    for parser in (passages, build):
        options.add_encoding(parser)
        parser.add_argument("--topic-column", metavar="NAME", help="a table's column of topics, or '' for none")
        parser.add_argument("--lines-column", metavar="NAME", help="a table's column of lines")
        parser.add_argument("--split-lines", action="store_true", help="end a line at each of ，。！？；")


def print_passages(args: argparse.Namespace) -> None:
    counts: Counter[str] = Counter()
    for passage in _passages(args, counts):
        options.print_json({"topic": passage.topic, "lines": passage.lines})
    _report(counts)


def build_folder(args: argparse.Namespace) -> None:
    from mmtg.output import Output

    output = Output(args.out, "dataset", args.overwrite, [*args.corpus, args.ranker, args.encoder])
    with output.writing() as folder:
        _build(folder, args)
    options.finish(output, args)


def _build(folder: Path, args: argparse.Namespace) -> None:
    from mmtg.data.passages import sample_passages
    from mmtg.data.pool import read_pool

    counts: Counter[str] = Counter()
    passages = _passages(args, counts)
    chosen = sample_passages(passages, args.limit, args.seed) if args.limit else passages

    from mmtg.data.build import build_dataset
    from mmtg.data.embedding_cache import CachedEncoder
    from mmtg.data.ranker import Ranker
    from mmtg.loading import STARTER, encoder_of
    from mmtg.processing.encoders import Encoder

    options.hide_loading_bars()
    encoder = CachedEncoder(Encoder(args.encoder or encoder_of(STARTER)))
    trained = Ranker.load(args.ranker, encoder.encoder.name) if args.ranker else None
    pool = read_pool(args.pool, counts, args.caption_column)
    build_dataset(chosen, pool, encoder, folder, counts, trained, args.seed, args.description)
    _report(counts)


def _passages(args: argparse.Namespace, counts: Counter[str]) -> "Iterator[Passage]":
    from mmtg.data.corpus import Corpus
    from mmtg.data.passages import cut_passages

    return cut_passages(
        Corpus(args.corpus, args.encoding, args.topic_column, args.lines_column, args.split_lines).read(counts), counts
    )


def _report(counts: Counter[str]) -> None:
    logger.info(", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items() if count))
    if not counts["passages"]:
        raise ValueError("The corpus holds no passage: no work of two lines or more could be read. Check the files.")
