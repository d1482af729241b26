"""A sheet of 40 acrostics for the blind rating: `python benchmarks/acrostics.py SHEET.csv`."""

import sys
from itertools import cycle
from pathlib import Path

from mmtg import load_pipeline
from mmtg.evaluation.blind_entries import ceiling_entries
from mmtg.evaluation.blind_rating import Entry, write_blind_sheet
from mmtg.training.plain.corpus import read_plain_poems

CORPUS = Path(__file__).parents[1] / "corpora" / "zh-occasions.jsonl.gz"
NAMES = """子轩 欣怡 浩然 雨桐 建国 秀英 志强 丽娟 晓明 婷婷 俊杰 思琪 海燕 文博 佳慧
王小明 李雪梅 张伟 刘芳 陈嘉怡 杨天宇 黄美玲 赵一鸣 周若曦 吴春华 林可欣 马国庆 高飞 何静 孙悦"""
TOPICS = ("生日快乐", "送给好朋友", "我喜欢你", "毕业快乐", "谢谢你")
GREETINGS = "生日快乐 新年快乐 新婚快乐 早日康复 一路平安 金榜题名 万事如意 我想你了 妈妈我爱你 老师辛苦了"


def main(sheet: Path) -> None:
    asked = [{"acrostic": name, "topic": topic} for name, topic in zip(NAMES.split(), cycle(TOPICS))]
    asked += [{"acrostic": greeting} for greeting in GREETINGS.split()]
    entries = [
        Entry("acrostics", f"{one.get('topic', '')}（藏头：{one['acrostic']}）", [], poems[0]["lines"])
        for one, poems in zip(asked, load_pipeline()(asked, seed=0))
    ]
    learnt = [line for poem in read_plain_poems(sorted(CORPUS.parent.glob("zh-*.jsonl.gz"))) for line in poem.lines]
    write_blind_sheet(entries + ceiling_entries(CORPUS, 0), learnt, sheet, sheet.with_suffix(".key.json"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
