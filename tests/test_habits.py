"""What a user of transformers expects of a processor, a model and a pipeline."""

import json
import math
from types import SimpleNamespace

import pytest
import torch
from huggingface_hub import ModelCard, try_to_load_from_cache
from parts import ROOT, batch_of, random_example, random_model, save_gpt2
from torch.testing import assert_close
from transformers import AutoTokenizer, pipeline

from mmtg import MMTGProcessor, load_pipeline
from mmtg.data.embedding_cache import CachedEncoder
from mmtg.data.folder import EPassages
from mmtg.evaluation.kinds import Kind
from mmtg.evaluation.protocol import Protocol
from mmtg.loading.pipeline import LoadedPipeline
from mmtg.processing import encoders
from mmtg.publishing.cards import language_of

BERT = "google-bert/bert-base-chinese"
POEM = "春江花月夜，山水风云雨。\n故乡明光海舟长，天地人家。"


def test_a_target_gives_the_loss_of_its_own_tokens(pipe):
    inputs = pipe.processor(topic="故乡", text=["春", "江"], text_target=POEM)
    labels = inputs["labels"][0]
    assert pipe.processor.decode(labels[labels >= 0]) == "春江花月夜\n山水风云雨\n故乡明光海舟长\n天地人家"
    assert inputs["line_lengths"].tolist() == [[5, 5, 7, 4]]
    outputs = pipe.model(**inputs)
    assert_close(outputs.loss, torch.nn.functional.cross_entropy(outputs.logits[0, :-1], labels[1:]))
    both = pipe.processor(
        topic=["故乡", "春"], text=[["春", "江"], ["月"]], text_target=[POEM, ["春江", "花月"]], padding=True
    )
    assert_close(pipe.model(**both).cross_entropy[0], outputs.loss)


def test_each_input_of_a_batch_has_its_own_form_or_lines(pipe):
    inputs = pipe.processor(
        topic="春", form=["五言绝句", "七言绝句", None], lines=[None, None, "3,3,4,5"], padding=True
    )
    poems = pipe.processor.batch_decode(pipe.model.generate(**inputs, do_sample=False))
    assert [[*map(len, poem.split("\n"))] for poem in poems] == [[5] * 4, [7] * 4, [3, 3, 4, 5]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topic": ["春", "江"], "lines": [4]}, "2 of topics and 1 of lines"),
        ({"text_target": POEM, "lines": 6}, "has 4 lines, and the options ask for 6"),
        ({"text_target": [POEM, None]}, "is empty"),
        ({"text_target": 3}, "a string or a list of lines"),
        ({"padding": "max_length"}, "longest row"),
    ],
)
def test_a_batch_that_does_not_fit_is_refused(pipe, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        pipe.processor(**{"topic": "春"} | options)


@pytest.mark.parametrize("bridge", [False, True])
def test_the_outputs_hold_attentions_hidden_states_alpha_and_beta(bridge):
    model, inputs = random_model(bridge), batch_of(random_example(0, 2, passage=False, missing=0))
    wanted, tokens = {"output_attentions": True, "output_hidden_states": True}, inputs["input_ids"].shape[1]
    outputs = model(**inputs, **wanted)
    assert_close(outputs.logits, model(**inputs).logits, atol=1e-4, rtol=1e-4)
    assert_close(outputs.attentions[0].sum(-1), torch.ones(1, 2, tokens))
    assert [state.shape for state in outputs.hidden_states] == [(1, tokens, 16)] * 2
    assert_close(outputs.alpha.sum(-1), torch.ones(1, 2, 4, 2))
    assert_close(outputs.beta.sum(-1), torch.ones(1, 2))

    written = model.generate(**inputs, **wanted, return_dict_in_generate=True, max_new_tokens=3)
    assert [step[0].shape[-1] for step in written.attentions] == [tokens, tokens + 1, tokens + 2]
    assert_close(written.hidden_states[0], outputs.hidden_states)
    assert_close((written.alpha, written.beta), (outputs.alpha, outputs.beta))
    assert model.decoder.config._attn_implementation == "sdpa"


def test_a_saved_pipeline_opens_as_remote_code(trained, tmp_path):
    (pipe := load_pipeline(trained)).save_pretrained(tmp_path)
    opened = pipeline(model=str(tmp_path), trust_remote_code=True)
    assert opened("故乡", seed=0)[0]["lines"] == pipe("故乡", seed=0)[0]["lines"]


def test_the_encoder_runs_on_the_pipelines_device(trained, refusal, monkeypatch):
    pipe = load_pipeline(trained, device="cpu")
    with monkeypatch.context() as patch:
        patch.setattr("mmtg.data.embedding_cache.fastest_device", lambda: ("cuda", torch.bfloat16))
        assert CachedEncoder(pipe.processor.clip).encoder == pipe.processor.clip
    seen = []

    def tower(**inputs):
        seen.append(inputs["input_ids"].device.type)
        return SimpleNamespace(pooler_output=torch.ones(1, 16))

    monkeypatch.setattr(
        encoders, "_load_weights", lambda _, one: seen.append(one.device) or SimpleNamespace(get_text_features=tower)
    )
    LoadedPipeline(pipe.model, processor=pipe.processor, device="meta").processor(topic="春")
    assert seen == ["meta", "meta"]
    for device in ("abacus", "cuda:99"):
        assert f"no device {device}" in refusal("write", "--model", trained, "--topic", "春", "--device", device)


def test_a_card_has_a_licence_a_language_and_results_but_no_task(trained):
    for folder, language in ((trained, "zh"), (ROOT / "src" / "mmtg" / "english", "en")):
        data = ModelCard.load(folder / "README.md").data
        assert (data.license, data.language, data.pipeline_tag) == ("apache-2.0", language, None)
        assert data.eval_results[0].metric_value > 0
    assert [language_of([line]) for line in ("The moon, 月", "春江 ok 花月", "луна")] == ["en", "zh", None]


@pytest.mark.skipif(not try_to_load_from_cache(BERT, "vocab.txt"), reason="BERT is not downloaded")
def test_the_paper_recipe_keeps_forms_with_berts_own_vocabulary(run, tmp_path, dataset, encoder):
    tokenizer = AutoTokenizer.from_pretrained(BERT)
    tokenizer.save_pretrained(decoder := save_gpt2(tmp_path / "gpt2", vocab_size=len(tokenizer)))
    parts = [f"dataset={dataset}", f"encoder={encoder}", f"decoder={decoder}", "model.hidden_size=8", "table_size=50"]
    steps = ["pretraining={max_steps: 1, per_device_train_batch_size: 2}", "curriculum=null"]
    run("train", "paper", *parts, *steps, f"output_dir={tmp_path / 'out'}")
    pipe = load_pipeline(tmp_path / "out")
    lines = pipe(topic="故乡", form="五言绝句", rhyme="江", seed=0)[0]["lines"]
    assert [*map(len, lines)] == [5] * 4
    assert {pipe.processor.speller.prosody.rhymes.usual(one) for one in ("江", lines[1][-1], lines[3][-1])} == {
        pipe.processor.speller.prosody.rhymes.usual("江")
    }
    assert not pipe.processor(topic="故乡")["line_rhymes"].any()
    assert tokenizer.convert_tokens_to_ids("##春") in pipe.model.generation_config.suppress_tokens
    assert "device" not in json.loads((tmp_path / "out" / "processor_config.json").read_bytes())


@pytest.mark.skipif(not try_to_load_from_cache(BERT, "vocab.txt"), reason="BERT is not downloaded")
def test_curly_quotes_reach_chinese_clip_as_straight_ones(encoder, monkeypatch):
    tokenizer, load = AutoTokenizer.from_pretrained(BERT), encoders._load
    monkeypatch.setattr(
        encoders, "_load", lambda kind, *name: tokenizer if kind is AutoTokenizer else load(kind, *name)
    )
    monkeypatch.setattr(encoders.Encoder, "_embed", lambda self, _, texts, prepare, size: prepare(texts)["input_ids"])
    (ids,) = MMTGProcessor(tokenizer, encoder).clip.embed_texts(["“春”‘江’"])
    assert tokenizer.unk_token_id in tokenizer("“春”")["input_ids"]
    assert tokenizer.convert_ids_to_tokens(ids)[1:-1] == [*"\"春\"'江'"]


def test_perplexity_is_that_of_the_references(pipe, dataset):
    data = EPassages(dataset)
    row = data.rows(5, "test")[0]
    loss = pipe.model(**pipe.processor(**data.input_of(row), text_target="\n".join(row["lines"]))).loss
    metrics = Protocol(data, inputs=1, samples=1, with_bertscore=False).run(pipe)["metrics"]
    assert metrics["perplexity"]["value"] == pytest.approx(math.exp(loss.item()), rel=1e-4)


@pytest.mark.parametrize(("style", "covered"), [(None, "江花"), ("classical", "春")])
def test_naming_is_reported_apart_for_the_kinds_that_the_style_was_given_words_for(
    trained, pool, monkeypatch, style, covered
):
    pipe = load_pipeline(trained)
    pipe.model.config.token_glosses = {"春": ["spring"]}
    pipe.processor.plain = {"subjects": {"words": ["江水", "小花", "月亮"], "uses": [5, 9, 4]}, "fewest_uses": 5}
    monkeypatch.setattr(Protocol, "_write", lambda self, _, inputs: [[["春江"] * 8]] * len(inputs))
    kinds = [Kind(word, word, [pool / f"{index}.png"]) for index, word in enumerate("春江花月")]
    result = Protocol(kinds=kinds, naming_poems=3, style=style).run(pipe)
    assert result["covered_kinds"] == [*covered]
    figures = [result["metrics"][name]["value"] for name in ("naming", "naming_covered", "naming_uncovered")]
    assert figures == pytest.approx([0.5, 1, 1 / 3] if style else [0.5, 0.5, 0.5])
