"""The authors' checkpoint, token table and vocabulary as a model and its processor. Sizes are read from the tensors."""

import re
from pathlib import Path

import numpy as np
import torch
from transformers import BertTokenizer, GenerationConfig

from mmtg.data.pickles import read_checkpoint, read_pickle
from mmtg.data.text_files import read_text
from mmtg.modeling import MMTGConfig, MMTGModel
from mmtg.processing.encoders import WENLAN
from mmtg.processing.layout import END_TOKEN, LINE_TOKEN, START_TOKEN
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.training.recipe import Recipe
from mmtg.training.recipe_file import load_recipe

_LAYOUT_TOKENS = {"[#START#]": START_TOKEN, "[#EOS#]": LINE_TOKEN, "[SEP]": END_TOKEN}
_MODULES = {
    "encoder.topic_fc": "experience_encoder.topic_channel.linear",
    "encoder.rnns_image": "experience_encoder.image_channel.gru",
    "encoder.rnns_text": "experience_encoder.text_channel.gru",
    "ln_layer1": "experience_encoder.topic_channel.norm",
    "ln_layer2": "experience_encoder.image_channel.norm",
    "ln_layer3": "experience_encoder.text_channel.norm",
    "img_inner_atten_layer": "experience_encoder.image_attention",
    "text_inner_atten_layer": "experience_encoder.text_attention",
    "mm_atten_layer.out_linear": "experience_encoder.output",
    "decoder.projector_layer1": "projector.0",
    "decoder.projector_layer2": "projector.2",
    "decoder.gpt2": "decoder",
}
_STEP_SCORES = "mm_atten_layer.att_matrices"
_OLD_MASKS = (".attn.bias", ".attn.masked_bias")  # buffers that transformers 4 saved
_GPT2_HEAD_WIDTH = 64


def import_checkpoint(
    checkpoint: Path, token_table: Path, vocabulary: Path, decoder_heads: int | None = None
) -> tuple[MMTGModel, MMTGProcessor]:
    """No tensor's shape tells how many heads GPT-2 has. By default a head is 64 wide, as in every published size."""
    processor = _processor(vocabulary)
    vectors, saved = _read_table(token_table), read_checkpoint(checkpoint)
    try:
        weights = _rename(saved.get("model", saved))
        heads = saved.get("model_cfgs", {}).get("SELF_ATT", {}).get("attention_heads", 4)
        model = MMTGModel(_config(weights, heads, decoder_heads, processor))
        model.load_state_dict(weights | dict(model.token_table.named_buffers(prefix="token_table")))
    except (KeyError, AttributeError, RuntimeError) as error:
        cause = " ".join(str(error).split())[:150]
        raise ValueError(f"{checkpoint}: this is not the authors' whole model ({cause}). Give mmtg_ckpt.pth.") from None

    table, size = torch.zeros(model.token_table.rows.shape), len(processor.tokenizer)
    if size > len(table):
        raise ValueError(f"{vocabulary} has {size} tokens, and the checkpoint {len(table)}. Give their vocab.txt.")
    for token, vector in vectors.items():
        if not 0 <= token < len(table) or vector.shape != table[0].shape:
            raise ValueError(f"{token_table}: token {token} does not fit a table of {tuple(table.shape)}. Check it.")
        table[token] = torch.from_numpy(vector)
    model.token_table.fill(table)

    unwritable = {*processor.tokenizer.all_special_ids, *(set(range(len(table))) - (vectors.keys() & set(range(size))))}
    unwritable |= {token for text, token in processor.tokenizer.get_vocab().items() if text.startswith("[unused")}
    model.generation_config = GenerationConfig(
        **load_recipe(Recipe, "paper").parts.generation,
        suppress_tokens=sorted((unwritable | {model.config.start_token_id}) - {model.config.line_token_id}),
    )
    return model.eval(), processor


def _processor(vocabulary: Path) -> MMTGProcessor:
    tokens = read_text(vocabulary).removesuffix("\n").split("\n")
    if missing := [token for token in ("[PAD]", "[UNK]", "[CLS]", "[MASK]", *_LAYOUT_TOKENS) if token not in tokens]:
        raise ValueError(f"{vocabulary}: there is no token {missing[0]}. Give the authors' vocab.txt.")
    vocab = {_LAYOUT_TOKENS.get(token, token): index for index, token in enumerate(tokens)}
    return MMTGProcessor(BertTokenizer(vocab=vocab, sep_token=END_TOKEN), WENLAN, max_lines=10)


def _read_table(path: Path) -> dict[int, np.ndarray]:
    table = read_pickle(path)
    try:
        return {int(token): np.array(vector, np.float32).ravel() for token, vector in table.items()}
    except (AttributeError, TypeError, ValueError):
        raise ValueError(f"{path}: this does not map token ids to vectors. Give token_id2emb_dict.pkl.") from None


def _rename(state: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    state = {name.removeprefix("module."): value for name, value in state.items() if not name.endswith(_OLD_MASKS)}
    steps = max(sum(name.startswith(_STEP_SCORES) for name in state) // 2, 1)
    weights = {
        f"experience_encoder.step_scores.{part}": torch.cat(
            [state.pop(f"{_STEP_SCORES}.{k}.{part}") for k in range(steps)]
        )
        for part in ("weight", "bias")
    }
    prefix = re.compile("|".join(f"^{re.escape(name)}" for name in _MODULES))
    return weights | {prefix.sub(lambda found: _MODULES[found[0]], name): value for name, value in state.items()}


def _config(
    weights: dict[str, torch.Tensor], heads: int, decoder_heads: int | None, processor: MMTGProcessor
) -> MMTGConfig:
    vocab_size, width = weights["decoder.transformer.wte.weight"].shape
    hidden_size, embedding_size = weights["experience_encoder.topic_channel.linear.weight"].shape
    if not decoder_heads and width % _GPT2_HEAD_WIDTH:
        raise ValueError(f"The decoder is {width} wide, which tells no number of heads. Give --decoder-heads.")
    decoder = {
        "model_type": "gpt2",
        "vocab_size": vocab_size,
        "n_embd": width,
        "n_head": decoder_heads or width // _GPT2_HEAD_WIDTH,
        "n_layer": sum(name.endswith(".ln_1.weight") for name in weights),
        "n_positions": len(weights["decoder.transformer.wpe.weight"]),
        "bos_token_id": None,
        "eos_token_id": None,
    }
    return MMTGConfig(
        text_config=decoder,
        authors_variant=True,
        encoder=WENLAN,
        embedding_size=embedding_size,
        hidden_size=hidden_size,
        num_heads=heads,
        projector_size=len(weights["projector.0.weight"]),
        table_dtype="float32",
        max_steps=len(weights["experience_encoder.step_scores.bias"]),
        max_lines=processor.max_lines,
        **processor.token_ids,
    )
