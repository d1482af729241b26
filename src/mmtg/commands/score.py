"""`mmtg score`: the paper's Table 3 for any system's output files."""

import argparse
from pathlib import Path
from statistics import fmean

from . import options


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser("score", help="score files of one passage a line, as in the paper's Table 3")
    parser.add_argument("--samples", required=True, type=Path, metavar="FILE", help="an input's samples are adjacent")
    parser.add_argument("--references", required=True, type=Path, metavar="FILE", help="one for each input")
    parser.add_argument("--ordered", type=Path, metavar="FILE", help="for NNR: one greedy passage for each input")
    parser.add_argument("--disordered", type=Path, metavar="FILE", help="for NNR: those for its other orders, adjacent")
    options.add_bertscore(parser)
    options.add_encoding(parser)
    parser.add_argument("--json", action="store_true", help="print one object on one line")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from mmtg.evaluation.scoring import read_groups, score_orders, score_samples

    if bool(args.ordered) != bool(args.disordered):
        raise ValueError("NNR compares two files. Give both --ordered and --disordered.")
    samples, references = read_groups(args.samples, args.references, args.encoding)
    orders = {}
    if args.ordered:
        disordered, ordered = read_groups(args.disordered, args.ordered, args.encoding)
        orders = score_orders(ordered, disordered)
    if args.bertscore:
        options.hide_loading_bars()
    scores = score_samples(samples, references, args.bertscore) | orders
    means = {name: fmean(values) for name, values in scores.items()}
    if args.json:
        options.print_json(dict.fromkeys(("bleu2", "distinct2", "bertscore", "nnr1", "nnr2")) | means)
    else:
        print("\n".join(f"{name:<10}{value:.3f}" for name, value in means.items()))
