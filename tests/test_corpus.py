"""Lyric and poem files as people save them."""

import gzip
import json
import sys
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parts import save_rows

from mmtg.data.lyrics import LONGEST_LINE, read_lyric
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


SUNG = ["清晨的车站没有人", "I say: all is well", "母亲站在老树下面"]


@pytest.mark.parametrize(
    "lyric",
    [
        '{"t":0,"c":[{"tx":"作词: "},{"tx":"甲乙"}]}\n[00:10.50]@\n[00:15.50]@\n[00:20.50]@',
        "[00:00.00-1] 作词 : 甲乙\n[00:05.00]未经著作权人许可 不得翻唱\n"
        "[00:10]@\n[00:11]纯音乐，请欣赏\n[00:15]@\n[00:20]@",
        "[00:01]© 2020 A Label\n[00:02]Instrumental\n[00:10]@\n[00:15]@\n[00:20]@\n[00:25]本歌曲来自某平台",
        "[00:10]男：@\n[00:15]F: @\n[00:18]（女）\n[00:20]【合】@",
        "[ti:车站]\n[ar:甲乙/丙丁]\n[00:00]车站 - 甲乙\n[00:10]甲乙：@\n[00:12]丙丁：\n[00:15]@\n[00:20]丙丁: @",
        "[00:00:10.50]@\n[00:59:59.00]@\n[01:00:01.00]@",
        "[10000,3000](10000,300,0)@\n[15000,3000]<0,300,0>@\n[20000,3000]@(20000,300)",
        "[00:00.00]@\n[00:00.00]@\n[00:00.00]@",
        "12 ContributorsTranslations车站 Lyrics[Verse 1]\n@\nSee 甲乙 LiveGet tickets as low as $40\n"
        "You might also like@\n@27Embed",
        "车站歌词下载\n@\n更多更详尽歌词 在 ※ Mojim.com 魔镜歌词网\n@\n广告\n@\n感谢 某人 提供歌词\n"
        "Writer(s): A. Person",
    ],
    ids=["json", "notices", "rights", "duet", "names", "hours", "words", "unsynchronised", "genius", "mojim"],
)
def test_only_what_is_sung_is_kept(lyric):
    for line in SUNG:
        lyric = lyric.replace("@", line, 1)
    assert read_lyric(lyric)[1] == SUNG


@pytest.mark.parametrize("translation_follows", [True, False])
def test_a_translation_is_counted_and_left_out(passages, tmp_path, caplog, translation_follows):
    rows = [f"[00:1{time}.50]{line}" for lines in (SUNG, "abc") for time, line in enumerate(lines)]
    order = (0, 3, 1, 4, 2, 5) if translation_follows else range(6)
    (tmp_path / "a.lrc").write_text("\n".join(rows[index] for index in order), "utf-8")
    assert passages(tmp_path)[0]["lines"] == SUNG
    assert "such as translations, are left out: 3" in caplog.text


def test_damaged_and_endless_lines_are_counted_and_not_learnt(passages, tmp_path, caplog):
    lost = ["白日□山尽", "□□□□□", "金{钅其}入海流", "欲穷\ufffd里目", "更上\ud83d层楼"]
    row = {"title": "登\udc00楼", "lines": [*SUNG, *lost, "长" * (LONGEST_LINE + 1)]}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    assert passages(tmp_path) == [{"topic": "登楼", "lines": SUNG}]
    assert "lost character are left out: 5" in caplog.text
    assert "characters are left out: 1" in caplog.text


@pytest.mark.skipif(sys.platform != "linux", reason="names are Unicode there")
def test_a_file_name_that_is_not_utf8_stops_nothing(passages, tmp_path):
    (tmp_path / "song\udcff.txt").write_text("\n".join(SUNG), "utf-8")
    assert passages(tmp_path) == [{"topic": "song", "lines": SUNG}]


@pytest.mark.parametrize(
    ("names", "topic"),
    [
        ({"title": "夜思"}, "夜思"),
        ({"rhythmic": "菩萨蛮"}, ""),
        ({"title": "菩萨蛮 其一", "rhythmic": "菩萨蛮"}, ""),
        ({"title": "菩萨蛮·夜思", "rhythmic": "菩萨蛮"}, "夜思"),
    ],
)
def test_chinese_poetrys_own_files_need_no_flag(passages, tmp_path, names, topic):
    rows = [{"author": "某人", "paragraphs": ["怒发冲冠，凭栏处、潇潇雨歇。", "抬望眼，□□长啸。"], **names}]
    (tmp_path / "ci.song.0.json").write_text(json.dumps(rows, indent=2))
    assert passages(tmp_path) == [{"topic": topic, "lines": ["怒发冲冠", "凭栏处潇潇雨歇", "抬望眼"]}]


def test_a_first_row_may_lack_its_title(passages, tmp_path):
    rows = [
        {"author": "某人", "lines": SUNG},
        {"title": "故乡", "lines": LINES},
        {"title": float("nan"), "lines": SUNG},
    ]
    assert [one["topic"] for one in passages(save_rows(tmp_path / "a.jsonl", rows))] == ["", "故乡", ""]


PIECES = [*"[]<>(){}:：.,-\n\r 01男春a□\ud800", "[00:01]", "[1:2:3.4]", "[5,6]", "[ti:", "[ar:", "作词", "Embed"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join), st.booleans())
def test_any_text_gives_clean_lines(text, split):
    title, lines = read_lyric(text, split=split)
    assert title.encode().decode() == title.strip()
    for line in lines:
        assert line.encode().decode().splitlines() == [line.strip()]
        assert any(map(str.isalnum, line))
        assert "□" not in line
