"""`mmtg evaluate` for models that exist, and `mmtg variants` to train the paper's variants first."""

import argparse
import logging
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from . import options

if TYPE_CHECKING:
    from mmtg.evaluation.protocol import Protocol

logger = logging.getLogger(__name__)


def add_to(commands: options.Commands) -> None:
    evaluate = commands.add_parser("evaluate", help="compare models on a dataset's test split and on labelled photos")
    evaluate.add_argument("--model", nargs="+", action="extend", metavar="DIR|ID", help="(default: the starter)")
    evaluate.add_argument("--trust-remote-code", action="store_true", help="run the models' own code")
    evaluate.add_argument("--shuffle-pictures", action="store_true", help="the control: swap the inputs' experiences")
    evaluate.add_argument("--no-card", action="store_true", help="leave the cards of the models' folders as they are")
    evaluate.set_defaults(run=run_evaluate)

    variants = commands.add_parser("variants", help="train and evaluate the paper's variants; run it again to resume")
    variants.add_argument("--only", nargs="+", action="extend", metavar="NAME", help="(default: all)")
    variants.add_argument("--set", nargs="+", action="extend", default=[], metavar="KEY=VALUE", help="for every recipe")
    variants.add_argument("--seeds", type=options.positive, default=1, metavar="N", help="trainings of each variant")
    variants.add_argument("--one-seed", nargs="+", action="extend", default=[], metavar="NAME", help="but one of these")
    variants.set_defaults(run=run_variants, shuffle_pictures=False)

    for parser in (evaluate, variants):
        parser.add_argument("--dataset", required=parser is variants, metavar="DIR|ID", help="for the paper's metrics")
        parser.add_argument("--out", type=Path, default=Path("runs", parser.prog.split()[-1]), metavar="DIR")
        parser.add_argument("--corpus", nargs="+", action="extend", metavar="PATH", help="for Fluency and Copying")
        parser.add_argument("--kinds", type=Path, metavar="FILE", help="photos labelled by kind, for Naming")
        parser.add_argument("--photos", type=Path, metavar="DIR", help="where those are (default: beside the file)")
        parser.add_argument("--pool", nargs="+", action="extend", default=[], type=Path, help="pictures for the report")
        parser.add_argument("--inputs", type=options.positive, default=50, help="test inputs (default: 50)")
        parser.add_argument("--samples", type=options.positive, default=10, help="for each input (default: 10)")
        parser.add_argument("--reordered", type=options.positive, metavar="N", help="inputs for NNR (default: all)")
        parser.add_argument("--poems", type=options.positive, default=200, help="for Naming (default: 200)")
        parser.add_argument("--style", help="for models that have several (default: their own)")
        parser.add_argument("--seed", type=options.seed, default=0)
        parser.add_argument("--no-grounding", dest="grounding", action="store_false", help="embed no couplets")
        options.add_device(parser)
        options.add_bertscore(parser)
        options.add_overwrite(parser)


def run_evaluate(args: argparse.Namespace) -> None:
    from mmtg.loading import STARTER, encoder_of, find_model, load_pipeline
    from mmtg.output import Output

    names = dict.fromkeys(args.model or [None])
    folders = {_label(number, name): find_model(name) for number, name in enumerate(names, 1)}
    with Output(args.out, "report", args.overwrite, [*names, *_inputs(args)]).writing() as out:
        protocol = _protocol(args)
        if protocol.data:
            for folder in folders.values():
                protocol.data.require_encoder(encoder_of(folder))

        from mmtg.evaluation.report import write_report
        from mmtg.publishing.cards import record_in_card

        results = {
            name: protocol.run(load_pipeline(one, args.trust_remote_code, args.device)) for name, one in folders.items()
        }
        table = write_report(out, results, _pools(args))
    print(table)
    for name, (label, folder) in zip(names, folders.items()):
        if name and label != name:
            logger.info("%s is %s", label, name)
            is_bundled = folder.resolve().is_relative_to(STARTER.parent.resolve())
            if not (is_bundled or args.no_card or args.shuffle_pictures):
                record_in_card(folder, args.dataset or str(args.kinds), results[label]["metrics"])


def run_variants(args: argparse.Namespace) -> None:
    from mmtg.evaluation.report import write_report
    from mmtg.output import Output
    from mmtg.variants import choose_variants, run_variants

    names = choose_variants(args.only, args.seeds, args.one_seed)
    report = Output(args.out / "report", "report", args.overwrite, _inputs(args))
    report.check()  # and no lock yet, since several processes may share the training
    results = run_variants(names, _protocol(args), args.corpus or [], args.out, args.set, args.device)
    with report.writing() as out:
        table = write_report(out, results, _pools(args))
    print(table)


def _label(number: int, model: str | None) -> str:
    """A report is made to be shown, so it holds no path."""
    return f"model {number}" if model and Path(model).is_dir() else model or "starter"


def _pools(args: argparse.Namespace) -> list[Path]:
    from mmtg.evaluation.report import CREDITS, PICTURES

    own = Path(args.dataset or "", PICTURES)
    return args.pool or [own] * bool(args.dataset and (own / CREDITS).is_file())


def _inputs(args: argparse.Namespace) -> list[str | Path | None]:
    from mmtg.processing.folders import list_pictures

    for pool in args.pool:
        if not pool.is_dir():
            raise FileNotFoundError(f"{pool}: there is no such folder of pictures. Check the path.")
        list_pictures(pool, recursive=True)  # one without any is refused before the work
    return [args.dataset, args.kinds, *(args.corpus or [])]


def _protocol(args: argparse.Namespace) -> "Protocol":
    from mmtg.evaluation.kinds import read_kinds

    if not (args.dataset or args.kinds):
        raise ValueError("There is nothing to evaluate on. Give --dataset, --kinds or both.")
    kinds = read_kinds(args.kinds, args.photos) if args.kinds else []

    from mmtg.data.corpus import Corpus
    from mmtg.data.folder import EPassages
    from mmtg.evaluation.poem_metrics import CorpusIndex
    from mmtg.evaluation.protocol import Protocol

    options.hide_loading_bars()
    data = EPassages(args.dataset) if args.dataset else None
    works = Corpus(args.corpus or [], topic_column="").read(Counter(), whole=True)
    corpus = CorpusIndex(work.lines for work in works) if args.corpus else None
    sizes = args.inputs, args.samples, args.poems
    choices = args.bertscore, args.shuffle_pictures, args.seed, args.style, args.grounding, args.reordered
    return Protocol(data, kinds, corpus, *sizes, *choices)
