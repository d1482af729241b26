"""Candidates and their scores."""

import pytest
import torch
from parts import batch_of, random_example, random_model
from torch.testing import assert_close

from mmtg.modeling import scores
from mmtg.modeling.candidates import Search
from mmtg.modeling.line_search import LineSearch
from mmtg.processing.layout import Line

SEARCHES = pytest.mark.parametrize("search", ["stanza", "line"])


@pytest.fixture
def count_of(monkeypatch, pipe):
    """A scorer that outweighs the others: how often a passage has 江."""
    (token,) = pipe.processor.tokenize(["江"])[0]
    monkeypatch.setitem(scores.SCORERS, "rivers", (lambda one: ((one.token_ids == token) & one.written).sum(-1), 0.0))
    return lambda **options: "".join(
        pipe("春", seed=0, top_k=0, reuse_penalty=0, form="七言", lines=12, **options)[0]["lines"]
    ).count("江")


def test_a_new_scorer_steers_both_searches_and_by_line_most(count_of):
    stanza, line = (count_of(search=one, candidates=48, score_weights={"rivers": 99}) for one in ("stanza", "line"))
    assert count_of(candidates=48, score_weights={"rivers": -99}) < stanza < line


def test_an_unknown_scorer_or_search_is_refused(pipe):
    with pytest.raises(ValueError, match="no scorer rhythm"):
        pipe("春", candidates=2, score_weights={"rhythm": 1})
    with pytest.raises(ValueError, match="stanza or line"):
        pipe("春", search="word")


def evidence(pipe, pool, passages, **generation):
    processor = pipe.processor
    inputs = processor(images=[pool / "0.png", None], template="_/_/_/_")
    search, end = Search(pipe.model, inputs, generation), processor.speller.line_break
    name, other = int(search.reading.token_ids[0, 0, 0]), processor.tokenize(["a"])[0][0]
    rows = [[token for mark in marks for token in (name if mark == "x" else other, end)] for marks in passages]
    return search.evidence(0, torch.cat([inputs["input_ids"].expand(len(rows), -1), torch.tensor(rows)], 1))


def test_a_passage_fits_by_naming_a_picture_in_its_own_couplet(pipe, pool):
    assert scores.fit(evidence(pipe, pool, [".x..", "..x."])).tolist() == pytest.approx([0.25, 0])


def test_a_calls_own_reuse_penalty_reaches_the_ranking(pipe, pool):
    found = scores.score(evidence(pipe, pool, ["....", "x..."], reuse_penalty=8.0))
    assert found["repetition"].tolist() == [-6, -5]


@pytest.mark.parametrize("bridge", [False, True], ids=["paper", "bridged"])
@torch.no_grad()
def test_the_shared_cache_gives_the_likelihood_of_a_whole_pass_for_lines_of_any_length(bridge):
    model, example, seen = random_model(bridge, critic_size=4), random_example(0, 2, passage=False), []
    example.plan = [Line(index // 2) for index in range(4)]
    model.get_output_embeddings().register_forward_hook(lambda *call: call[2] + 3 * (torch.arange(40) == 2))
    options = {"do_sample": True, "suppress_tokens": [0, 1]}
    search = Search(model, batch_of(example), options)
    by_line = LineSearch(lambda *found: seen.append(found) or -found[1].sum(-1), beginnings=3)
    kept = model.generate(**search.inputs, **options, num_return_sequences=9, custom_generate=by_line)
    assert len(kept.unique(dim=0)) == 3
    assert len(seen[-1][0].unique(dim=0)) == 9
    assert len(set(model.unpadded(seen[-1][0]).sum(-1).tolist())) > 1
    for token_ids, surprise, doubt in seen:
        whole = search.evidence(0, token_ids)
        assert_close(surprise, whole.surprise, atol=1e-4, rtol=1e-4)
        assert_close(doubt, whole.doubt * whole.written[..., None], atol=1e-4, rtol=1e-4)


@SEARCHES
@pytest.mark.parametrize("revision", [{}, {"poem": "春江/花月/山水/风云", "rewrite": [2]}])
def test_the_experiences_are_encoded_once(pipe, search, revision):
    calls = []
    with pipe.model.experience_encoder.register_forward_hook(lambda *call: calls.append(call)):
        pipe(text=["江", "月"], search=search, candidates=4, **revision)
    assert len(calls) == 1


@SEARCHES
def test_streamed_lines_are_final(pipe, search):
    updates = []
    (poem,) = pipe(text=["江"] * 7, search=search, candidates=4, beginnings=1, on_lines=updates.append, seed=0)
    assert updates[-1] == [(number // 2, line) for number, line in enumerate(poem["lines"])]
    assert all(update == updates[-1][: len(update)] for update in updates)
    assert len({len(update) for update in updates}) == (14 if search == "line" else 2)


def test_a_greedy_revision_gives_one_line(pipe):
    greedy = {"do_sample": False, "temperature": 1.0, "top_k": None}
    assert len(pipe("春", poem="春江/花月", rewrite=[1], samples=2, **greedy)) == 1
