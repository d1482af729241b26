"""The actor-critic stage of "Prose for a Painting", which is also I2P-GAN (Liu et al., 2018).

The generator writes for real photos, and two discriminators reward the whole poem. A critic on the generator's hidden
states is the baseline of the policy gradient, and a KL term tethers the generator to where it started.
"""

import logging
import shutil
from collections import Counter
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence
from transformers import set_seed

from mmtg.data.corpus import Corpus
from mmtg.data.embedding_cache import fastest_device
from mmtg.data.folder import EPassages
from mmtg.data.passages import Work
from mmtg.loading import is_adapter
from mmtg.loading.adapters import BASE, load_adapted, open_processor
from mmtg.loading.weights import open_model
from mmtg.modeling import MMTGModel
from mmtg.modeling.candidates import Search
from mmtg.modeling.options import Keywords
from mmtg.processing.layout import IGNORED_LABEL, Example, collate
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.publishing.cards import language_of, write_card
from mmtg.publishing.exporting import prepare_to_save
from mmtg.training.assembling.vocabulary import count_tokens
from mmtg.training.examples.imagination import Imagination, sample_photos
from mmtg.training.examples.texts import Works, windows
from mmtg.training.lora import save_adapter
from mmtg.training.recipe import ActorCriticRecipe
from mmtg.training.run_folder import Run, digest_of, digest_of_model

from .discriminators import FitDiscriminator, StyleDiscriminator

logger = logging.getLogger(__name__)

# The gradient is that of the model's own distribution, so nothing may steer the samples.
_ON_POLICY: Keywords = {"do_sample": True, "temperature": 1.0, "top_k": 0, "top_p": 1.0, "repetition_penalty": 1.0}
_ON_POLICY |= {"reuse_penalty": 0.0, "reading_bias": 0.0, "guidance_scale": 1.0, "search": "stanza", "candidates": 1}


def train_actor_critic(recipe: ActorCriticRecipe, works: list[Work] | None = None, overwrite: bool = False) -> Path:
    """`works` are the real poems, in the place of the recipe's corpus."""
    if recipe.lines < 2:
        raise ValueError(f"The recipe's lines is {recipe.lines}. Give at least 2.")
    run = Run(recipe, overwrite)
    with run.writing([recipe.start_from, recipe.dataset, *recipe.corpus]) as out:
        _train(run, out, recipe, works)
    return run.out


def compare_sources(run: Run, recipe: ActorCriticRecipe, data: EPassages, works: list[Work]) -> None:
    run.compare(data.manifest["files"], corpus=digest_of(works), start_from=digest_of_model(recipe.start_from))


def _train(run: Run, out: Path, recipe: ActorCriticRecipe, works: list[Work] | None) -> None:
    source, data = Path(recipe.start_from), EPassages(recipe.dataset)
    if not (source / "config.json").is_file():
        raise FileNotFoundError(f"{source}: there is no such model. Train one, and give its folder as start_from.")
    processor = open_processor(source)
    data.require_encoder(processor.encoder)
    works = works or list(Corpus(recipe.corpus, topic_column="").read(Counter()))
    compare_sources(run, recipe, data, works)
    run.begin()
    set_seed(recipe.seed)
    adapted = load_adapted(source, trainable=True) if is_adapter(source) else None
    model = adapted.get_base_model() if adapted else open_model(source)

    stage = ActorCritic(model.eval(), processor, data, works, recipe)
    pictures, poems = zip(*(stage.sample()[1:] for _ in range(recipe.warmup_batches)))
    for step in range(recipe.discriminator_steps):
        stage.train_discriminators(pictures[step % len(poems)], poems[step % len(poems)])
    for step in range(1, recipe.steps + 1):
        examples, *batch = stage.sample()
        figures = stage.train_generator(examples, *batch) | stage.train_discriminators(*batch)
        logger.info("Step %d: %s", step, ", ".join(f"{name} {value:.3f}" for name, value in figures.items()))

    prepare_to_save(model.config, processor)
    if adapted:
        save_adapter(adapted, out, base := adapted.peft_config["default"].base_model_name_or_path)
        if base == BASE:
            shutil.copytree(source / BASE, out / BASE)
    else:
        model.save_pretrained(out)
    processor.save_pretrained(out)
    language = language_of(line for work in works for line in work.lines)
    write_card(out, model.config, recipe.card, adapted is not None, language, recipe.license)


class ActorCritic:
    def __init__(
        self, model: MMTGModel, processor: MMTGProcessor, data: EPassages, works: list[Work], recipe: ActorCriticRecipe
    ) -> None:
        self.processor, self.recipe, self.rng = processor, recipe, np.random.default_rng(recipe.seed)
        self.works = [part for work in works for part in windows(work, recipe.lines) if len(part.lines) == recipe.lines]
        if not self.works:
            raise ValueError(f"The recipe's corpus has no poem of {recipe.lines} lines. Give real poems as `corpus`.")
        self.photos, self.pad = sample_photos(data.image_embeds), model.config.pad_token_id
        counts = count_tokens(Works(self.works[:: len(self.works) // 5000 + 1]), processor, len(model.token_table.rows))
        self.imagination = Imagination(model, self.photos, counts)

        embeddings = model.get_input_embeddings()(torch.arange(len(counts))).detach()
        self.device, self.dtype = fastest_device()
        self.model, self.reference = model.to(self.device), deepcopy(model).requires_grad_(False)
        for module in model.modules():  # dropout stays off, but cuDNN differentiates a GRU only in training mode
            if isinstance(module, nn.GRU):
                module.train()
        self.fit = FitDiscriminator(model.token_table.centred(), torch.from_numpy(self.imagination.image_mean))
        self.style = StyleDiscriminator(embeddings, self.pad)
        value = nn.Linear(embeddings.shape[1], 1, bias=False)
        nn.init.zeros_(value.weight)
        self.critic = nn.Sequential(nn.LayerNorm(embeddings.shape[1]), value)
        judges = nn.ModuleList([self.fit, self.style]).to(self.device)
        self.judges_optimizer = torch.optim.Adam(judges.parameters(), 3e-3)
        self.trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
        groups: list[dict] = [
            {"params": self.trained},
            {"params": self.critic.to(self.device).parameters(), "lr": 1e-3},
        ]
        self.optimizer = torch.optim.Adam(groups, recipe.learning_rate)

    def sample(self) -> tuple[list[Example], torch.Tensor, torch.Tensor]:
        """A poem for each of a batch of photos: the examples, the photos and the padded tokens."""
        pictures = self.photos[self.rng.integers(len(self.photos), size=self.recipe.batch_size)]
        plans = [
            self.processor.plan({"embeds": (0 * one, one[None], 0 * one[None]), "lines": self.recipe.lines})
            for one in pictures.numpy()
        ]
        plans = self.processor.embed(plans)
        passages = [found.passages[0] for found in Search(self.model, self.processor.tensors(plans), _ON_POLICY).run()]
        examples = [replace(plan.examples[0], passage_ids=passage) for plan, passage in zip(plans, passages)]
        return examples, pictures.to(self.device), self._padded(passages)

    def train_discriminators(self, pictures: torch.Tensor, written: torch.Tensor) -> dict[str, float]:
        """A real poem's picture is imagined from its words. Another poem's picture is the negative."""
        works = [self.works[index] for index in self.rng.integers(len(self.works), size=len(written))]
        line_break = self.model.config.line_token_id
        poems = [[one for line in self.processor.tokenize(work.lines) for one in (*line, line_break)] for work in works]
        real, disordered = self._padded(poems), self._padded([self.rng.permutation(one).tolist() for one in poems])
        imagined = [self.imagination.picture(self.imagination.choose(poem, self.rng), self.rng) for poem in poems]
        own = torch.tensor(np.stack(imagined), dtype=torch.float32, device=self.device)
        losses = {
            "fit_loss": _judged(
                self.fit(real, own), self.fit(real, own.roll(1, 0)), self.fit(written, pictures.roll(1, 0))
            ),
            "style_loss": _judged(self.style(real), self.style(disordered), self.style(written)),
        }
        self.judges_optimizer.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        self.judges_optimizer.step()
        return {name: loss.item() for name, loss in losses.items()}

    def train_generator(
        self, examples: list[Example], pictures: torch.Tensor, written: torch.Tensor
    ) -> dict[str, float]:
        with torch.no_grad():
            rewards = self.style(written).sigmoid().lerp(self.fit(written, pictures).sigmoid(), self.recipe.fit_weight)
        inputs = {name: value.to(self.device) for name, value in collate(examples, self.pad).items()}
        targets = inputs.pop("labels")[:, 1:]
        scored, hidden = targets != IGNORED_LABEL, []
        hook = self.model.get_output_embeddings().register_forward_pre_hook(lambda _, args: hidden.append(args[0]))
        with hook, torch.autocast(self.device, torch.bfloat16, enabled=self.dtype == torch.bfloat16):
            now, before = (
                one(**inputs, use_cache=False).logits[:, :-1][scored].float().log_softmax(-1)
                for one in (self.model, self.reference)
            )
        # The critic predicts how far a poem's reward lies from the batch's mean.
        returns = (rewards - rewards.mean())[:, None].expand_as(targets)[scored]
        advantages = returns - self.critic(hidden[0][:, :-1][scored].detach().float())[:, 0]
        kl = (now.exp() * (now - before)).sum(-1).mean()
        actor = -(advantages.detach() * now.gather(-1, targets[scored][:, None])[:, 0]).mean()
        self.optimizer.zero_grad()
        (actor + advantages.square().mean() + self.recipe.kl_weight * kl).backward()
        nn.utils.clip_grad_norm_(self.trained, 1.0)
        self.optimizer.step()
        return {"reward": rewards.mean().item(), "kl": kl.item()}

    def _padded(self, poems: list[list[int]]) -> torch.Tensor:
        return pad_sequence(list(map(torch.tensor, poems)), batch_first=True, padding_value=self.pad).to(self.device)


def _judged(positive: torch.Tensor, *negatives: torch.Tensor) -> torch.Tensor:
    negative = torch.cat(negatives)
    return binary_cross_entropy_with_logits(positive, torch.ones_like(positive)) + binary_cross_entropy_with_logits(
        negative, torch.zeros_like(negative)
    )
