"""Poems that people paste, and the script that they come back in."""

import pytest

from mmtg.processing.templates import Shape

NIGHT = ["床前明月光", "疑是地上霜", "举头望明月", "低头思故乡"]
STORK = ["白日依山尽", "黄河入海流", "欲穷千里目", "更上一层楼"]
BAIDI = "朝辞白帝彩云间，千里江陵一日还。两岸猿声啼不住，轻舟已过万重山。"


@pytest.fixture
def rhymes(pipe):
    """Whether a revision plans its new line to rhyme with a character."""

    def rhymes(poem, number, character, **options):
        plan = pipe.processor.plan({"poem": poem, "rewrite": [number], **options})
        return plan.template[number - 1].rhyme == pipe.processor.speller.prosody.rhymes.sure(character) > 0

    return rhymes


@pytest.mark.parametrize(
    "pasted",
    [
        "{}，{}。{}，{}。",
        "{} {}\u3000{}  {}",
        "{},{}.\r\n{}, {}!\r\n",
        "“{}，{}。”\n\n「{}；{}？」",
        "{}/{}／{}、{}……",
    ],
)
def test_punctuation_spaces_and_line_breaks_end_a_line(pasted):
    assert Shape(poem=pasted.format(*NIGHT)).poem_lines == NIGHT


def test_latin_script_keeps_its_spaces_and_punctuation():
    lines = ["The sea, the sea;", "想你 my love", "'Tis night."]
    assert Shape(poem="\n".join(lines)).poem_lines == lines


def test_a_tune_runs_over_a_pause():
    assert Shape(poem="怒发冲冠，凭栏处、潇潇雨歇。", tune="满江红").poem_lines == ["怒发冲冠", "凭栏处潇潇雨歇"]


@pytest.mark.parametrize(
    ("form", "poem", "rhyme"),
    [
        ("七绝", "月落乌啼霜满天，江枫渔火对愁眠。姑苏城外寒山寺，夜半钟声到客船。", "山"),
        ("七绝", BAIDI, "山"),
        ("七绝", "曾栽杨柳江南岸，一别江南两度春。遥忆青青江岸上，不知攀折是何人。", "春"),
        ("七绝", "独在异乡为异客，每逢佳节倍思亲。遥知兄弟登高处，遍插茱萸少一人。", "春"),
        ("五绝", "林暗草惊风，将军夜引弓。平明寻白羽，没在石棱中。", "东"),
        ("五绝", "花明绮陌春，柳拂御沟新。为报辽阳客，流芳不待人。", "春"),
        (
            "五律",
            "城阙辅三秦，风烟望五津。与君离别意，同是宦游人。海内存知己，天涯若比邻。为君歧路立，儿女共沾巾。",
            "春",
        ),
    ],
)
def test_each_standard_pattern_is_accepted(rhymes, form, poem, rhyme):
    assert rhymes(poem, 4, rhyme, form=form)


@pytest.mark.parametrize(
    ("poem", "rhyme"),
    [
        (BAIDI, "山"),
        (BAIDI.replace("万重山", "万重江"), "山"),
        ("秦时明月照，万里人未还。但使飞将在，不教度阴山。", "山"),
        ("白发三千丈，缘愁似个长。不知明镜里，何处得秋霜。", "江"),
        ("今夜鄜州月，闺中只独看。遥怜小儿女，未解忆长安。", "山"),
    ],
)
def test_a_kept_rhyme_word_takes_the_reading_of_the_other_lines(rhymes, poem, rhyme):
    assert rhymes(poem, 4, rhyme)


def test_a_new_line_takes_its_own_stanzas_rhyme(rhymes):
    unrhymed = [*STORK[:3], "更上一层天"]
    assert rhymes([*NIGHT, *NIGHT, *STORK], 12, "秋")
    assert rhymes("\n".join([*NIGHT, "", *unrhymed]), 8, "秋")
    assert rhymes([*NIGHT, *NIGHT[:2], *STORK[:2], *unrhymed], 12, "秋", text=["江"] * 6)
    assert rhymes("\n\n".join([*NIGHT[:3], "低头思故人"]), 4, "江")


@pytest.mark.parametrize("traditional", [False, True])
def test_kept_lines_come_back_as_given(pipe, traditional):
    poem = "牀前明月光，疑是地上霜。舉頭望明月，低头思故鄉。"
    lines = pipe(poem=poem, rewrite=2, traditional=traditional, seed=0)[0]["lines"]
    assert [lines[0], *lines[2:]] == ["牀前明月光", "舉頭望明月", "低头思故鄉"]


def test_an_acrostic_needs_no_topic_and_loses_its_punctuation(run, trained):
    lines = run("write", "--model", trained, "--acrostic", "生日，快乐！").split()
    assert [line[0] for line in lines] == list("生日快乐")


def test_traditional_verse_is_spelt_as_the_poets_spelt_it(pipe):
    plan = pipe.processor.plan({"topic": "于岳余", "lines": 6})
    written = ["万里倚阑干", "征人望征鸿", "家住在长干", "象征在梦里", "秋千万里云", "于岳余万里"]
    assert plan.spell(written, True)[:4] == ["萬里倚闌干", "征人望征鴻", "家住在長干", "象徵在夢裏"]
    assert [line[-3:] for line in plan.spell(written, True)[4:]] == ["萬里雲", "余萬里"]
