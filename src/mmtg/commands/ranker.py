"""`mmtg dataset sheet` and `mmtg dataset train-ranker`."""

import argparse
import logging
from pathlib import Path

from . import options

logger = logging.getLogger(__name__)

_HELD_OUT_ONE_IN = 5


def add_to(actions: options.Commands) -> None:
    sheet = actions.add_parser("sheet", help="write a dataset's candidates as a sheet for people to rate")
    train = actions.add_parser("train-ranker", help="train a ranker on filled sheets, for `build --ranker`")
    for parser in (sheet, train):
        parser.add_argument("dataset", metavar="DATASET", help="a folder or Hub id")
        parser.add_argument("--seed", type=options.seed, default=0)
        options.add_overwrite(parser)

    sheet.add_argument("--out", required=True, type=Path, metavar="CSV")
    sheet.add_argument("--passages", type=options.positive, default=100, help="15 rows each (default: 100)")
    sheet.set_defaults(run=write_sheet)
    train.add_argument("sheets", nargs="+", type=Path, metavar="CSV", help="with ratings from 1 to 5")
    train.add_argument("--out", required=True, type=Path, metavar="FILE", help="such as ranker.safetensors")
    train.add_argument("--epochs", type=options.positive, default=10, help="(default: 10)")
    train.set_defaults(run=train_on_sheets)


def write_sheet(args: argparse.Namespace) -> None:
    from mmtg.data.candidate_sheet import write_candidate_sheet
    from mmtg.data.folder import EPassages
    from mmtg.output import new_files

    with new_files([args.out], args.overwrite, [args.dataset]) as (draft,):
        write_candidate_sheet(EPassages(args.dataset), draft, args.passages, args.seed)
    print(args.out)


def train_on_sheets(args: argparse.Namespace) -> None:
    from mmtg.output import new_files

    with new_files([args.out], args.overwrite, [args.dataset, *args.sheets]) as (draft,):
        _train(draft, args)


def _train(path: Path, args: argparse.Namespace) -> None:
    """A first ranker is judged on held-out couplets. The saved one is trained on all."""
    import torch

    from mmtg.data.candidate_sheet import read_ratings
    from mmtg.data.folder import EPassages
    from mmtg.data.ranker import agreement, train_ranker

    options.hide_loading_bars()
    data = EPassages(args.dataset)
    rated = read_ratings(data, args.sheets)
    order = torch.randperm(len(rated.ratings), generator=torch.Generator().manual_seed(args.seed))
    size = len(order) // _HELD_OUT_ONE_IN
    trials = (train_ranker(data.encoder, rated.take(order[size:]), n, seed=args.seed) for n in (0, args.epochs))
    before, after = (agreement(trial, rated.take(order[:size])) for trial in trials)
    train_ranker(data.encoder, rated, args.epochs, seed=args.seed).save(path)
    print(f"Best candidate first, on {size} held-out couplets: {before:.3f} before training, {after:.3f} after.")
    if after < before:
        logger.warning("The ranker did not beat the encoder. Rate more couplets, or build without it.")
