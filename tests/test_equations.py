"""The encoder against plain loops written from the paper."""

import math
from itertools import product

import pytest
import torch
from parts import EMBEDDING_SIZE, random_model
from torch.testing import assert_close


def spanning_by_loop(hidden, weight, num_heads):
    """Equations 3 to 5. Each head has its own rows of W and its own slice of h."""
    steps, width = len(hidden), hidden.shape[1] // num_heads
    parts, kl = torch.zeros(steps, steps, hidden.shape[1]), 0.0
    for j, head in product(range(steps), range(num_heads)):
        rows, own = weight.view(num_heads, -1, hidden.shape[1])[head], slice(head * width, (head + 1) * width)
        scores = [math.exp(rows[k] @ hidden[j]) for k in range(steps)]
        density = [math.exp(-((k - j) ** 2) / 2) / math.sqrt(2 * math.pi) for k in range(steps)]
        for k in range(steps):
            alpha, gamma = scores[k] / sum(scores), density[k] / sum(density)
            parts[j, k, own] = alpha * hidden[j, own]
            kl += alpha * math.log(alpha / gamma) / steps
    return parts, kl


def fusion_by_loop(topic, images, texts, fusion):
    """Equations 6 to 8."""
    steps = len(images)
    fused = torch.zeros(steps, len(topic))
    for k, j, other in product(range(steps), repeat=3):
        sources = [topic, images[j, k], texts[other, k]]
        weights = [fusion.topic_score.weight[0], fusion.image_score.weight[0], fusion.text_score.weight[0]]
        scores = [math.exp(weight @ source) for weight, source in zip(weights, sources)]
        fused[k] += sum(score / sum(scores) * source for score, source in zip(scores, sources))
    return fused


@pytest.mark.parametrize(("steps", "num_heads"), [(1, 4), (3, 4), (5, 4), (5, 1)])
@torch.no_grad()
def test_equations_3_to_8_equal_a_plain_loop(steps, num_heads):
    model = random_model(bridge=False, num_heads=num_heads)
    encoder = model.experience_encoder
    topic, images, texts = torch.randn(1, EMBEDDING_SIZE), *torch.randn(2, 1, steps, EMBEDDING_SIZE)

    image_parts, image_kl = spanning_by_loop(
        encoder.image_channel(images)[0], encoder.image_spanning.scores.weight, num_heads
    )
    text_parts, text_kl = spanning_by_loop(
        encoder.text_channel(texts)[0], encoder.text_spanning.scores.weight, num_heads
    )
    fused = fusion_by_loop(encoder.topic_channel(topic)[0], image_parts, text_parts, encoder.fusion)

    encoded = model.encode_experiences(topic, images, texts)[0]
    assert_close(encoded.embeds[0], encoder.output(fused / steps**2))
    assert encoded.kl.item() == pytest.approx(image_kl + text_kl, abs=1e-5)


@torch.no_grad()
def test_a_missing_part_gets_no_weight_and_no_parts_give_zero():
    model = random_model(bridge=True)
    images = torch.randn(1, 3, EMBEDDING_SIZE)
    assert_close(model.encode_experiences(image_embeds=images)[0].beta, torch.tensor([0.0, 1, 0]).expand(1, 3, 3))
    assert not model.encode_experiences(image_embeds=0 * images)[0].embeds.any()


@pytest.mark.parametrize("bridge", [False, True])
@torch.no_grad()
def test_equation_9_adds_each_step_to_its_own_two_lines(bridge):
    model = random_model(bridge)
    ids = torch.tensor([[9, 1, 5, 2, 6, 6, 2, 7, 2, 8, 2]])
    seen = []
    model.decoder.register_forward_pre_hook(lambda *call: seen.append(call[2]["inputs_embeds"]), with_kwargs=True)
    embeds = torch.zeros(1, 2, EMBEDDING_SIZE)
    model(ids, experience_embeds=embeds)
    model(ids, experience_embeds=embeds + torch.tensor([0.0, 1.0])[:, None])
    assert (seen[0] != seen[1]).any(-1)[0].nonzero()[:, 0].tolist() == [6, 7, 8, 9]
