"""English forms, rhymes and words, on a tiny model with random weights and the bundled tables.

Such a model prefers nothing, so whatever holds here is enforced. Most of its words are several tokens.
"""

import json
import re

import parts
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoConfig, AutoModelForCausalLM, GenerationConfig, PreTrainedTokenizerFast

from mmtg import MMTGModel, load_pipeline
from mmtg.demo.offer import offer_of
from mmtg.evaluation.blind_rating import find_copies
from mmtg.loading import BUNDLED
from mmtg.loading.pipeline import LoadedPipeline
from mmtg.modeling import lexicon
from mmtg.modeling.recital import LearntLines
from mmtg.processing import english_lexicon
from mmtg.processing.english import English, as_searched, spell_number
from mmtg.processing.english_forms import rhyme_groups
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.processing.pronouncing import words_of
from mmtg.publishing.exporting import save_model

TABLES = json.loads((BUNDLED["en"] / "processor_config.json").read_bytes())["english"]
ENGLISH = English(TABLES)
POEM = [
    "The candles shine upon the cake,",
    "And all your friends are near.",
    "We sing a song for you today",
    "And wish you joy all year.",
]


@pytest.fixture(scope="module")
def decoder(tmp_path_factory):
    torch.manual_seed(0)
    trained, folder = ByteLevelBPETokenizer(), tmp_path_factory.mktemp("decoder")
    trained.train_from_iterator(
        [" " + TABLES["vocabulary"], " " + TABLES["vocabulary"].title()], 1500, show_progress=False
    )
    PreTrainedTokenizerFast(tokenizer_object=trained._tokenizer).save_pretrained(folder)
    AutoModelForCausalLM.from_config(AutoConfig.for_model(**parts.LLAMA, vocab_size=1503)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def poet(decoder, tmp_path_factory):
    encoder = parts.save_encoder(tmp_path_factory.mktemp("encoder"), size=768)
    tokenizer = PreTrainedTokenizerFast.from_pretrained(decoder)
    processor = MMTGProcessor(tokenizer, encoder, max_line_length=60, subwords=True, english=TABLES)
    options = {"vocabulary_bridge": True, "counts_syllables": True, "max_line_length": 60, **processor.token_ids}
    model = MMTGModel.from_decoder(
        AutoModelForCausalLM.from_pretrained(decoder), embedding_size=768, hidden_size=8, **options
    )
    model.token_table.fill(torch.randn(1503, 768))
    model.generation_config = GenerationConfig(do_sample=True, search="line", candidates=2, score_weights={"fit": 0})
    return LoadedPipeline(model.eval(), processor=processor, device="cpu")


def write(poet, topic="the sea", **options):
    return poet(topic, **{"seed": 0} | options)[0]["lines"]


def rhymes(lines):
    """The pairs of lines that rhyme, counted from 1."""
    pairs = ((first, at) for at in range(len(lines)) for first in range(at))
    return {(first + 1, at + 1) for first, at in pairs if ENGLISH.dictionary.rhyme(lines[first], lines[at])}


def is_iambic(line, length):
    """Whether it can be said in so many syllables, and one that hangs over, with no long word's stress off the beat."""
    ways = {""}
    for word in words_of(line):
        ways = {way + (own if len(own) > 1 else "2") for way in ways for own in ENGLISH.dictionary[word].stresses}
    return any("1" not in way[2::2] and len(way) == length + way.endswith("10") for way in ways)


@pytest.mark.parametrize(
    ("options", "pairs", "lengths"),
    [
        ({}, {(2, 4)}, [8, 6, 8, 6]),
        ({"scheme": "aabb", "form": "Quatrain"}, {(1, 2), (3, 4)}, [8] * 4),
        ({"scheme": "ABAB", "search": "stanza"}, {(1, 3), (2, 4)}, [8, 6, 8, 6]),
        ({"lines": "4,6,12", "do_sample": False}, {(1, 2), (1, 3), (2, 3)}, [4, 6, 12]),
        ({"form": "sonnet"}, {(1, 3), (2, 4), (5, 7), (6, 8), (9, 11), (10, 12), (13, 14)}, [10] * 14),
    ],
)
def test_a_poem_keeps_its_scheme_and_its_beat_and_ends_its_sentence(poet, options, pairs, lengths):
    lines = write(poet, **options)
    assert rhymes(lines) >= pairs
    assert all(is_iambic(*own) for own in zip(lines, lengths, strict=True)), lines
    assert all(re.fullmatch(r"[A-Z][A-Za-z' ,;]+[.!?]?", line) for line in lines), lines
    assert all(word in ENGLISH.dictionary for line in lines for word in words_of(line))
    assert lines[-1][-1] in ".!?"


def test_a_haiku_has_its_syllables_and_keeps_them_when_it_is_revised(poet):
    lines = write(poet, form="haiku")
    for poem in (lines, write(poet, poem=lines, rewrite=[2], seed=1)):
        assert all(count in ENGLISH.dictionary.counts(line) for count, line in zip((5, 7, 5), poem, strict=True))


@settings(max_examples=5)
@given(
    st.text("abcdefghijklmnopqrstuvwxyz", min_size=1, max_size=5),
    st.lists(st.sampled_from(["Emma", "lake", "Zoë", "twenty-one", "60", "Dad's"]), max_size=1),
    st.integers(0, 99),
)
def test_an_acrostic_opens_with_real_words_and_what_is_included_arrives(poet, acrostic, include, seed):
    lines = write(poet, acrostic=acrostic, include=include, seed=seed)
    assert "".join(line[0] for line in lines).lower().startswith(acrostic)
    assert all(words_of(line)[0] in ENGLISH.dictionary or words_of(line)[0] in str(include) for line in lines)
    assert all(word.lower() in " ".join(lines).lower() for word in include)


def test_many_words_can_be_included_and_a_rhyme_given(poet):
    words = ["Siobhan", "umbrella", "day", "tea", "garden", "red"]
    lines = write(poet, include=words, rhyme="light")
    assert {word.lower() for word in words} <= set(words_of(" ".join(lines).lower()))
    assert {ENGLISH.rhyme_of(words_of(line)[-1]) for line in lines[1::2]} == {ENGLISH.rhyme_of("light")}


def test_a_word_never_rhymes_with_itself_or_one_that_sounds_the_same(poet):
    favoured = poet.processor.speller.as_typed([" sea see", " Sea See"])
    bias = [[[token], 20.0] for token in {*favoured[0]}]
    for seed in range(2):
        lines = write(poet, rhyme="sea", seed=seed, sequence_bias=bias)
        assert len({words_of(line)[-1] for line in lines[1::2]} & {"sea", "see"}) < 2
        assert (2, 4) in rhymes(lines)


def writable(poet, **request):
    inputs = poet.processor(**request)
    table = lexicon.Lexicon(inputs["lexicon"][0])
    return {poet.processor.tokenizer.decode(row[row >= 0]).strip() for row in table.tokens}


def test_the_lexicon_has_what_was_typed_and_lacks_what_is_avoided_or_unfit(poet):
    words = writable(poet, topic="Priya's 30th birthday with her mother", text=["on a trampoline"], avoid=["love"])
    assert {"Priya", "Priya's", "thirty", "Mom", "trampoline", "cake"} <= words
    assert not {"love", "Loved", "loving", "gone", "forty", "Dad", "sister", "Emma", "priya"} & words
    assert "gone" in writable(poet, topic="a birthday, now that winter has gone")


@pytest.mark.parametrize(
    ("topic", "occasion"),
    [
        ("Tom and Ann are getting married", "wedding"),
        ("my love's birthday", "birthday"),
        ("in memory of Grandpa", "remembrance"),
        ("remembering our first date", "love"),
        ("our new puppy", "pet"),
        ("a ripe quince", "everyday"),
    ],
)
def test_the_occasion_is_inferred(topic, occasion):
    assert ENGLISH.occasions.infer(as_searched(topic)) == occasion


def test_names_and_facts_are_a_topics_keywords():
    assert ENGLISH.keywords("A day with Rose in Lisbon, on her 21st")[:3] == ["Rose", "Lisbon", "twenty-first"]
    assert ENGLISH.names_in("A Red Rose For Imran") == ["Imran"]
    assert ENGLISH.names_in("Snorkelling at last. Priya came too") == ["Priya"]
    assert [*map(spell_number, ("7", "12th", "40th", "100", "2024"))] == [
        "seven",
        "twelfth",
        "fortieth",
        "hundred",
        "2024",
    ]


def test_the_scorers_prefer_a_poem_that_names_its_topic_and_notes(poet):
    weights = {"fit": 0, "named_topic": 1, "named_steps": 1, "repeated_words": -1}
    request = {"topic": "candles", "text": ["friends", "a whale"], "poem": [*POEM[:2], "The candles and the cake", "x"]}
    (poem,) = poet(**request, rewrite=[4], seed=0, score_weights=weights, avoid=["whale"], rhyme=False)
    assert (poem["scores"]["named_topic"], poem["scores"]["named_steps"]) == (1, 1)
    assert poem["scores"]["repeated_words"] <= -2 / 4


def test_a_revision_keeps_the_other_lines_and_the_rhyme(poet):
    for number in (2, 4):
        lines = write(poet, poem=" / ".join(POEM), rewrite=[number])
        assert [at for at, own in enumerate(zip(POEM, lines, strict=True), 1) if own[0] != own[1]] == [number]
        assert (2, 4) in rhymes(lines)
        assert is_iambic(lines[number - 1], 6)
    lines = write(
        poet, poem=["The moon is shining on the sea,", "And you are sailing home to me.", "The stars are out tonight"]
    )
    assert rhymes(lines) >= {(1, 2), (3, 4)}
    assert (1, 2) in rhymes(["A year", write(poet, poem=["I wish that you were here"], scheme="AABB")[1]])
    with pytest.warns(UserWarning, match="no rhyme for orange"):
        assert write(poet, poem=["I ate", "A ripe orange"])[1] == "A ripe orange"


def test_an_album_is_written_in_stanzas_and_a_batch_as_each_alone(poet):
    shown = []
    (poem,) = poet(images=sorted(parts.PHOTOS.iterdir())[:6], seed=0, on_lines=shown.append)
    assert rhymes(poem["lines"]) >= {(at, at + 1) for at in range(1, 12, 2)}
    assert [text for _, text in shown[-1]] == poem["lines"]
    assert all(text in poem["lines"] for lines in shown for _, text in lines)
    rows = [{"topic": "Imran", "seed": 1}, {"topic": "the sea", "form": "haiku", "seed": 2}]
    assert poet(rows, search="stanza") == [poet(row, search="stanza") for row in rows]


def test_it_is_exported_with_its_tables_and_scores_a_target(poet, tmp_path):
    save_model(tmp_path, poet.model, poet.processor)
    remote = load_pipeline(tmp_path, trust_remote_code=True)
    assert write(remote, scheme="ABAB") == write(poet, scheme="ABAB")
    inputs = poet.processor(topic="a birthday", text_target=POEM)
    told = poet.processor.tokenizer.decode(inputs["input_ids"][0])
    assert told.startswith("# birthday: a birthday<|poem|> The candles")
    assert poet.model(**inputs).loss.isfinite()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"tune": "浣溪沙"}, "--tune is for Chinese"),
        ({"rhyme_book": "cilin"}, "--rhyme-book is for Chinese"),
        ({"traditional": True}, "--traditional is for Chinese"),
        ({"pinyin": True}, "--pinyin is for Chinese"),
        ({"form": "七绝"}, "Leave --form out"),
        ({"style": "lyric"}, "Leave --style out"),
        ({"template": "___"}, "Leave --template out"),
        ({"rhyme": "江"}, "not an English word"),
        ({"rhyme": "orange"}, "too few words"),
        ({"acrostic": "生日"}, "letters A to Z"),
        ({"include": "月亮"}, "月亮 is Chinese"),
        ({"include": "sea", "avoid": "sea"}, "both"),
        ({"include": "onomatopoeia internationalization institutionalization antiauthoritarian"}, "No line has room"),
        ({"scheme": "ABBA"}, "no rhyme scheme ABBA"),
        ({"scheme": "ABAB", "rhyme": False}, "--scheme or --no-rhyme"),
        ({"form": "haiku", "rhyme": "day"}, "does not rhyme"),
        ({"form": "sonnet", "lines": 4}, "disagree"),
        ({"lines": "8,40"}, "from 3 to 12"),
        ({"poem": POEM, "rewrite": [4], "rhyme": "day"}, "near, which does not rhyme"),
        ({"occasion": "tuesday"}, "no occasion"),
    ],
)
def test_a_refusal_says_what_to_drop(poet, options, words):
    with pytest.raises(ValueError, match=words):
        write(poet, **options)


def test_english_options_are_refused_in_chinese_and_offered_in_english(refusal, trained):
    for option in (("--scheme", "AABB"), ("--form", "sonnet")):
        assert f"{' '.join(option)} is for" in refusal("write", "--model", trained, "--topic", "春", *option)
    assert "--gloss is for Chinese" in refusal("write", "--language", "en", "--topic", "spring", "--gloss")
    assert {"scheme", "no_rhyme", "form", "occasion"} <= offer_of("en", {"english": TABLES}, False).keys()


@given(st.sampled_from(["AABB", "ABAB", "ABCB"]), st.integers(2, 30))
def test_every_rhyme_has_an_answer_and_the_last_line_rhymes(scheme, count):
    groups = rhyme_groups(scheme, count)
    assert (len(groups), bool(groups[-1])) == (count, True)
    assert all(groups.count(group) in (2, 3) for group in groups if group)


def test_a_token_pays_for_the_runs_that_no_learnt_line_has():
    learnt = LearntLines(1000)
    learnt.add(torch.tensor([[5, 6, 7, 8]]))
    so_far, tokens = torch.tensor([[-1, -1, -1], [-1, 5, 6], [6, 7, 8]]), torch.tensor([[5, 7, 9, 2]] * 3)
    counts = learnt.makes_new_runs(so_far, tokens, line_break=2, spared=torch.tensor([9]))
    assert counts.tolist() == [[0, 1, 0, 1], [2, 0, 0, 2], [2, 2, 0, 0]]


def test_both_sides_of_the_lexicon_have_the_same_columns():
    assert lexicon.Facts._fields == english_lexicon.Facts._fields
    for name in ("WORD", "PAUSE", "STOP", "ENDS", "ANSWERS", "LEADS", "WORDS_OF_A_PART"):
        assert getattr(lexicon, name) == getattr(english_lexicon, name)


def test_an_english_line_is_a_copy_whatever_its_marks():
    lines = {"and wish you joy all year", "And wish you peace all year!", "And bring you peace all year."}
    assert find_copies(lines, POEM) == ({"and wish you joy all year"}, {"And wish you peace all year!"})


def test_the_recipe_trains_a_poet_that_opens_and_rhymes(run, decoder, tmp_path):
    said = {"day": "D", "way": "W", "say": "S", "may": "M", "play": "P L", "stay": "S T"}
    entries = [f"{word} {onset} EY1" for word, onset in said.items()] + ["we W IY1", "the DH AH0", "the(2) DH IY0"]
    (tmp_path / "words.dict").write_text("\n".join(entries))
    lines = [
        [f"We may the we may the we {word}." for word in own]
        for own in (["day", "way"], ["say", "may"], ["play", "stay"])
    ]
    rows = [{"title": "the day", "occasion": "everyday", "subjects": ["day"], "lines": own} for own in lines]
    settings = [f"decoder={decoder}", f"corpus={parts.save_rows(tmp_path / 'poems.jsonl', rows)}", "clues=null"]
    settings += [f"dictionary={tmp_path / 'words.dict'}", f"occasions={parts.ROOT / 'corpora' / 'en-occasions.yaml'}"]
    run(
        "train",
        "english-plain",
        *settings,
        "training.max_steps=2",
        "training.warmup_steps=0",
        f"output_dir={tmp_path / 'run'}",
    )
    pipe = load_pipeline(tmp_path / "run")
    assert all(table.any() for table in pipe.model.syllable_embedding.parameters())
    blank = torch.zeros(3, 768).numpy()
    first, second = pipe(embeds=(blank[0], blank[:1], blank[:1]), lines=2, seed=0, candidates=2)[0]["lines"]
    assert len({words_of(first)[-1], words_of(second)[-1]} & said.keys()) == 2
    assert 'topic="home"' in (tmp_path / "run" / "README.md").read_text()
