"""Every speed figure, each as a ratio within this run: `python benchmarks/speed [PICTURES] [--only NAME ...]`.

PICTURES is a folder with up to 1,000 distinct pictures, for `table`. Each part has its own process and peak memory.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from measuring import peak_gigabytes

PARTS = ("tokens", "perplexity", "passages", "step", "warm", "english", "cold", "table")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", nargs="?", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--device", default="cpu", help="for the model of the paper's size")
    args = parser.parse_args()
    if len(args.only) > 1:
        for part in args.only:
            given = [str(args.pictures)] if args.pictures else []
            subprocess.run([sys.executable, sys.argv[0], *given, "--only", part, "--device", args.device], check=True)
    elif args.only[0] in ("warm", "english"):
        import quatrain

        quatrain.warm(*("zh", "故乡", 7) if args.only[0] == "warm" else ("en", "a day with Mom", 3))
    elif args.only[0] in ("cold", "table"):
        import commands

        commands.cold() if args.only[0] == "cold" else commands.table(args.pictures)
    else:
        import paper_size

        getattr(paper_size, args.only[0])(args.device)
        print(f"  peak memory, baseline included: {peak_gigabytes():.1f} GB", flush=True)


if __name__ == "__main__":
    main()
