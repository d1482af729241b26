import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtg.reading import annotate, read_words, syllables


@pytest.mark.parametrize(
    ("line", "reading"),
    [
        ("音乐响起真快乐", "yīn yuè xiǎng qǐ zhēn kuài lè"),
        ("一只蜻蜓飞得慢", "yī zhī qīng tíng fēi de màn"),
        ("萬里長征人未還", "wàn lǐ cháng zhēng rén wèi huán"),
        ("孩子长大路还长", "hái zi zhǎng dà lù hái cháng"),
        ("Amy，绿女！", "Amy lǜ nǚ"),
    ],
)
def test_a_character_is_read_as_its_word_is(line, reading):
    assert annotate([line]) == {"pinyin": [reading]}


def test_a_gloss_gives_each_word_as_typed_with_its_everyday_sense():
    (words,) = annotate(["媽媽杯里有咖啡。"], pinyin=False, gloss=True)["gloss"]
    assert [one["word"] for one in words] == ["媽媽", "杯", "里", "有", "咖啡"]
    assert words[-1] == {"word": "咖啡", "pinyin": "kā fēi", "english": "coffee"}
    assert "inside" in words[2]["english"] or "interior" in words[2]["english"]


@given(st.text(st.sampled_from("长行得了银大萬裡，a 7🎂𠀀鿿") | st.characters(), max_size=20))
def test_the_words_are_the_line_and_each_character_has_one_syllable(line):
    assert "".join(word.text for word in read_words(line)) == line
    assert len(syllables(line)) == len(line)


def test_a_pasted_poem_is_read_and_glossed_by_the_checker(run):
    poem = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"
    assert "\nhuáng hé rù hǎi liú\n  黄河 huáng hé: Yellow River" in run("check", poem, "--pinyin", "--gloss")
    assert json.loads(run("check", poem, "--pinyin", "--json"))["pinyin"][0] == "bái rì yī shān jìn"
