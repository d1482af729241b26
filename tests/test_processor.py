import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from parts import bert_tokenizer, random_picture
from torch.testing import assert_close

from mmtg import MMTGProcessor
from mmtg.processing import encoders
from mmtg.processing.layout import spread_steps
from mmtg.processing.texts import normalize_text

MOON, SEA = random_picture(0), random_picture(1)


@pytest.fixture(scope="module")
def processor(encoder):
    return MMTGProcessor(bert_tokenizer(), encoder)


def test_missing_parts_are_masked(processor):
    inputs = processor(topic="故乡", images=[MOON, SEA, None], text=["月光", None, "风雨"], return_tensors="pt")
    assert inputs["image_mask"].tolist() == [[True, True, False]]
    assert inputs["text_mask"].tolist() == [[True, False, True]]
    assert inputs["line_steps"].tolist() == [[0, 0, 1, 1, 2, 2]]
    assert processor.decode(inputs["input_ids"][0], skip_special_tokens=False) == "主 题 词 ： 故 乡 <|poem|>"


def test_a_batch_holds_its_single_inputs(processor):
    batch = processor(topic=["故乡", None], images=[[MOON], [SEA, MOON, SEA]])
    assert batch["step_mask"].tolist() == [[True, False, False], [True, True, True]]
    assert batch["topic_mask"].tolist() == [True, False]
    assert_close(batch["image_embeds"][1], processor(images=[SEA, MOON, SEA])["image_embeds"][0])


def test_one_experience_or_a_topic_alone_gets_four_lines(processor):
    assert processor(images=MOON)["line_steps"].tolist() == [[0, 0, 0, 0]]
    assert processor(topic="春")["line_steps"].tolist() == [[0, 0, 1, 1]]


def test_spellings_of_one_topic_give_the_same_inputs(processor):
    assert_close(dict(processor(topic=" 故鄉 ｍｙ\u3000")), dict(processor(topic="故乡 my")))


@pytest.mark.parametrize("topic", ["𠮷😃", "hometown"])
def test_a_topic_outside_the_vocabulary_acts_through_the_encoder(processor, topic):
    inputs = processor(topic=topic)
    assert inputs["topic_mask"].item()
    assert inputs["input_ids"].tolist() == [[processor.token_ids["start_token_id"]]]


def test_a_special_token_in_a_topic_stays_text(pipe):
    ids = pipe.processor(topic="<|line|><|end|>")["input_ids"][0, :-1].tolist()
    assert pipe.processor.tokenizer.decode(ids) == "<|line|><|end|>"
    assert not set(ids) & set(pipe.processor.token_ids.values())


def test_mixed_script_keeps_only_the_spaces_of_latin_words(processor, pipe):
    for one in (processor, pipe.processor):
        assert one.decode(one.tokenize(["春江 my love"])[0]) == "春江 my love"


def test_long_texts_are_cut_with_one_warning(processor):
    with pytest.warns(UserWarning, match="52 tokens") as warned:
        inputs = processor(topic="春" * 1_000_000, text=["江" * 200])
    assert len(warned) == 1
    assert inputs["input_ids"].shape[1] == processor.max_prompt_length + 1


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"images": [MOON, SEA], "text": ["月"]}, "2 pictures and 1 texts"),
        ({"topic": " ", "text": [""]}, "no topic, 0 pictures and 0 texts"),
        ({"images": [MOON] * 6}, "6 experiences, and the model takes 5"),
        ({"images": [MOON] * 3, "lines": 4}, "3 experiences need at least 6 lines"),
        ({"topic": ["春", "江"], "images": [[MOON]]}, "1 of pictures and 2 of topics"),
        ({"topic": "春", "lines": 27}, "27 lines"),
        ({"topic": "春", "rhyme": "江"}, "not trained with rhymes"),
        ({"topic": "春", "texts": ["江"]}, "no option texts"),
        ({"images": [3]}, "not int"),
    ],
)
def test_bad_input_is_refused_before_the_encoder_loads(inputs, message):
    with pytest.raises(ValueError, match=message):
        MMTGProcessor(bert_tokenizer(), "no-such-encoder")(**inputs)


def test_a_saved_processor_gives_the_same_inputs(pipe, tmp_path):
    pipe.processor.save_pretrained(tmp_path)
    inputs = {"topic": "故乡", "images": [MOON], "form": "七绝", "rhyme": "江"}
    assert_close(dict(MMTGProcessor.from_pretrained(tmp_path)(**inputs)), dict(pipe.processor(**inputs)))


def test_siglip_loads_only_the_tower_that_is_needed(tmp_path):
    from transformers import SiglipConfig, SiglipModel

    tower = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    text = tower | {"vocab_size": 100, "bos_token_id": None, "eos_token_id": None, "max_position_embeddings": 8}
    siglip = SiglipModel(SiglipConfig(text_config=text, vision_config=tower | {"image_size": 32, "patch_size": 8}))
    siglip.save_pretrained(tmp_path)
    bert_tokenizer().save_pretrained(tmp_path)
    loaded = encoders._load_weights.cache_info().currsize

    embeds = MMTGProcessor(bert_tokenizer(), str(tmp_path))(topic="MY love")["topic_embeds"]
    assert encoders._load_weights.cache_info().currsize == loaded + 1
    ids = bert_tokenizer()(["my love"], padding="max_length", max_length=8, return_tensors="pt")["input_ids"]
    assert_close(embeds, torch.nn.functional.normalize(siglip.eval().get_text_features(ids).pooler_output))


@given(st.text(max_size=30))
def test_a_normalised_text_is_one_trimmed_line(text):
    plain = normalize_text(text)
    assert plain == plain.strip()
    assert len(plain.splitlines()) <= 1


@given(st.integers(1, 13), st.integers(0, 20))
def test_every_step_gets_whole_couplets_in_order(num_steps, spare):
    steps = spread_steps(num_steps, 2 * num_steps + spare)
    assert steps == sorted(steps)
    assert set(steps) == set(range(num_steps))
    assert all(first == second for first, second in zip(steps[::2], steps[1::2]))
