"""Copy the pictures that a report shows into the sample dataset: `python scripts/report_pictures.py POOL`.

`POOL` is the folder of openly licensed photos that `e-passages` was built from.
"""

import json
import shutil
import sys
from pathlib import Path

import pyarrow.parquet as pq

from mmtg.data.folder import EPassages
from mmtg.data.picture_ids import locate
from mmtg.evaluation.report import CREDITS, EXAMPLES_SHOWN, PICTURES

DATASET = Path(__file__).parents[1] / "e-passages"

if __name__ == "__main__":
    pool = pq.read_table(
        next((DATASET / "pool").iterdir()), columns=["file_name", "author", "license", "source"]
    ).to_pylist()
    rows = EPassages(DATASET).rows(5, "test").to_list()[:EXAMPLES_SHOWN]
    shown = {pool[index]["file_name"]: pool[index] for row in rows for index in row["experience_ids"]}
    shutil.rmtree(folder := DATASET / PICTURES, ignore_errors=True)
    folder.mkdir()
    credits = {}
    for name, path in sorted(locate(shown, [Path(sys.argv[1])]).items()):
        shutil.copyfile(path, folder / path.name)
        credits[path.name] = ", ".join(
            filter(None, (shown[name]["author"] or shown[name]["source"].partition("@")[0], shown[name]["license"]))
        )
    (folder / CREDITS).write_text(json.dumps(credits, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    print(f"{len(credits)} of {len(shown)} pictures are in {folder}.")
