"""An exported Space in this environment. `installed_space.py` has the test in a new one."""

import sys

from demo_parts import call, order, running, save_english
from huggingface_hub import SpaceCard

from mmtg import load_pipeline
from mmtg.demo.actions import Poets
from mmtg.demo.app import PAGE


def test_a_space_serves_a_poem_from_its_own_copy_of_the_package(run, trained, tmp_path):
    run("export", space := tmp_path / "space", "--space", "--model", trained, "--link-space", "me/poems")
    assert "Chinese" in SpaceCard.load(space / "README.md").data.short_description
    assert "huggingface.co/spaces/me/poems" in (space / "model" / "README.md").read_text("utf-8")
    assert {path.name for path in (space / "mmtg/demo/page").iterdir()} == {path.name for path in PAGE.iterdir()}
    # An editable install would find in the clone what the Space lacks.
    alone = "import sys; sys.meta_path[:] = [one for one in sys.meta_path if 'editable' not in str(one).lower()]"
    with running(sys.executable, space, "-c", f"{alone}; import runpy; runpy.run_path('app.py')") as url:
        verse = call(url, "write", asked := order("moon", "sea", topic="春"))[-1]["result"]
        design = {"size": "square", "columns": False, "pinyin": True}
        assert call(url, "card", {"order": asked, "verse": verse, **design})[-1]["result"].endswith("poem.jpg")
        assert "主题" in call(url, "write", order())[-1]["refusal"]["zh"]
    assert len(verse["lines"]) == 4


def test_every_binary_file_of_a_space_goes_to_lfs_and_a_clones_attributes_are_kept(run, v1):
    run("export", "space", "--space", "--model", "model")
    tracked = {line.split()[0] for line in (v1 / "space" / ".gitattributes").read_text().splitlines() if "=lfs" in line}
    files = (path for path in (v1 / "space").rglob("*") if path.is_file())
    assert {f"*{path.suffix}" for path in files if b"\0" in path.read_bytes()} == tracked

    (v1 / "clone").mkdir()
    (v1 / "clone" / ".gitattributes").write_text("theirs")
    run("export", "clone", "--space", "--model", "model")
    assert (v1 / "clone" / ".gitattributes").read_text() == "theirs"


def test_the_space_of_an_english_model_is_labelled_as_english(run, trained, tmp_path):
    run("export", space := tmp_path / "space", "--space", "--model", save_english(trained, tmp_path / "english"))
    assert SpaceCard.load(space / "README.md").data.short_description == "Photos in, an English poem out"
    assert not (space / "mmtg" / "english").exists()
    assert next(iter(Poets(load_pipeline(space / "model")).offers)) == "en"
