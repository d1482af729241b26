"""`make space`: the starter's Space, installed from its own requirements. `make test` leaves it out."""

import subprocess
import venv

from demo_parts import call, order, running
from parts import ROOT


def test_a_space_writes_in_a_new_environment(run, tmp_path, monkeypatch):
    monkeypatch.delenv("HF_HUB_OFFLINE")
    run("export", space := tmp_path / "space", "--space")
    venv.create(tmp_path / "venv", with_pip=True)
    python = tmp_path / "venv" / "bin" / "python"
    install = ["install", "-q", "--no-compile", "-r", "requirements.txt", "-c", ROOT / "constraints.txt"]
    subprocess.run([python, "-m", "pip", *install], cwd=space, check=True)
    with running(python, space, "app.py") as url:
        for language, topic in (("zh", "故乡"), ("en", "Home")):
            answer = call(url, "write", order("moon", "sea", language=language, topic=topic))[-1]
            assert [line["step"] for line in answer["result"]["lines"]] == [0, 0, 1, 1]
            print(*(line["shown"] for line in answer["result"]["lines"]), sep="\n")
