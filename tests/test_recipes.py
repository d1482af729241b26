import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from parts import save_gpt2, tiny_recipe
from safetensors.torch import load_file
from torch.testing import assert_close

from mmtg import load_pipeline
from mmtg.training import MMTGTrainer
from mmtg.training.poet.phases import train
from mmtg.training.recipe import Recipe
from mmtg.training.recipe_file import flatten, load_recipe


def test_the_paper_recipe_runs_on_chinese_clip_and_gpt2(run, tmp_path, dataset, encoder, pool):
    parts = [f"dataset={dataset}", f"encoder={encoder}", f"decoder={save_gpt2(tmp_path / 'gpt2')}"]
    run("train", "paper", *parts, "model.hidden_size=16", f"output_dir={tmp_path / 'out'}")
    generation = json.loads((tmp_path / "out" / "generation_config.json").read_text())
    assert [generation[name] for name in ("top_k", "top_p", "temperature", "repetition_penalty")] == [10, 0.7, 1.1, 1.5]
    (poem,) = load_pipeline(tmp_path / "out")(topic="故乡", images=[pool / "0.png"] * 5, seed=0)
    assert len(poem["lines"]) == 10
    assert all(line and "[" not in line for line in poem["lines"])


def test_the_lyrics_recipe_teaches_a_pretrained_model_to_keep_a_melody(run, tmp_path, dataset, pool):
    parts = [f"dataset={dataset}", f"decoder={save_gpt2(tmp_path / 'gpt2')}", "corpus=[]", "model.hidden_size=16"]
    run(
        "train", "lyrics", *parts, "pretraining.max_steps=2", "curriculum.max_steps=2", f"output_dir={tmp_path / 'out'}"
    )
    (poem,) = load_pipeline(tmp_path / "out")(topic="故乡", images=[pool / "0.png"], lines="3,3,7,9", seed=0)
    assert [*map(len, poem["lines"])] == [3, 3, 7, 9]


@pytest.mark.parametrize("last_step", [5, 7], ids=["within an epoch", "at an epoch's end"])
def test_a_killed_run_resumes_to_the_same_weights(tmp_path, dataset, trained, monkeypatch, last_step):
    recipe = tiny_recipe(dataset, tmp_path, "curriculum.save_steps=1")
    step, steps = MMTGTrainer.training_step, []

    def mortal(self, *args):
        if "curriculum" in self.args.output_dir and self.state.global_step == 7 + last_step and not steps:
            steps.append(None)
            raise KeyboardInterrupt
        if steps:
            steps.append(self.state.global_step)
        return step(self, *args)

    monkeypatch.setattr(MMTGTrainer, "training_step", mortal)
    with pytest.raises(KeyboardInterrupt):
        train(recipe)
    train(recipe)
    assert steps[1:] == list(range(7 + last_step, 21))
    assert_close(load_file(tmp_path / "model.safetensors"), load_file(trained / "model.safetensors"), atol=0, rtol=0)


def test_a_folder_with_another_run_or_other_files_is_refused(dataset, trained, pool):
    with pytest.raises(FileExistsError, match="a run with another `curriculum`"):
        train(tiny_recipe(dataset, trained, "curriculum.learning_rate=1"))
    with pytest.raises(FileExistsError, match="holds something else"):
        train(tiny_recipe(dataset, pool))


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["none"], "no such recipe"),
        (["epochs=3"], "no field epochs"),
        (["curriculum.lerning_rate=1"], "no field lerning_rate"),
        (["dataset=none"], "no such dataset"),
        (["window_lines=ten"], "`window_lines` is 'ten'. Give a whole number"),
        (["imagined=3"], "Give true or false"),
        (["training=fast"], "`key: value` pairs"),
        (["stage=prose"], "Choose one of: poem, english, style"),
        (["default", "fast"], "KEY=VALUE"),
    ],
)
def test_a_bad_recipe_is_refused(refusal, tmp_path, monkeypatch, args, message):
    monkeypatch.chdir(tmp_path)
    assert message in refusal("train", *args)


@given(st.text() | st.sampled_from(["My #1 songs", "2024", "no", "a: b", "[x]", "{}", "'", "010", "1e3"]))
def test_a_setting_for_text_is_kept_as_typed(text):
    keys = "card", "output_dir", "function_words", "processor.topic_prompt"
    recipe = load_recipe(Recipe, "paper", [f"{key}={text}" for key in keys])
    assert {recipe.card, recipe.output_dir, recipe.words.function_words, recipe.parts.processor["topic_prompt"]} == {
        text
    }


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("corpus", "2024", ["2024"]),
        ("corpus", "[010, {path: a, split_lines: true}]", ["010", {"path": "a", "split_lines": True}]),
        ("medium_words", "[on, no]", ["on", "no"]),
        ("leave_out", "null", None),
        ("glosses", "null", {}),
        ("card", "null", ""),
        ("levels", "{0: [5, 1]}", {0: [5, 1]}),
        ("vivid_share", "1", 1),
        ("training", "{eval_strategy: no, learning_rate: 1e-4}", {"eval_strategy": "no", "learning_rate": 1e-4}),
    ],
)
def test_a_file_and_a_setting_are_read_by_the_fields_type(tmp_path, key, text, value):
    (tmp_path / "full.yaml").write_text(f"{key}: {text}")
    (tmp_path / "bare.yaml").write_text("card: bare")
    assert flatten(load_recipe(Recipe, tmp_path / "full.yaml"))[key] == value
    assert flatten(load_recipe(Recipe, tmp_path / "bare.yaml", [f"{key}={text}"]))[key] == value
