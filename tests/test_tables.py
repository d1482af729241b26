"""Tables of requests and of works, as spreadsheets, pandas and people write them."""

import csv
import gzip
import io
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from parts import random_picture, save_pool, save_rows

from mmtg.data import grids, text_files
from mmtg.data.cells import read_list
from mmtg.data.corpus import Corpus
from mmtg.data.pool import read_pool
from mmtg.data.tables import read_rows
from mmtg.inputs import read_inputs
from mmtg.processing.templates import Shape


@pytest.fixture
def read(tmp_path):
    for name in ("a.jpg", "b.jpg", "~IMG_1.jpg"):
        random_picture(0).save(tmp_path / name)

    def read(text, name="rows.csv", encoding="utf-8", **shared):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_inputs(tmp_path / name, None, shared)

    return read


def save_workbook(path, rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.create_sheet("notes").append(["topic", "not this sheet"])
    book.active = 1
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("topic", "encoding"),
    [
        *((topic, "gbk") for topic in ("母亲", "故乡", "春天", "秋", "生日快乐", "雪", "山水", "谢谢")),
        *((topic, "big5") for topic in ("母親", "故鄉", "聽")),
        *((topic, "cp1252") for topic in ("München", "señor", "it’s raining")),
    ],
)
def test_one_short_row_is_never_read_as_other_characters(read, tmp_path, topic, encoding):
    try:
        outcome = read(f"topic\r\n{topic}\r\n", encoding=encoding)[0].experiences.topic
    except ValueError as error:
        outcome = str(error)
    assert outcome == topic or "--encoding" in outcome
    assert read_inputs(tmp_path / "rows.csv", encoding, {})[0].experiences.topic == topic


@pytest.mark.parametrize("topic", ["山", "München", "café", "à Paris", "30°", "одиночество"])
def test_one_short_row_of_utf8_needs_no_flag(read, topic):
    assert read(f"topic\n{topic}\n")[0].experiences.topic == topic


def test_a_column_that_is_not_read_is_named(read, caplog):
    read("topic,photos\n春,a.jpg")
    assert "not read: photos. Those that are: topic, images, texts" in caplog.text


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_every_option_of_a_request_is_honoured(read, name):
    row = {"topic": "春", "images": ["b.jpg", "a.jpg"], "order": "name", "pick": 2, "lines": 4.0, "rhyme": False}
    row |= {"poem": "甲/乙/丙/丁", "rewrite": [2, 4], "avoid": ["老", "病"], "style": "plain"}
    csv.writer(text := io.StringIO()).writerows([row, row.values()])
    (request,) = read(text.getvalue() if name == "rows.csv" else json.dumps(row), name, lines=8, rhyme="江")
    assert request.shape == Shape(lines=4, rhyme=False, poem="甲/乙/丙/丁", rewrite=[2, 4])
    assert (request.pick, request.avoid, request.style) == (2, ["老", "病"], "plain")
    assert [path[-5:] for path in request.experiences.images] == ["a.jpg", "b.jpg"]


def test_a_whole_number_may_be_spelt_as_a_spreadsheet_shows_it(read):
    assert {one.shape.lines for one in read("topic;lines\n春;4\n春;4.0\n春;4,00\n春;4E+00\n春;４")} == {4}
    with pytest.raises(ValueError, match=r"lines is '4\.5'.*lines is '4,000'.*lines is 'inf'"):
        read("topic;lines\n春;4.5\n春;4,000\n春;inf")


def test_a_blank_cell_gives_no_option(read):
    nan = '{"topic": "春", "images": NaN, "texts": null, "template": " ", "form": NaN, "lines": NaN}'
    plain = read("topic\n春", lines=6)
    assert read("topic,images,template,form,lines\n春,NaN,\u3000,nan,", lines=6) == plain
    assert read(nan, "rows.jsonl", lines=6) == plain
    assert plain[0].shape == Shape(lines=6)


@pytest.mark.parametrize(
    "table",
    [
        'My poems, May\n\nTopic,Images,Texts\n春,a.jpg|b.jpg,"月, 光|海"',
        'Topic\ntopic;images;texts\n春;"a.jpg;b.jpg";"月, 光;海"',
        'topic, images, texts\n春, a.jpg | b.jpg, "月, 光|海"',
        """,topic,images,texts\n0,春,"['a.jpg', 'b.jpg']","['月, 光', '海']\"""",
        """topic,images,texts\n春,['a.jpg' 'b.jpg'],"['月, 光'\n '海']\"""",
        '```csv\ntopic,images,texts\n春,a.jpg|b.jpg,"月, 光|海"\n```\n',
    ],
    ids=["title", "a title like a column", "spaces", "pandas", "numpy", "from a chat"],
)
def test_an_untidy_table_gives_the_same_requests(read, table):
    assert read(table) == read('{"topic": "春", "images": ["a.jpg", "b.jpg"], "texts": ["月, 光", "海"]}', "a.jsonl")


def test_a_semicolon_parts_texts_unless_one_picture_has_them(read):
    assert [one.experiences.texts for one in read("texts,images\n山;水,\n山;水,a.jpg")] == [["山", "水"], ["山;水"]]


def test_a_name_may_start_with_a_tilde(read, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    expected = [str(tmp_path / "~IMG_1.jpg"), str(tmp_path / "a.jpg")]
    assert read("images\n~IMG_1.jpg|~/a.jpg")[0].experiences.images == expected
    with pytest.raises(ValueError, match=r"~IMG_2.jpg: there is no such picture"):
        read("images\n~IMG_2.jpg")


def test_a_workbooks_first_sheet_is_read_as_requests_and_as_a_corpus(read, tmp_path):
    rows = [["Requests"], [], ["Topic", "Lines", "Rhyme"], [2024, 6, False]]
    assert read_inputs(save_workbook(tmp_path / "a.xlsx", rows), None, {}) == read("topic,lines,rhyme\n2024,6,no")
    (songs := tmp_path / "songs").mkdir()
    save_workbook(songs / "a.XLSX", [["title", "lyrics"], ["故乡", "月光\n海风"]])
    (songs / "~$a.xlsx").write_text("Excel's lock")
    (songs / "old.xls").touch()
    counts = Counter()
    assert [work[:2] for work in Corpus([str(songs)]).read(counts)] == [("故乡", ["月光", "海风"])]
    assert counts["broken_files"] == 1


def test_mistakes_are_named_by_the_rows_that_a_spreadsheet_shows(read, tmp_path):
    rows = [["Title"], [], ["topic", "lines"], ["春\n江", 4], [], ["月", "x"], ["秋", "many"]]
    csv.writer(text := io.StringIO()).writerows(rows)
    with pytest.raises(ValueError, match=r"row 6: lines is 'x'.*row 7: lines is 'many'"):
        read(f"sep=,\n{text.getvalue()}")
    with pytest.raises(ValueError, match="row 7: lines is 'many'"):
        read_inputs(save_workbook(tmp_path / "a.xlsx", rows), None, {})
    with pytest.raises(ValueError, match="row 3: lines is 'many'"):
        read('{"topic": "春"}\n\n{"topic": "秋", "lines": "many"}', "rows.jsonl")


def test_a_repeated_column_is_named_on_one_line(read):
    with pytest.raises(ValueError, match="two columns are named my notes"):
        read('topic,"my\nnotes","My\nNotes"\n春,,')


def test_a_long_cell_and_quotation_marks_in_tsv_are_valid(tmp_path):
    (path := tmp_path / "a.tsv").write_text(f'title\ttext\n"Ode" to joy\t{"a" * 200_000}\n"Open\t"b\n""c"""\n')
    assert [tuple(row.values()) for _, row in read_rows(path)] == [('"Ode" to joy', "a" * 200_000), ('"Open', 'b\n"c"')]


def test_a_pools_metadata_may_be_in_any_letter_case(tmp_path):
    (save_pool(tmp_path, 5) / "metadata.jsonl").unlink()
    (tmp_path / "Metadata.CSV").write_text("File_Name,Text\n1.png,月光", "utf-8")
    assert [one.text for one in read_pool([tmp_path], Counter())] == ["", "月光", "", "", ""]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"a" * 2001, "over the limit of 2,000 bytes"),
        ("a.csv.gz", gzip.compress(b"a" * 2001), "over the limit of 2,000 bytes"),
        ("a.csv.gz", gzip.compress(b"a" * 2000) + gzip.compress(b"a"), "over the limit of 2,000 bytes"),
        ("a.csv", b"a,b,c,d", "over the limit of 3"),
        ("a.json", b"[" * 1900, "nested too deeply"),
        ("a.xlsx", b"topic", "not a whole Excel workbook"),
    ],
    ids=range(6),
)
def test_a_table_past_a_limit_is_refused(tmp_path, refusal, monkeypatch, name, content, cause):
    monkeypatch.setattr(text_files, "MAX_BYTES", 2000)
    monkeypatch.setattr(grids, "MAX_COLUMNS", 3)
    (tmp_path / name).write_bytes(content)
    assert cause in refusal("write", "--input", tmp_path / name)


CELLS = st.text("春a,;\t\n\"' |", max_size=6).map(lambda text: f"{text}春".lstrip(" "))


@given(st.lists(st.tuples(CELLS, CELLS), max_size=4), st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-16"]))
def test_what_a_spreadsheet_writes_is_read_back(tmp_path_factory, rows, delimiter, encoding):
    with (path := tmp_path_factory.mktemp("table") / "a.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["My table"], ["Title", "Text"], *rows])
    expected = [(number, {"title": title, "text": text}) for number, (title, text) in enumerate(rows, 3)]
    assert list(read_rows(path, known=("title", "text"))) == expected


@given(st.lists(st.none() | st.text("春a'\"\\\n, []", max_size=5), max_size=4), st.sampled_from([repr, json.dumps]))
def test_a_written_list_is_read_back(items, write):
    assert read_list(write(items)) == items


VALUES = st.recursive(st.none() | st.floats() | st.booleans() | st.text("4春|['~", max_size=4), st.lists, max_leaves=3)


@given(st.dictionaries(st.sampled_from(["images", "texts", "lines", "rhyme", "poem", "rewrite", "include"]), VALUES))
def test_any_row_gives_a_plan_or_a_refusal_that_names_it(tmp_path_factory, pipe, row):
    path = save_rows(tmp_path_factory.mktemp("table") / "a.jsonl", [{"topic": "春", **row}])
    try:
        outcome = pipe.preprocess(read_inputs(path, None, {}))[0].title
    except ValueError as error:
        outcome = str(error)
    assert outcome == "春" or outcome.startswith(f"{path}, row 1: ")
