import csv
import json

import pytest
from parts import ROOT, save_rows

from mmtg.evaluation.blind_rating import FIELDS, Entry, blind_table, find_copies, write_blind_sheet

ENTRIES = [
    Entry("new", "生日", ["蛋糕", "花"], ["春江花月夜", "山水风云雨"]),
    Entry("new", "=1+1", ["海"], ["天地人家故", "乡明光海舟"]),
    Entry("corpus", "春", ["花"], ["春江花月夜", "长阳霜凉香"]),
]


def read(sheet):
    return list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))


def fill(sheet, path, *ratings):
    """Each entry's rating, in the order of `ENTRIES`."""
    by_poem = {" / ".join(entry.lines): rating for entry, rating in zip(ENTRIES, ratings)}
    rows = [f"{row['item']},{by_poem[row['poem']]}" for row in read(sheet) if row["poem"] in by_poem]
    path.write_text("\n".join([",".join(["item", *FIELDS]), *rows]))
    return path


@pytest.fixture
def sheet(tmp_path):
    write_blind_sheet(ENTRIES, ["春江花月夜", "山水白日雨"], tmp_path / "sheet.csv", tmp_path / "key.json")
    return tmp_path / "sheet.csv"


def test_the_figures_are_the_raters_mean(sheet, tmp_path, run):
    first = fill(sheet, tmp_path / "a.csv", "0,5,2,2,1", "1,3,0,0,0", "0,5,1,2,1")
    second = fill(sheet, tmp_path / "b.csv", "0,4,1,1,0", "1,2,0,0,0", "0,5,1,2,1")
    table = run("rating", "table", first, second, "--key", tmp_path / "key.json")
    cells = next(line for line in table.splitlines() if "new" in line).split("|")[2:-1]
    assert [float(cell.split()[0]) for cell in cells] == [2, 0.25, 0.75, 0.5, 0.25, 0.5, 3.5, 0.25, 0.25]
    assert "agree on 67%" in table
    assert "new" not in sheet.read_text("utf-8") and ",=" not in sheet.read_text("utf-8")


@pytest.mark.parametrize(
    ("ratings", "message"),
    [
        (["0,5,2,2,1", "0,5,1,2,1", "0,5,1,2,0"], "void"),
        (["0,5,2,2,1", "0,5,2,2,1", "0,5,1,2,1"], "pictures is '2'. Give a whole number from 0 to 1"),
        (["0,5,2,2,", "0,5,1,2,1", "0,5,1,2,1"], "sendable is ''"),
        (["0,5,2,2,1", "0,5,1,2,1"], "1 poems are missing"),
    ],
)
def test_a_void_or_unfinished_rating_is_refused(sheet, tmp_path, ratings, message):
    with pytest.raises(ValueError, match=message):
        blind_table(tmp_path / "key.json", [fill(sheet, tmp_path / "a.csv", *ratings)])


def test_a_near_copy_differs_in_one_character_or_one_word():
    lines = {"春江花月夜", "春江花月天", "秋水花月夜", "秋江花月天", "春江花月"}
    assert find_copies(lines, ["春江花月夜"]) == ({"春江花月夜"}, {"春江花月天", "秋水花月夜"})


def test_the_sheet_holds_each_systems_poems_and_the_corpus(run, tmp_path, trained):
    requests = save_rows(tmp_path / "requests.jsonl", [{"topic": "生日", "images": [], "shows": []}] * 2)
    corpus = ROOT / "corpora" / "zh-occasions.jsonl.gz"
    run("rating", "blind", requests, "--models", trained, "--corpus", corpus, "--out", tmp_path / "sheet.csv")
    items = json.loads((tmp_path / "sheet.key.json").read_bytes())["blind"]
    assert [item["system"] for item in items.values()] == ["corpus"] * 20 + ["starter"] * 2 + [str(trained)] * 2
    assert {row["item"] for row in read(tmp_path / "sheet.csv")} == items.keys()
    assert all(item["Copying"] == item["lines"] for item in items.values() if item["system"] == "corpus")
