import json
import os
import subprocess
import sys

import pytest
from huggingface_hub import ModelCard

from mmtg.cli import main


@pytest.fixture(scope="module")
def exported(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "model"
    assert main(["export", str(folder), "--model", str(trained)]) == 0
    return folder


def run_without_mmtg(script, folder):
    done = subprocess.run(
        [sys.executable, "-c", f"import sys; sys.modules['mmtg'] = None\n{script}"],
        cwd=folder,
        env=os.environ | {"HF_MODULES_CACHE": str(folder.parent / "modules")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_an_exported_folder_writes_the_same_poem_without_the_package(exported, pipe, pool):
    inputs = {"topic": "故乡", "images": [str(pool / "0.png"), None], "text": [None, "月光"], "acrostic": "𠮷祥"}
    script = f"""
import json, torch
from transformers import AutoModel, AutoModelForCausalLM, AutoProcessor, pipeline
processor = AutoProcessor.from_pretrained({str(exported)!r}, trust_remote_code=True)
for loader in (AutoModel, AutoModelForCausalLM):
    model = loader.from_pretrained({str(exported)!r}, trust_remote_code=True)
    torch.manual_seed(0)
    written = model.generate(**processor(**{inputs}, return_tensors="pt"))
    print(json.dumps(processor.batch_decode(written, skip_special_tokens=True)[0].split()))
print(json.dumps(pipeline(model={str(exported)!r}, trust_remote_code=True)(**{inputs}, seed=0)[0]["lines"]))
"""
    poems = [json.loads(line) for line in run_without_mmtg(script, exported).splitlines()]
    assert poems == [pipe(**inputs, seed=0)[0]["lines"]] * 3


def test_the_cards_example_runs_as_written(exported):
    card = ModelCard.load(exported / "README.md")
    example = card.text.partition("```python")[2].partition("```")[0]
    assert list(map(len, run_without_mmtg(example, exported).split())) == [7] * 4
    assert card.data.library_name == "transformers"


def test_a_folders_own_code_runs_only_when_trusted(trained, tmp_path, run):
    run("export", tmp_path / "model", "--model", trained)
    for name in ("configuration_mmtg.py", "modeling_mmtg.py", "processing_mmtg.py"):
        with (tmp_path / "model" / name).open("a") as code:
            code.write(f"\nopen({str(tmp_path / 'ran')!r}, 'w').close()\n")
    args = ["-m", "mmtg", "write", "--topic", "春", "--model", tmp_path / "model"]
    run(*args[2:])
    assert not (tmp_path / "ran").exists()
    env = os.environ | {"HF_MODULES_CACHE": str(tmp_path / "modules")}
    subprocess.run([sys.executable, *args, "--trust-remote-code"], env=env, check=True)
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize("command", [["export", "out"], ["write", "--topic", "春"]])
def test_a_language_beside_a_model_is_refused(refusal, v1, command):
    assert "Leave one of them out" in refusal(*command, "--model", "model", "--language", "en")
