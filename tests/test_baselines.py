"""Plan, WM and iPrompt on random weights, and intervals over seeds. `test_evaluate.py` trains every baseline."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from parts import batch_of, random_example, random_model
from scipy import stats
from torch.testing import assert_close

from mmtg.data.passages import Work
from mmtg.evaluation.seeds import over_seeds
from mmtg.evaluation.tables import add_p_values, difference_rows
from mmtg.modeling.candidates import Search
from mmtg.modeling.scores import inverse_prompt
from mmtg.processing.layout import Line
from mmtg.training.assembling.vocabulary import fit_projector
from mmtg.training.examples.items import ExampleMaker

START, BREAK = 1, 2


def prompt(seed, steps, topic=(7, 8)):
    lines = [Line(index // 2, 3) for index in range(2 * steps)]
    return replace(random_example(seed, steps, passage=False), prompt_ids=[*topic, START], plan=lines)


@pytest.mark.parametrize("baseline", ["plan", "wm"])
def test_a_cached_batch_writes_with_the_logits_of_one_whole_pass(baseline):
    """So no token sees ahead in training, and padding changes nothing."""
    model, examples = random_model(True, baseline=baseline), [prompt(0, 2), prompt(1, 1, topic=())]
    written = model.generate(**batch_of(*examples), return_dict_in_generate=True, output_logits=True)
    for row, example in enumerate(examples):
        ids = written.sequences[row].tolist()
        start, count = ids.index(START) + 1, 4 * len(example.plan)
        whole = replace(example, prompt_ids=[one for one in ids[:start] if one], passage_ids=ids[start : start + count])
        logits = model(**batch_of(whole)).logits[0, -count - 1 : -1]
        assert_close(torch.stack(written.logits, 1)[row, :count], logits, atol=1e-3, rtol=1e-3)


def test_plan_writes_a_keyword_for_each_line_and_tells_each_line_its_own():
    model, examples = random_model(True, baseline="plan"), [prompt(0, 2), prompt(1, 1)]
    options = {"do_sample": True, "suppress_tokens": [0, 1, 3], "repetition_penalty": 1.5}
    rows = model.generate(**batch_of(*examples), seeds=[5, 6], **options).tolist()
    keywords = [row[row.index(BREAK) + 1 : row.index(START)] for row in rows]
    assert [len(set(own)) for own in keywords] == [4, 2]
    torch.manual_seed(6)
    alone = model.generate(**batch_of(examples[1]), **options)[0].tolist()
    assert alone == [one for one in rows[1] if one]

    added = []
    model.baseline.register_forward_hook(lambda _, __, output: added.append(output[0]))
    model(**batch_of(replace(examples[1], prompt_ids=[7, BREAK, 20, 21, START], passage_ids=[9, BREAK, 9])))
    assert_close(added[0][-4:], model.baseline.keyword(model.get_input_embeddings().weight[[20, 20, 21, 21]]))
    with pytest.raises(ValueError, match="a keyword for each line"):
        model(**batch_of(random_example(0, 2)))


def test_plan_learns_the_most_visible_token_of_each_line(pipe, monkeypatch):
    monkeypatch.setattr(pipe.model.config, "baseline", "plan")
    work, lengths = Work("春", ["江花月", "山水风"]), pipe.model.token_table.centred().norm(dim=-1)
    example = ExampleMaker(pipe.processor, pipe.model).from_text(work, np.random.default_rng(0))
    keywords = [line[lengths[line].argmax()] for line in pipe.processor.tokenize(work.lines)]
    assert [example.prompt_ids[-1], *example.passage_ids[:3]] == [BREAK, *keywords, START]


def test_wm_remembers_the_topic_and_old_lines_and_every_part_of_it_learns():
    model, read = random_model(True, baseline="wm"), []
    model.baseline.register_forward_hook(lambda _, __, output: read.append(output[0, -1]))
    for topic, first in ((7, 9), (8, 9), (7, 10)):
        passage = [first, BREAK, 11, 12, BREAK, 13, BREAK, 14]
        loss = model(**batch_of(replace(prompt(0, 2, [topic]), passage_ids=passage))).loss
    assert not any(torch.allclose(read[0], other) for other in read[1:])
    loss.backward()
    assert all(parameter.grad.any() for parameter in model.baseline.parameters())


def test_the_inverse_prompt_is_the_likelihood_of_the_topic_after_each_line():
    model = random_model(True, inputs=[])
    model.token_table.scales[:4] = 0
    poems = [[[9, 10, 11], [12]], [[12], [13, 14, 15]]]
    ids = torch.tensor([[7, 8, START, *first, BREAK, *second, BREAK] for first, second in poems])

    def after(line):
        logits = model(torch.tensor([[*line, START, 7]]), topic_embeds=torch.zeros(1, 16)).logits[0, -2:]
        return logits.log_softmax(-1)[[0, 1], [7, 8]].mean()

    scores = inverse_prompt(Search(model, batch_of(prompt(0, 1)), {}).evidence(0, ids))
    assert_close(scores, torch.stack([(after(first) + after(second)) / 2 for first, second in poems]))


def result(*values):
    def one(value):
        metric = {"value": value, "low": value - 0.03, "high": value + 0.03, "inputs": [value - 0.1, value + 0.1]}
        return {"metrics": {"naming": metric}}

    return over_seeds([*map(one, values)])


def test_an_interval_covers_inputs_and_seeds():
    steady, varied = (result(*values)["metrics"]["naming"] for values in ([0.5] * 3, [0.45, 0.5, 0.55]))
    assert [steady[part] for part in ("low", "value", "high")] == pytest.approx([0.47, 0.5, 0.53])
    assert varied["high"] - 0.5 == pytest.approx(0.5 - varied["low"]) == pytest.approx(0.12778, abs=1e-4)


def test_a_difference_is_from_its_own_reference_and_has_welchs_interval():
    paper, varied = [0.4, 0.5, 0.6], [0.1, 0.12, 0.17]
    results = {"full": result(0.9), "paper": result(*paper), "varied": result(*varied), "once": result(0.2)}
    for name in ("varied", "once"):
        results[name]["reference"] = "paper"
    add_p_values(results)
    for name, test in [
        ("varied", stats.ttest_ind(varied, paper, equal_var=False)),
        ("once", stats.ttest_ind([0.2], paper)),
    ]:
        gap = results[name]["metrics"]["naming"]["difference"]
        assert (gap["low"], gap["high"]) == pytest.approx(test.confidence_interval())
    assert difference_rows(results)[2] == ["once − paper", "−.300 ± .497"]


def test_a_fitted_projector_gives_the_decoder_its_own_embeddings():
    model, ids = random_model(bridge=False, embedding_scale=2.0, projector_size=64), torch.arange(40)
    fit_projector(model, np.ones(40))
    assert_close(model.projector(model.table_inputs(ids)), model.get_input_embeddings()(ids), atol=0.1, rtol=0)


def test_scaled_embeddings_are_centred_and_a_missing_part_stays_missing():
    scaled, usual = random_model(bridge=False, embedding_scale=4.0), random_model(bridge=False)
    scaled.image_mean.normal_()
    topic, images, texts = (batch_of(random_example(1, 5))[f"{part}_embeds"] for part in ("topic", "image", "text"))
    means = scaled.token_table.mean, scaled.image_mean, scaled.token_table.mean
    by_hand = [4 * (part - mean) * part.any(-1, keepdim=True) for part, mean in zip((topic, images, texts), means)]
    assert not torch.cat([images, texts]).any(-1).all()
    assert_close(scaled.encode_experiences(topic, images, texts)[0], usual.encode_experiences(*by_hand)[0])


def test_a_difference_that_seeds_could_make_gets_no_mark():
    seeds = {"full": [0.4, 0.5, 0.6], "near": [0.45, 0.55, 0.7], "far": [0.01, 0.02, 0.03], "once": [0.55]}
    add_p_values(results := {name: result(*values) for name, values in seeds.items()})
    near, far, once = (results[name]["metrics"]["naming"]["p_value"] for name in ("near", "far", "once"))
    assert near == pytest.approx(stats.ttest_ind(seeds["full"], seeds["near"], equal_var=False).pvalue)
    assert far < 0.05 < once
