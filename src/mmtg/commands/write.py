"""`mmtg write`: print poems."""

import argparse
import logging
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from . import cards, options

if TYPE_CHECKING:
    from mmtg.modeling.poem import Poem
    from mmtg.processing.request import Request

logger = logging.getLogger(__name__)


def add_to(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("write", help="write a poem from a topic, pictures and texts")
    parser.set_defaults(run=run)

    given = parser.add_argument_group("what to write from")
    given.add_argument("--topic", metavar="TEXT")
    given.add_argument("--images", nargs="+", action="extend", metavar="FILE|DIR", help="in order; '' skips a step")
    given.add_argument(
        "--texts", nargs="+", action="extend", dest="text", metavar="TEXT", help="one a picture; '' skips a step"
    )
    given.add_argument("--input", type=Path, metavar="FILE", help="CSV, Excel or JSON Lines of topic, images and texts")
    options.add_encoding(given)
    given.add_argument("--dataset", metavar="DIR|ID", help="write from each row of this dataset's test split")
    given.add_argument("--order", choices=("name", "time"), help="sort the pictures by file name or EXIF time")
    given.add_argument("--pick", type=options.positive, metavar="N", help="keep the N best photos of an album")
    given.add_argument("--group", choices=("day",), help="write a poem for each day; --pick is then for each")

    content = parser.add_argument_group("what it says")
    content.add_argument("--style", help="plain (the default), classical, lyric or, in English, shakespeare")
    content.add_argument(
        "--occasion", metavar="NAME", help="such as birthday or 生日 (default: inferred from the topic)"
    )
    content.add_argument("--include", nargs="+", action="extend", metavar="WORD", help="words that must appear")
    content.add_argument("--avoid", nargs="+", action="extend", metavar="WORD", help="words that must not")

    form = parser.add_argument_group("form")
    form.add_argument(
        "--lines",
        type=_lines,
        metavar="N|3,3,7",
        help="how many (default: two a picture, at least four), or each one's length",
    )
    form.add_argument("--template", help="_ is free, / ends a line, and anything else is kept: 春____/_____")
    form.add_argument("--form", help="五言, 七言, 五言绝句, 七言绝句, 五言律诗 or 七言律诗; quatrain, sonnet or haiku")
    form.add_argument("--tune", help="a tune of Song lyrics, such as 浣溪沙; `mmtg tunes` lists them")
    options.add_rhyme_book(form)
    form.add_argument("--acrostic", metavar="TEXT", help="the characters that begin the lines")
    form.add_argument("--scheme", metavar="AABB|ABAB|ABCB", help="which lines of an English poem rhyme")
    rhyme = form.add_mutually_exclusive_group()
    rhyme.add_argument("--rhyme", metavar="WORD", help="the first rhyme (default: the model chooses)")
    rhyme.add_argument("--no-rhyme", dest="rhyme", action="store_false", default=None)
    form.add_argument(
        "--poem", metavar="TEXT", help="a poem to revise or go on with, with / or line breaks between its lines"
    )
    form.add_argument(
        "--rewrite", nargs="+", action="extend", type=options.positive, metavar="N", help="its lines to write again"
    )

    output = parser.add_argument_group("model and output")
    options.add_model(output)
    options.add_language(output)
    output.add_argument("--samples", type=options.positive, metavar="N", help="poems for each input (default: 1)")
    output.add_argument(
        "--candidates", type=options.positive, metavar="N", help="keep the best of N (default: the model's own number)"
    )
    output.add_argument("--search", metavar="stanza|line", help="what the candidates are (default: the model's own)")
    options.add_device(output)
    output.add_argument("--int8", action="store_true", help="round the weights, so that a large model writes faster")
    output.add_argument("--seed", type=options.seed, help="the same seed gives the same poem")
    output.add_argument("--traditional", action="store_true", help="write traditional characters")
    output.add_argument("--json", action="store_true", help="one object a line, with what each couplet came from")
    options.add_readings(output)
    cards.add_to(parser)


def _lines(text: str) -> int | str:
    return text if any(comma in text for comma in ",，、") else options.positive(text)


def run(args: argparse.Namespace) -> None:
    from mmtg.inputs import read_inputs
    from mmtg.loading import BUNDLED, encoder_of, find_model
    from mmtg.processing.english_forms import refuse_chinese
    from mmtg.processing.request import REQUEST_OPTIONS, as_request

    is_styled = args.style == "shakespeare"
    if is_styled and not args.model and args.language == "zh":
        raise ValueError("The style is for English poems. Give --language en.")
    folder_of_model = partial(find_model, args.model, args.language or ("en" if is_styled and not args.model else None))
    if sum(map(bool, (args.input, args.dataset, args.images or args.text))) > 1:
        raise ValueError("--input and --dataset hold their own pictures and texts. Give one source of them.")
    given = {name: value for name, value in vars(args).items() if value is not None}
    elsewhere = {"seed", "style"} if is_styled else {"seed"}  # the call's seed gives each row another
    shared = {name: given[name] for name in REQUEST_OPTIONS & given.keys() - elsewhere}
    if args.dataset:
        from mmtg.data.folder import EPassages

        data = EPassages(args.dataset)
        data.require_encoder(encoder_of(folder_of_model()))
        requests = [as_request(data.input_of(row), shared) for row in data.rows(5, "test")]
    elif args.input:
        requests = read_inputs(args.input, args.encoding, shared)
    else:
        requests = [as_request(None, shared)]
    folder = folder_of_model()
    if folder == BUNDLED["en"]:
        refuse_chinese(vars(args))
    with cards.drawing(args, requests) as drawn:
        for number, poem in enumerate(_write(args, folder, requests)):
            _print(poem, args.json, is_first=not number)
            drawn += [poem] * bool(args.card)


def _write(args: argparse.Namespace, folder: Path, requests: list["Request"]) -> Iterable["Poem"]:
    from tqdm.auto import tqdm

    from mmtg.loading import load_pipeline, load_styler
    from mmtg.modeling.options import CALL_OPTIONS, Call, Settings
    from mmtg.modeling.pipeline_mmtg import MMTGPipeline
    from mmtg.processing.english_forms import refuse_chinese
    from mmtg.reading import annotate

    chosen = {name: value for name, value in vars(args).items() if name in CALL_OPTIONS and value is not None}
    Settings.read(Call.read(chosen).generation.get)  # a refusal need not wait for the model
    options.hide_loading_bars()
    pipe = load_pipeline(folder, args.trust_remote_code, args.device, int8=args.int8)
    if getattr(pipe.processor, "english", None):
        refuse_chinese(vars(args))
    styler = load_styler(device=args.device) if args.style == "shakespeare" else None
    if isinstance(pipe, MMTGPipeline) and (args.input or args.pick):
        from mmtg.data.embedding_cache import CachedEncoder

        chosen["encoder"] = CachedEncoder(pipe.processor.clip, exact=True)
    if isinstance(pipe, MMTGPipeline):
        written = pipe.stream(requests, **chosen)
    else:
        written = pipe([request.keywords for request in requests], **chosen)
    rows = tqdm(written, "Writing", len(requests), unit="row", disable=len(requests) == 1 or None)
    plain: Poem
    for plain in (one for samples in rows for one in samples):
        poem: Poem = {**plain, **annotate(plain["lines"], args.pinyin, args.gloss)}
        if styler:
            poem["styled"] = styler(_bare(poem), verse=True).split("\n")
        with rows.external_write_mode():
            yield poem


def _bare(poem: "Poem") -> str:
    return "\n".join("\n" * (at in poem.get("breaks", ())) + line for at, line in enumerate(poem["lines"]))


def _print(poem: "Poem", as_json: bool, is_first: bool) -> None:
    from mmtg.reading import with_notes

    if as_json:
        options.print_json(poem)
    else:
        for step, clues in {one["step"]: one["clues"] for one in poem["couplets"] if "clues" in one}.items():
            logger.info("Picture %d: %s", step + 1, ", ".join(f"{kind} {word}" for kind, word in clues.items()))
        is_set = "date" in poem or (sys.stdout.isatty() and "text" in poem)  # a model's own, older code gives none
        text = with_notes(poem["text"] if is_set else _bare(poem), poem.get("pinyin", []), poem.get("gloss", []))
        parts = (poem["title"] if is_set else "", text, "\n".join(poem.get("styled", ())))
        print("\n" * (not is_first) + "\n\n".join(filter(None, parts)))
    sys.stdout.flush()
