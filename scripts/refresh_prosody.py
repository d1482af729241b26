"""Give a Chinese model today's rhyme books, forms and tunes: `python scripts/refresh_prosody.py FOLDER ...`.

Only `processor_config.json` changes. The weights need no training, since the fourteen classes that they know stay.
"""

import json
import sys
from pathlib import Path

from mmtg.output import amend
from mmtg.processing.processing_mmtg import FORMAT_VERSION, MMTGProcessor
from mmtg.training.assembling.mandarin import mandarin_prosody


def refresh(folder: Path) -> None:
    path = folder / "processor_config.json"
    config = json.loads(path.read_bytes())
    if not config.get("prosody"):
        raise SystemExit(f"{folder}: this model was not trained with rhymes, so it cannot use the tables.")
    tokens = MMTGProcessor.from_pretrained(folder, trust_remote_code=False).token_texts()
    config |= {"prosody": mandarin_prosody(tokens), "format_version": FORMAT_VERSION}
    amend(path, json.dumps(config, indent=2, ensure_ascii=False) + "\n")
    print(f"{path}: {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        refresh(Path(name))
