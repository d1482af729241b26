"""Lyric and poem files as people save them."""

import gzip
import json
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parts import save_rows

from mmtg.data.lyrics import read_lyric
from mmtg.data.passages import Work, assign_splits, couplet_keys, cut_passages

LINES = ["月光落在窗前", "想你 my love", "他说：再见", "風吹過了山岡"]
LRC = f"""[ti:故乡]
[ar:某乐队]
[00:00.00]作词：某人
[00:01.00]作曲 : 某人
[00:02]编曲/和声：某人

[Chorus]
[00:10]{LINES[0]}
[00:20.50]<00:20.50>想<00:21.00>你 <00:21.30>my <00:22.00>love
[00:25.00]【副歌】
[01:02.003]{LINES[3]}
[00:30.100]{LINES[2]}
"""


@pytest.fixture
def passages(run):
    return lambda *args: [json.loads(line) for line in run("dataset", "passages", *args).splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_lrc_file_gives_clean_lines_in_time_order(passages, tmp_path, encoding, newline):
    (tmp_path / "a.LRC").write_text(LRC, encoding, newline=newline)
    assert passages(tmp_path) == [{"topic": "故乡", "lines": LINES}]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("big5", "床前明月光\n疑是地上霜\n舉頭望明月\n低頭思故鄉"),
        ("big5", "風吹過了山岡\n我還在這裡等你"),
        ("gbk", "床前明月光\n疑是地上霜\n举头望明月\n低头思故乡"),
        ("gbk", "风吹过了山冈\n我还在这里等你"),
    ],
)
def test_a_short_txt_file_is_one_work_named_by_its_file(passages, tmp_path, encoding, text):
    (tmp_path / "静夜思.txt").write_text(text, encoding)
    expected = [{"topic": "静夜思", "lines": text.split()}]
    assert passages(tmp_path) == passages(tmp_path, "--encoding", encoding) == expected


def test_a_line_with_several_times_comes_at_each():
    assert read_lyric("[00:01][00:03.5]甲\n[00:02]乙\n[00:04]丙")[1] == ["甲", "乙", "甲", "丙"]


@given(st.lists(st.tuples(st.integers(0, 5999), st.text("春江花月", min_size=1, max_size=5)), unique_by=lambda x: x[0]))
def test_timed_lines_come_in_time_order(timed):
    text = "\n".join(f"[{time // 60:02}:{time % 60:02}]{line}" for time, line in timed)
    assert read_lyric(text)[1] == [line for _, line in sorted(timed)]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "b.csv", "a.json", "a.jsonl", "a.jsonl.gz", "a.parquet"])
def test_every_kind_of_table_gives_the_same_passages(passages, tmp_path, name):
    text, path = "\n".join(LINES), tmp_path / name
    row = json.dumps({"Topic": "故乡", "TEXT": text})
    if separator := {"a.csv": ",", "a.tsv": "\t", "b.csv": ";"}.get(name):
        path.write_text(f'sep={separator}\nTitle{separator}Lyrics\n{separator}\n故乡{separator}"{text}"\n\n', "utf-8")
    elif name == "a.parquet":
        pq.write_table(pa.table({"title": ["故乡"], "lines": [LINES]}), path)
    else:
        content = (f"[{row}]" if name == "a.json" else f"\n{row}\n\n").encode()
        path.write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    assert passages(path) == [{"topic": "故乡", "lines": LINES}]


def test_other_columns_are_refused_with_their_flag(passages, refusal, tmp_path):
    path = save_rows(tmp_path / "a.jsonl", [{"name": "故乡", "words": LINES}])
    assert "The columns are: name, words. Name one with --lines-column" in refusal("dataset", "passages", path)
    assert passages(path, "--lines-column", "Words", "--topic-column", "name") == [{"topic": "故乡", "lines": LINES}]


def test_one_broken_file_is_named_and_the_rest_are_read(passages, tmp_path, caplog):
    (tmp_path / "good.lrc").write_text(LRC, "utf-8")
    (tmp_path / "bad.jsonl").write_text('{"title": ')
    assert len(passages(tmp_path)) == 1
    assert "bad.jsonl" in caplog.text
    assert "broken files: 1" in caplog.text


@given(st.lists(st.lists(st.sampled_from("甲乙丙丁戊己庚辛壬癸子丑寅卯"), min_size=2, max_size=22), max_size=40))
def test_no_work_and_no_couplet_is_in_two_splits(works):
    counts = Counter()
    splits = {}
    for split, passage in assign_splits(cut_passages((Work("", lines) for lines in works), counts), counts):
        for key in (f"work {passage.work}", *couplet_keys(passage.lines)):
            assert splits.setdefault(key, split) == split
    assert counts["passages"] == sum(counts[name] for name in ("train", "validation", "test", "overlapping"))


def test_couplets_are_split_on_request(passages, tmp_path):
    path = save_rows(tmp_path / "a.json", [{"title": "静夜思", "paragraphs": ["床前明月光，疑是地上霜。"]}])
    assert passages(path, "--lines-column", "paragraphs", "--split-lines")[0]["lines"] == ["床前明月光", "疑是地上霜"]
