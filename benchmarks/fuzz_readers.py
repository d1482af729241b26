"""Damage small files at random and read them: `python benchmarks/fuzz_readers.py [FILES]`.

Each must be read, or refused in one line that names it. The first that is neither stops the run.
"""

import gzip
import io
import json
import logging
import random
import sys
import warnings
import zipfile
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl import Workbook
from PIL import Image

from mmtg.data.corpus import Corpus
from mmtg.inputs import read_inputs
from mmtg.processing.pictures import FORMATS, open_picture, time_taken

LRC = (
    "[ti:车站]\n[ar:甲/乙]\n[00:00.00-1]作词：甲\n[00:01.5][01:02:03.40]男：清晨<00:02.00>的车站\n[9,3](9,1,0)没有人\n"
)
ROW = {"title": "故乡", "text": "月光\n海风", "images": "", "lines": "4", "rhyme": "江", "avoid": "['老', '病']"}
CSV = 'Mine\ntitle,text,images,pick,order,rhyme,poem,rewrite\n故乡,"月光\n海风",,,name,false,甲/乙,"[2]"\n春,月,,,,,,\n'
PIECES = [
    *"[]{}()<>\"'\\,;:|~.-\t\n\r\0\ufeff\u2028□²٣",
    *(
        "null",
        "NaN",
        "true",
        "1e999",
        "-1",
        "9" * 5000,
        "[" * 2000,
        "\\ud800",
        "\\u0000",
        "[00:01]",
        "sep=;\n",
        "```\n",
    ),
]


def samples() -> dict[str, bytes]:
    line = json.dumps(ROW | {"text": ["月光", "海风"], "lines": None}, ensure_ascii=False)
    texts = {"a.lrc": LRC, "a.txt": LRC, "a.csv": CSV, "a.tsv": CSV.replace(",", "\t")}
    texts |= {"a.json": f"[{line}]", "a.jsonl": f"{line}\n{line}"}
    files = {name: text.encode() for name, text in texts.items()}
    files |= {"gbk.csv": CSV.encode("gbk"), "utf-16.lrc": LRC.encode("utf-16"), "a.csv.gz": gzip.compress(CSV.encode())}
    pq.write_table(pa.Table.from_pylist([ROW]), parquet := io.BytesIO())
    book = Workbook()
    for row in (ROW, ROW.values()):
        book.active.append(list(row))
    book.save(excel := io.BytesIO())
    exif = Image.Exif()
    exif[0x0112] = 6
    exif.get_ifd(0x8769).update({0x9003: "2024:05:01 09:00:00", 0x9011: "+08:00"})
    for kind in FORMATS:
        Image.radial_gradient("L").resize((48, 32)).convert("RGB").save(
            saved := io.BytesIO(), kind, exif=exif.tobytes()
        )
        files[f"picture.{kind}"] = saved.getvalue()
    return files | {"a.parquet": parquet.getvalue(), "a.xlsx": excel.getvalue()}


def damaged(content: bytes, rng: random.Random) -> bytes:
    if content.startswith(b"PK") and rng.random() < 0.8:  # inside the archive, or its checksum would find all damage
        with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(saved := io.BytesIO(), "w") as new:
            for name in old.namelist():
                new.writestr(name, damaged(old.read(name), rng) if "sheet1" in name else old.read(name))
        return saved.getvalue()
    for _ in range(rng.randint(1, 4)):
        place, other = (rng.randint(0, len(content)) for _ in range(2))
        piece = rng.choice([rng.choice(PIECES).encode()] * 3 + [rng.randbytes(1), content[other : other + 20], b""])
        content = content[:place] + piece + content[place + rng.choice([0, 1, len(piece), len(piece), 30]) :]
    return content


def read(path: Path, rng: random.Random) -> None:
    if path.stem == "picture":
        open_picture(path)
        time_taken(path)
    elif path.suffix in (".lrc", ".txt") or rng.random() < 0.5:
        works = Corpus([str(path)], split_lines=rng.random() < 0.5).read(Counter())
        json.dumps(list(works), ensure_ascii=False).encode()
    else:
        read_inputs(path, rng.choice([None, None, "utf-8", "gbk"]), {})


if __name__ == "__main__":
    logging.disable()
    warnings.simplefilter("ignore")
    rng, files, counts = random.Random(0), samples(), Counter[str]()
    with TemporaryDirectory() as scratch:
        for name in rng.choices(list(files), k=int(sys.argv[1]) if sys.argv[1:] else 100_000):
            (path := Path(scratch, name)).write_bytes(damaged(files[name], rng))
            try:
                read(path, rng)
                counts["read"] += 1
            except (ValueError, OSError) as error:
                if not str(error).startswith(str(path)) or "\n" in str(error):
                    raise
                counts["refused"] += 1
    print(dict(counts))
