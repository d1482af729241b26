"""The bundled model, on the example photos. The tests that need its encoder run where that has been downloaded."""

import re

import numpy as np
import pytest
import torch
from huggingface_hub import ModelCard, try_to_load_from_cache
from parts import PHOTOS, ROOT, random_model
from safetensors.torch import load_file, save
from transformers import GenerationConfig

from mmtg import load_pipeline
from mmtg.data.embedding_cache import CachedEncoder
from mmtg.data.passages import couplets
from mmtg.evaluation.kinds import read_kinds
from mmtg.evaluation.poem_metrics import grounding, pooled
from mmtg.evaluation.protocol import Protocol
from mmtg.loading import STARTER, encoder_of
from mmtg.loading.weights import open_model, rounded

needs_encoder = pytest.mark.skipif(
    not try_to_load_from_cache(encoder_of(STARTER), "model.safetensors"),
    reason="run `make demo` to download the encoder",
)


@pytest.fixture(scope="module")
def starter():
    return load_pipeline(device="cpu")


def test_the_starter_is_small_and_computes_in_float32(starter):
    assert sum(path.stat().st_size for path in STARTER.iterdir()) <= 25_000_000
    assert starter.model.dtype == torch.float32


def test_a_model_stored_in_int8_opens_within_its_rounding(tmp_path):
    (model := random_model(True)).generation_config = GenerationConfig(candidates=7)
    model.save_pretrained(tmp_path)
    path = tmp_path / "model.safetensors"
    stored = rounded(load_file(path))
    path.write_bytes(save(stored, {"format": "pt"}))
    opened = open_model(tmp_path)
    assert stored["decoder.model.embed_tokens.weight_rows"].dtype == torch.int8
    assert opened.generation_config.candidates == 7
    for weight, own in zip(model.parameters(), opened.parameters(), strict=True):
        assert (weight - own).abs().max() <= weight.abs().max() / 250


def test_a_couplet_names_the_token_that_its_picture_reads_as(starter):
    model, wanted = starter.model, "月雪马酒舟"
    pictures = (model.token_table.centred()[starter.processor.tokenize([wanted])[0]] + model.bridge.image_mean).numpy()
    poems = starter(embeds=(0 * pictures[0], pictures, 0 * pictures), style="classical", samples=3, seed=0)
    assert np.mean([word in couplet for poem in poems for word, couplet in zip(wanted, couplets(poem["lines"]))]) > 0.7


@pytest.mark.parametrize("style", ["lyric", "classical"])
def test_a_style_with_its_own_number_of_candidates_writes_greedily_too(starter, style):
    blank = np.zeros((2, starter.model.config.embedding_size), np.float32)
    first, second = (starter(embeds=(blank[0], blank + 1, blank), style=style, do_sample=False, seed=n) for n in (0, 1))
    assert first[0]["lines"] == second[0]["lines"]


def test_the_default_recipe_trains_without_an_encoder(run, tmp_path):
    short = ["pretraining.max_steps=2", "curriculum.max_steps=2", f"dataset={ROOT / 'e-passages'}"]
    run("train", *short, f"output_dir={tmp_path}")
    assert load_pipeline(tmp_path).processor.token_texts() == load_pipeline().processor.token_texts()


@needs_encoder
def test_poems_follow_the_photos_and_fall_to_chance_when_those_are_shuffled(starter, monkeypatch):
    quick = starter.model.generation_config.styles["classical"] | {"search": "stanza", "candidates": 2}
    monkeypatch.setitem(starter.model.generation_config.styles, "classical", quick)
    kinds = read_kinds(ROOT / "examples" / "kinds.json")
    own, shuffled = (
        Protocol(kinds=kinds, naming_poems=40, shuffle_pictures=flag, style="classical").run(starter)["metrics"]
        for flag in (False, True)
    )
    assert own["naming"]["low"] > 0.6 > 0.3 > own["naming_others"]["high"]
    assert shuffled["naming"]["value"] == pytest.approx(shuffled["naming_others"]["value"], abs=0.08)

    encoder = CachedEncoder(starter.processor.clip)
    pictures = encoder.embed_pictures([kind.photos[0] for kind in kinds[:5]])
    poems = starter(embeds=(0 * pictures[0], pictures, 0 * pictures), style="classical", samples=6, seed=0)
    written = [encoder.embed_texts(couplets(poem["lines"])) for poem in poems]
    assert pooled(grounding(one, pictures) for one in written) > 0.6
    blind = starter(embeds=(0 * pictures[0], 0 * pictures, 0 * pictures), style="classical", samples=6, seed=0)
    assert pooled(grounding(encoder.embed_texts(couplets(poem["lines"])), pictures) for poem in blind) < 0.4


@needs_encoder
@pytest.mark.parametrize("style", ["plain", "lyric"])
def test_a_poem_has_its_photos_its_note_and_its_topic_in_todays_words(starter, style):
    photos = [PHOTOS / "moon.jpg", None, PHOTOS / "rain.jpg"]
    (poem,) = starter(topic="爸爸生日", images=photos, text=["", "妈妈包的饺子", ""], style=style, seed=0)
    assert all(word in couplet for word, couplet in zip(("月", "饺子", "雨"), couplets(poem["lines"])))
    assert poem["occasion"] == "birthday" and "爸" in "".join(poem["lines"])


@needs_encoder
def test_the_readme_and_the_card_show_real_poems(run):
    readme = (ROOT / "README.md").read_text("utf-8")
    tables = re.findall(
        r"^\| photo \| (\w+) .*?`--style (\w+) --seed (\d+)`(.*?)\n\n", readme, re.MULTILINE | re.DOTALL
    )
    assert [style for _, style, _, _ in tables] == ["plain", "lyric"]
    for topic, style, seed, table in tables:
        photos = [PHOTOS / name for name in re.findall(r'src="examples/photos/([^"]+)"', table)]
        written = run("write", "--topic", topic, "--images", *photos, "--style", style, "--seed", seed)
        assert written.split() == [line for couplet in re.findall(r"(\w+)<br>(\w+)", table) for line in couplet]
    for example in ModelCard.load(STARTER / "README.md").data.widget:
        assert run("write", "--topic", example["text"], "--seed", 0).strip() == example["output"]["text"]
