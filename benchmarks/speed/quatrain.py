"""A quatrain from a loaded starter, beside one from the starter of format version 1, which git's history holds."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import PHOTOS
from measuring import race, report_cost

from mmtg import load_pipeline

VERSION_1, FOLDER = "68646ee", "src/mmtg/starter"


def warm() -> None:
    with TemporaryDirectory() as scratch:
        archive = subprocess.check_output(["git", "archive", VERSION_1, FOLDER], cwd=Path(__file__).parents[2])
        subprocess.run(["tar", "-x", "-C", scratch], input=archive, check=True)
        pipes = load_pipeline(device="cpu"), load_pipeline(Path(scratch, FOLDER), device="cpu")
        for work, images in (("a topic and two photos", PHOTOS[:2]), ("a topic alone", None)):
            jobs = [lambda pipe=pipe, images=images: pipe(topic="故乡", images=images) for pipe in pipes]
            report_cost(f"A warm quatrain from {work}", *race(*jobs, rounds=7))
