import json
import os
import subprocess
import sys

import pytest
import yaml
from accelerate.commands import launch
from accelerate.utils import prepare_multi_gpu_env
from parts import ROOT, tiny_recipe
from safetensors.torch import load_file
from torch.testing import assert_close

from mmtg.training.poet.phases import train
from mmtg.training.recipe_file import flatten

# Plain SGD, since Adam and Muon would blow rounding errors up to whole steps. The sizes are multiples of the batch.
SETTINGS = [
    "pretraining=null",
    "curriculum={optim: sgd, learning_rate: 0.1, muon_learning_rate: null}",
    "epoch_size=64",
]


def test_two_gloo_ranks_give_the_weights_of_one_process(dataset, tmp_path):
    one = train(tiny_recipe(dataset, tmp_path / "one", *SETTINGS))
    recipe = tiny_recipe(dataset, tmp_path / "two", *SETTINGS, "training.per_device_train_batch_size=8")
    (tmp_path / "two.yaml").write_text(yaml.safe_dump(flatten(recipe)))
    torchrun = ["-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1", "--nproc-per-node", "2"]
    done = subprocess.run(
        [sys.executable, *torchrun, ROOT / "training" / "run.py", tmp_path / "two.yaml"],
        env=os.environ | {"CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    checkpoint = tmp_path / "two" / "checkpoints" / "curriculum" / "checkpoint-12"
    assert (checkpoint / "rng_state_1.pth").exists()
    assert json.loads((checkpoint / "trainer_state.json").read_text())["epoch"] == 3
    assert_close(*(load_file(folder / "model.safetensors") for folder in (one, tmp_path / "two")), atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("name", ["ddp", "fsdp"])
def test_the_launchers_configs_reach_the_ranks(name, monkeypatch):
    """What `accelerate launch` would hand to each rank. The GPU checks run them."""
    launched = []
    monkeypatch.setattr(launch, "multi_gpu_launcher", lambda args: launched.append(prepare_multi_gpu_env(args)))
    config = ROOT / "training" / "accelerate_configs" / f"{name}.yaml"
    options = ["--config_file", str(config), "--num_processes", "2", "--main_process_port", "0", "run.py"]
    launch.launch_command(launch.launch_command_parser().parse_args(options))
    (env,) = launched
    assert env["ACCELERATE_MIXED_PRECISION"] == "bf16"
    assert env.get("ACCELERATE_USE_FSDP") == ("true" if name == "fsdp" else None)
    if name == "fsdp":  # `mmtg train` saves one whole model, and the decoder's layers are what is sharded
        assert env["FSDP_STATE_DICT_TYPE"] == "FULL_STATE_DICT"
        assert env["FSDP_AUTO_WRAP_POLICY"] == "TRANSFORMER_BASED_WRAP"
