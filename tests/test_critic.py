"""The critic: what it learns from judged poems, and what the search does with it."""

import math
from dataclasses import replace

import numpy as np
import parts
import pytest
import torch
from parts import batch_of, random_example, random_model
from torch.testing import assert_close
from transformers import TrainingArguments

from mmtg.modeling import scores
from mmtg.modeling.candidates import Search
from mmtg.modeling.line_plan import locate
from mmtg.processing.layout import Line
from mmtg.training.examples.items import Collator, Item
from mmtg.training.plain.corpus import PlainPoem, epoch_of, read_plain_poems
from mmtg.training.plain.suitability import suited
from mmtg.training.poet.losses import critic_loss
from mmtg.training.poet.trainer import MMTGTrainer
from mmtg.training.recipe import Plain

FAULTY = range(4, 8)  # the tokens that this judge cannot stand
BREAK = 2
PLAN = [Line(index // 2, 3) for index in range(4)]


def item_of(lines, faults):
    passage = [token for line in lines for token in (*line, BREAK)]
    return Item(replace(random_example(0, 2), plan=PLAN, passage_ids=passage), faults=faults)


def judged_item(seed):
    lines = np.random.default_rng(seed).integers(4, 40, (4, 3)).tolist()
    return item_of(lines, [number for number, line in enumerate(lines, 1) if set(line) & set(FAULTY)])


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    model = type(model := random_model(True, critic_size=16))(model.config)
    args = TrainingArguments(
        tmp_path_factory.mktemp("critic"),
        max_steps=150,
        learning_rate=1e-2,
        per_device_train_batch_size=32,
        save_strategy="no",
        remove_unused_columns=False,
    )
    MMTGTrainer(model, args, train_dataset=[*map(judged_item, range(2000))]).train()
    return model.eval()


def evidence_of(model, *poems):
    search = Search(model, batch_of(replace(random_example(0, 2, passage=False), plan=PLAN)), {})
    rows = torch.tensor([[token for line in poem for token in (*line, BREAK)] for poem in poems])
    with torch.no_grad():
        return search.evidence(0, torch.cat([search.inputs["input_ids"].expand(len(rows), -1), rows], 1))


def test_it_doubts_the_lines_that_the_judge_would_fault(taught):
    sound, faulty = [20, 21, 22], [20, 5, 22]
    none, one, two = scores.faults(evidence_of(taught, [sound] * 2, [sound, faulty], [faulty] * 2)).tolist()
    assert none < -1.5 and none + 1 < one < two - 1


def test_only_a_beginning_has_faults_ahead(taught):
    begun, whole = (scores.faults_ahead(evidence_of(taught, [[20, 21, 22]] * count)) for count in (1, 4))
    assert float(begun) == pytest.approx(math.log((36 / 32) ** 9 - 1), abs=0.5) and whole == 0


@pytest.mark.parametrize("steering", [{"fault_cost": 50.0}, {"score_weights": {"faults": -50}}])
def test_the_search_avoids_what_the_critic_doubts(taught, steering):
    def faulty_tokens(**options):
        torch.manual_seed(0)
        options |= {"do_sample": True, "search": "line", "candidates": 40, "suppress_tokens": [0, 1]}
        inputs = batch_of(replace(random_example(0, 2, passage=False), plan=PLAN))
        return sum(token in FAULTY for token in Search(taught, inputs, options).run()[0].passages[0][::4])

    favour = torch.isin(torch.arange(40), torch.tensor(FAULTY))
    with taught.get_output_embeddings().register_forward_hook(lambda *call: 0 * call[2] + 0.8 * favour):
        assert faulty_tokens(**steering) == 0 < faulty_tokens()


def test_the_loss_asks_about_this_line_and_later_ones_of_judged_poems_alone():
    lines = [[9], [9], [9], [9]]
    batch = Collator(0)([item_of(lines, [2]), item_of(lines, None)])
    assert batch["faults"].tolist() == [[0, 1, 0, 0], [-1] * 4]
    places = locate(batch["input_ids"], random_model(True).config)
    right = 30 * torch.stack([places.line == 1, places.line == 0], -1).float() - 15
    assert_close(critic_loss(right, places, batch["faults"]), torch.zeros(2), atol=1e-4, rtol=0)
    assert_close(critic_loss(0 * right, places, batch["faults"]), torch.tensor([2.2 * math.log(2), 0]))


def test_a_judged_poem_is_not_learnt_for_writing(tmp_path):
    model = random_model(True, critic_size=4)
    trainer = MMTGTrainer(model, TrainingArguments(tmp_path))

    def logits_matter(faults):
        seen = []
        with model.get_output_embeddings().register_forward_hook(lambda *call: seen.append(call[2])):
            loss = trainer.compute_loss(model, Collator(0)([item_of([[9, 8, 7]] * 4, faults)]))
        return bool(torch.autograd.grad(loss, seen)[0].any())

    assert [*map(logits_matter, (None, [], [3]))] == [True, False, False]


@pytest.mark.parametrize(
    ("fields", "message"),
    [({}, "give `faults`"), ({"faults": [0]}, "from 1"), ({"faults": [3]}, "from 1"), ({"style": "ci"}, "style is ci")],
)
def test_a_row_without_a_clear_verdict_is_refused(tmp_path, fields, message):
    row = {"title": "春", "occasion": "season", "subjects": [], "lines": ["春江", "花月"], **fields}
    with pytest.raises(ValueError, match=f"row 1: .*{message}"):
        list(read_plain_poems([parts.save_rows(tmp_path / "rows.jsonl", [row])], judged=True))


def test_judged_poems_are_stressed_apart_from_the_corpus():
    poem, old, new = (PlainPoem("春", "season", [], ["春江", "花月"], "春", faults=one) for one in (None, [1], []))
    recipe = Plain(stressed_judged=1, stress=2, acrostic_stress=1, rehearsed_share=0)
    assert epoch_of(recipe, [poem, old, new], seed=0) == [poem, new, new]


def test_a_subject_whose_lines_fail_suits_less_and_most_so_on_that_occasion():
    failed = PlainPoem("春", "love", ["踢球", "鲜花"], ["踢球", "春江", "鲜花", "花月"], faults=[1, 2])
    (love_ball, love_flowers), (pet_ball, pet_flowers) = suited(["love", "pet"], ["踢球", "鲜花"], [failed] * 30)
    assert love_ball < pet_ball < pet_flowers < love_flowers
