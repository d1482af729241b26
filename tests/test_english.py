"""The bundled English model and styler. The tests run where their base models have been downloaded."""

import json
import re

import pytest
from huggingface_hub import try_to_load_from_cache
from parts import ROOT

from mmtg import load_styler
from mmtg.loading import BUNDLED, STYLER

BASES = ("google/siglip2-base-patch16-224", "HuggingFaceTB/SmolLM2-135M-Instruct", "google-t5/t5-small")
needs_bases = pytest.mark.skipif(
    not all(try_to_load_from_cache(name, "model.safetensors") for name in BASES),
    reason="base models are not downloaded",
)
WAVE = ROOT / "examples" / "paintings" / "great-wave.jpg"


@pytest.mark.parametrize(("folder", "limit"), [(BUNDLED["en"], 7_000_000), (STYLER, 3_200_000)])
def test_the_bundles_are_small(folder, limit):
    assert 0 < sum(path.stat().st_size for path in folder.iterdir()) <= limit


@needs_bases
def test_a_painting_gives_a_modern_and_a_styled_poem_with_clues(run):
    poem = json.loads(
        run(
            "write",
            "--language",
            "en",
            "--style",
            "shakespeare",
            "--images",
            WAVE,
            "--candidates",
            2,
            "--json",
            "--seed",
            0,
        )
    )
    assert len(poem["lines"]) == len(poem["styled"]) == 4
    assert poem["couplets"][0]["clues"].keys() == {"object", "scene", "sentiment"}
    assert (poem["couplets"][0]["clues"]["object"], poem["couplets"][0]["clues"]["scene"]) == ("ocean waves", "sea")
    assert re.search(r"\b(wave|sea)", " ".join(poem["lines"]).lower())


@needs_bases
def test_the_styler_changes_the_style_and_keeps_new_nouns():
    prose = "“Where are you going?”\n\nI think you have seen my 2 telescopes. There are many things."
    verse = "The sky above your house is blue,\nAnd I have come to sing for you."
    first, second, third = load_styler()(f"{prose}\n\n{verse}").split("\n\n")
    assert re.fullmatch(r"“Wh\w+ goest thou\?”", first)
    assert "thou hast seen my 2 telescopes" in second
    assert re.fullmatch(r".* thy house is blue,\n.* you\.", third)


@needs_bases
def test_an_export_records_its_encoders_commit(run, tmp_path):
    run("export", tmp_path / "out")
    revision = json.loads((tmp_path / "out" / "processor_config.json").read_bytes())["encoder_revision"]
    assert re.fullmatch("[0-9a-f]{40}", revision)
    assert try_to_load_from_cache(BASES[0], "model.safetensors", revision=revision)
