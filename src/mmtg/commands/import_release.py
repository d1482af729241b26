"""`mmtg import`: convert what the paper's authors released."""

import argparse
from pathlib import Path

from . import options

_SPLITS = ("train", "validation", "test")


def add_to(commands: options.Commands) -> None:
    actions = commands.add_parser("import", help="convert the authors' checkpoint or data").add_subparsers(
        required=True, metavar="WHAT"
    )
    model = actions.add_parser("model", help="their checkpoint, as a model folder")
    model.add_argument("checkpoint", type=Path, help="mmtg_ckpt.pth")
    model.add_argument("--token-table", required=True, type=Path, metavar="FILE", help="token_id2emb_dict.pkl")
    model.add_argument("--vocab", required=True, type=Path, metavar="FILE", help="vocab.txt")
    model.add_argument("--decoder-heads", type=options.positive, metavar="N", help="(default: GPT-2's width / 64)")
    model.set_defaults(run=import_model)

    data = actions.add_parser("dataset", help="their data pickles, as a dataset folder")
    for split in _SPLITS:
        data.add_argument(f"--{split}", type=Path, metavar="FILE")
    data.set_defaults(run=import_data)
    for parser in (model, data):
        parser.add_argument("--out", required=True, type=Path, metavar="DIR")
        options.add_overwrite(parser)


def import_model(args: argparse.Namespace) -> None:
    from mmtg.output import Output

    files = args.checkpoint, args.token_table, args.vocab
    with Output(args.out, "import", args.overwrite, files).writing() as folder:
        from mmtg.converting.authors_checkpoint import import_checkpoint
        from mmtg.publishing.exporting import save_model

        save_model(folder, *import_checkpoint(*files, args.decoder_heads))
    print(args.out)


def import_data(args: argparse.Namespace) -> None:
    files = {split: getattr(args, split) for split in _SPLITS if getattr(args, split)}
    if not files:
        raise ValueError("There is nothing to import. Give --train, --validation or --test.")
    from mmtg.data.authors_data import import_dataset
    from mmtg.output import Output

    with Output(args.out, "dataset", args.overwrite, files.values()).writing() as folder:
        import_dataset(files, folder)
    print(args.out)
