"""The GPU checks, `make gpu`. They need no network: the paper's model starts from random weights."""

import json
import re
import subprocess
import sys

import parts
import pytest
import torch
from parts import ROOT
from safetensors.torch import load_file

from mmtg import load_pipeline
from mmtg.cli import main
from mmtg.data.folder import EPassages

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")

PAPER_PASSAGES, LEVELS, EPOCHS = 46_192, 5, 5


@pytest.fixture(scope="module")
def paper(tmp_path_factory, pool):
    """The settings that point the paper's recipe at a made-up corpus and a GPT-2 of the paper's size."""
    folder = tmp_path_factory.mktemp("paper")
    encoder = parts.save_encoder(folder / "encoder", size=512)
    decoder = parts.save_gpt2(folder / "gpt2", vocab_size=21128, n_embd=768, n_layer=12, n_head=12)
    corpus = parts.save_rows(folder / "corpus.jsonl", parts.random_works(600, lengths=[8]))
    options = ["--corpus", corpus, "--pool", pool, "--encoder", encoder, "--out", folder / "passages"]
    assert main(["dataset", "build", *map(str, options)]) == 0
    return {"dataset": folder / "passages", "encoder": encoder, "decoder": decoder, "training.bf16": "true"}


def launch(options, settings):
    command = [sys.executable, "-m", "accelerate.commands.launch", *options, ROOT / "training" / "run.py", "paper"]
    done = subprocess.run(
        [*command, *(f"{key}={value}" for key, value in settings.items())], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-5000:]
    return done.stdout


def greedy_poems(folder, dataset, device):
    data, pipe = EPassages(str(dataset)), load_pipeline(folder, device=device)
    assert pipe.model.device.type == device
    poems = pipe([data.input_of(row) for row in data.rows(5, "test").to_list()[:4]], do_sample=False)
    return [samples[0]["lines"] for samples in poems]


def test_the_papers_model_trains_in_bf16_with_the_curriculum(paper, tmp_path):
    settings = {"output_dir": tmp_path, "training.logging_steps": 10, "training.dataloader_num_workers": 2}
    printed = launch(["--num_processes", "1", "--mixed_precision", "bf16"], paper | settings)
    (state,) = (tmp_path / "checkpoints" / "curriculum").glob("*/trainer_state.json")
    logs = [log for log in json.loads(state.read_text())["log_history"] if "loss" in log]
    assert len({log["curriculum_stage"] for log in logs}) == 3
    assert logs[-1]["cross_entropy"] < logs[0]["cross_entropy"]
    assert greedy_poems(tmp_path, paper["dataset"], "cuda") == greedy_poems(tmp_path, paper["dataset"], "cpu")

    rate = float(re.findall(r"'train_samples_per_second': '?([\d.e+]+)", printed)[-1])
    minutes = PAPER_PASSAGES * LEVELS * EPOCHS / rate / 60
    print(f"\n{torch.cuda.get_device_name()}: {rate:.0f} samples a second, {minutes:.0f} minutes for five epochs")


def test_fsdp_saves_a_folder_that_loads(paper, tmp_path):
    config = ROOT / "training" / "accelerate_configs" / "fsdp.yaml"
    settings = {"output_dir": tmp_path, "pretraining": "null", "curriculum.max_steps": 3}
    launch(["--config_file", config, "--num_processes", str(torch.cuda.device_count())], paper | settings)
    assert list(tmp_path.glob("checkpoints/*/*/*fsdp*")), "the run was not sharded"
    name = "transformer.h.0.mlp.c_fc.weight"
    before = load_file(f"{paper['decoder']}/model.safetensors")[name]
    after = load_pipeline(tmp_path, device="cpu").model.decoder.get_parameter(name)
    assert 0 < (after - before).abs().max() < 1e-3
    assert [len(lines) for lines in greedy_poems(tmp_path, paper["dataset"], "cuda")] == [10] * 4


def test_the_starter_writes_on_the_gpu_what_it_writes_on_the_cpu():
    assert greedy_poems(None, ROOT / "e-passages", "cuda") == greedy_poems(None, ROOT / "e-passages", "cpu")


def test_the_benchmarks_run():
    options = ["--device", "cuda", "--only", "tokens", "passages", "step"]
    done = subprocess.run([sys.executable, ROOT / "benchmarks" / "speed", *options], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-5000:]
    assert done.stdout.count(" times ") == 7
    print(f"\n{done.stdout}")
