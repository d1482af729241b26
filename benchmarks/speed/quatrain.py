"""A quatrain from a loaded bundled model, beside one from that of format version 1, which git's history holds."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import PHOTOS
from measuring import race, report_cost

from mmtg import load_pipeline
from mmtg.loading import BUNDLED

VERSION_1 = "68646ee"


def warm(language: str, topic: str, rounds: int) -> None:
    folder = f"src/mmtg/{BUNDLED[language].name}"
    with TemporaryDirectory() as scratch:
        archive = subprocess.check_output(["git", "archive", VERSION_1, folder], cwd=Path(__file__).parents[2])
        subprocess.run(["tar", "-x", "-C", scratch], input=archive, check=True)
        pipes = load_pipeline(device="cpu", language=language), load_pipeline(Path(scratch, folder), device="cpu")
        for work, images in (("a topic and two photos", PHOTOS[:2]), ("a topic alone", None)):
            jobs = [lambda pipe=pipe, images=images: pipe(topic=topic, images=images) for pipe in pipes]
            report_cost(f"A warm quatrain from {work}", *race(*jobs, rounds=rounds))
