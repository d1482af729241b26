import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from parts import batch_of, random_example, random_model
from torch.testing import assert_close

from mmtg import MMTGConfig, MMTGModel
from mmtg.modeling.line_plan import locate


@pytest.fixture(params=[False, True], ids=["paper", "bridged"])
def model(request):
    return random_model(request.param)


def prompts(*sizes):
    return batch_of(*(random_example(seed, size, passage=False) for seed, size in enumerate(sizes)))


@torch.no_grad()
def test_a_padded_batch_equals_its_single_inputs(model):
    examples = [random_example(seed, steps) for seed, steps in enumerate([5, 1, 3, 2])]
    together = model(**batch_of(*examples))
    for row, example in enumerate(examples):
        alone = model(**batch_of(example))
        assert_close(together.logits[row, : alone.logits.shape[1]], alone.logits[0], atol=1e-4, rtol=1e-4)
        assert_close(together.cross_entropy[row], alone.cross_entropy[0])
        assert_close(together.kl[row], alone.kl[0])


def test_a_model_made_around_a_decoder_cannot_see_ahead(model):
    made = MMTGModel.from_decoder(model.decoder, embedding_size=16, hidden_size=8)
    made.token_table.fill(torch.randn(40, 16))
    inputs = batch_of(random_example(0, 3), random_example(1, 2))
    before = made(**inputs).logits[0]
    inputs["input_ids"][0, -2] = 0
    assert (made(**inputs).logits[0] != before).any(-1).nonzero().min() == len(before) - 2


def test_a_padded_batch_writes_what_its_single_inputs_write(model):
    examples = [random_example(seed, steps, passage=False) for seed, steps in enumerate([3, 1, 2])]
    inputs = batch_of(*examples)
    together = model.generate(**inputs)[:, inputs["input_ids"].shape[1] :]
    for row, example in zip(together, examples):
        alone = model.generate(**batch_of(example))[0, len(example.prompt_ids) :]
        assert row[: len(alone)].tolist() == alone.tolist()


@pytest.mark.parametrize("options", [{}, {"guidance_scale": 2.0}, {"num_beams": 2}])
def test_cached_logits_equal_uncached_ones(model, options):
    widths = []
    model.decoder.register_forward_pre_hook(
        lambda *call: widths.append(call[2]["inputs_embeds"].shape[1]), with_kwargs=True
    )
    options = prompts(3, 2) | options | {"output_logits": True, "output_scores": True, "return_dict_in_generate": True}
    cached = model.generate(**options)
    assert widths[-1] == 1
    uncached = model.generate(**options, use_cache=False)
    assert widths[-1] > 1
    assert_close(cached.logits, uncached.logits, atol=1e-4, rtol=1e-4)
    assert_close(cached.scores, uncached.scores, atol=1e-4, rtol=1e-4)


def test_writing_sees_the_logits_that_training_sees(model):
    example = random_example(0, 3, passage=False)
    written = model.generate(**batch_of(example), output_logits=True, return_dict_in_generate=True)
    example.passage_ids = written.sequences[0, len(example.prompt_ids) : -1].tolist()
    logits = model(**batch_of(example)).logits[0, len(example.prompt_ids) - 1 :]
    assert_close(torch.cat(written.logits), logits, atol=1e-4, rtol=1e-4)


def test_experiences_are_encoded_once_for_all_samples(model):
    calls = []
    model.experience_encoder.register_forward_hook(lambda *call: calls.append(len(call[2].embeds)))
    written = model.generate(**prompts(2, 3), do_sample=True, num_return_sequences=3)
    assert len(written.unique(dim=0)) == 6
    assert (written == model.config.line_token_id).sum(-1).tolist() == [4, 4, 4, 6, 6, 6]
    assert calls == [2]


def test_guidance_moves_away_from_the_same_plan_without_experiences(model):
    inputs = prompts(2)
    options = {"max_new_tokens": 1, "output_scores": True, "return_dict_in_generate": True}
    scores = model.generate(**inputs, **options, guidance_scale=3.0).scores[0]
    blank = inputs | {name: torch.zeros_like(inputs[name]) for name in ("topic_mask", "image_mask", "text_mask")}
    full, empty = (model(**one).logits[:, -1].log_softmax(-1) for one in (inputs, blank))
    allowed = scores.isfinite()
    assert_close(scores[allowed], (empty + 3 * (full - empty))[allowed], atol=1e-4, rtol=1e-4)


def test_a_saved_model_gives_the_same_logits(model, tmp_path):
    model.save_pretrained(tmp_path)
    inputs = batch_of(random_example(0, 4))
    assert_close(MMTGModel.from_pretrained(tmp_path)(**inputs).logits, model(**inputs).logits)


def test_unsupported_requests_are_refused(model):
    with pytest.raises(ValueError, match="prefill_chunk_size"):
        model.generate(**prompts(1), prefill_chunk_size=2)
    with pytest.raises(ValueError, match=r"6 experiences.*takes 5"):
        model.generate(**prompts(6))
    with pytest.raises(ValueError, match="Upgrade mmtg"):
        MMTGConfig(format_version=99)


def test_every_rhyme_class_is_told_apart_and_one_too_many_is_refused():
    model, inputs = random_model(True, num_rhymes=106), batch_of(random_example(0, 2))
    losses = {model(**inputs | {"line_rhymes": inputs["line_rhymes"] + one}).loss.item() for one in (14, 15, 106)}
    assert len(losses) == 3
    with pytest.raises(ValueError, match="class 107, and the model knows 106"):
        model(**inputs | {"line_rhymes": inputs["line_rhymes"] + 107})


@given(st.integers(0, 3), st.lists(st.integers(0, 4), min_size=1, max_size=6))
def test_every_token_finds_its_line(prompt_length, lengths):
    ids, expected = [7] * prompt_length, []
    for line, length in enumerate(lengths):
        ids += [2 if line else 1] + [7] * length
        expected += [(line, written) for written in range(length + 1)]
    places = locate(torch.tensor([ids]), MMTGConfig())
    assert list(zip(places.line[0].tolist(), places.written[0].tolist()))[prompt_length:] == expected
    assert places.line[0, :prompt_length].tolist() == [-1] * prompt_length


@pytest.mark.parametrize("bridge", [False, True])
def test_weights_in_bfloat16_train_beside_tables_in_float32_as_under_fsdp(bridge):
    model, inputs = random_model(bridge), batch_of(random_example(0, 3), random_example(1, 2))
    exact = model(**inputs).loss.item()
    for parameter in model.parameters():
        parameter.data = parameter.data.bfloat16()
    outputs = model(**inputs)
    (outputs.loss + outputs.kl.mean()).backward()
    assert outputs.loss.item() == pytest.approx(exact, rel=0.02)
