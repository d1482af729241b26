"""Small real parts for the tests: a Chinese CLIP and a GPT-2 with random weights, a corpus and a pool."""

import argparse
import json
import pickle
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors.torch import load_file
from transformers import (
    BertConfig,
    BertModel,
    BertTokenizer,
    ChineseCLIPConfig,
    ChineseCLIPModel,
    GPT2Config,
    GPT2LMHeadModel,
)

from mmtg import MMTGConfig, MMTGModel
from mmtg.processing.layout import Example, Line, collate
from mmtg.training.recipe import Recipe
from mmtg.training.recipe_file import load_recipe

ROOT = Path(__file__).parents[1]
PHOTOS = ROOT / "examples" / "photos"
CHARACTERS = (
    "春江花月夜山水风云雨雪天地人家故乡明光海舟长阳霜凉香来开台白日东红空中"
    "黄堂方忙王窗芳伤狂床望上浪放唱想响往养向主题词：，"
)
EMBEDDING_SIZE = 16
ORACLE = ROOT / "tests" / "data" / "authors-oracle"
NOUNS = ["king", "fool", "friend", "lord"]
LLAMA = {
    "model_type": "llama",
    "hidden_size": 16,
    "intermediate_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "tie_word_embeddings": True,
}


def bert_tokenizer():
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *CHARACTERS, "my", "love", "##s"]
    return BertTokenizer(vocab={token: index for index, token in enumerate(tokens)})


def save_encoder(folder, seed=0, size=EMBEDDING_SIZE):
    torch.manual_seed(seed)
    tower = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    tokenizer = bert_tokenizer()
    config = ChineseCLIPConfig(
        text_config=tower | {"vocab_size": len(tokenizer), "initializer_range": 0.5},
        vision_config=tower | {"image_size": 32, "patch_size": 8},
        projection_dim=size,
    )
    ChineseCLIPModel(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    sizes = {"size": {"height": 32, "width": 32}, "do_center_crop": False}
    (folder / "preprocessor_config.json").write_text(
        json.dumps({"image_processor_type": "ChineseCLIPImageProcessor", **sizes})
    )
    return str(folder)


def save_gpt2(folder, **changes):
    torch.manual_seed(0)
    tokenizer = bert_tokenizer()
    sizes = {"vocab_size": len(tokenizer), "n_embd": 16, "n_layer": 1, "n_head": 2} | changes
    GPT2LMHeadModel(GPT2Config(bos_token_id=None, eos_token_id=None, **sizes)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def random_works(count, num_lines=10, seed=0, lengths=(5, 7)):
    rng = np.random.default_rng(seed)

    def words(length):
        return "".join(rng.choice(list(CHARACTERS[:-5]), length))

    return [{"title": words(2), "lines": [words(rng.choice(lengths)) for _ in range(num_lines)]} for _ in range(count)]


def save_rows(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def random_picture(seed, size=(48, 32)):
    blocks = np.random.default_rng(seed).integers(256, size=(2, 3, 3), dtype=np.uint8)
    return Image.fromarray(blocks).resize(size, Image.Resampling.NEAREST)


def save_pool(folder, count=24):
    """Every other picture has a caption."""
    folder.mkdir(exist_ok=True)
    for index in range(count):
        random_picture(index).save(folder / f"{index}.png")
    captions = [{"file_name": f"{index}.png", "text": CHARACTERS[index : index + 3]} for index in range(0, count, 2)]
    save_rows(folder / "metadata.jsonl", captions)
    return folder


def tiny_recipe(dataset, out, *settings):
    """The starter's model, with both phases, at the size of a test."""
    return load_recipe(
        Recipe,
        "starter-base",
        [
            f"dataset={dataset}",
            f"output_dir={out}",
            "corpus=[]",
            f"decoder={json.dumps(LLAMA)}",
            "model.hidden_size=8",
            "imagined_share=0.25",
            "training={per_device_train_batch_size: 16, bf16: false, disable_tqdm: true}",
            "levels={0: [5, 1], 1: [5, 4, 2, 1], 2: [5, 4, 3, 2, 1]}",
            "generation={reading_bias: 3.0, guidance_scale: 1.3}",
            "pretraining={num_train_epochs: 2, warmup_steps: 0, per_device_train_batch_size: 16}",
            "curriculum={num_train_epochs: 3, learning_rate: 2e-4, muon_learning_rate: 4e-4, negative_loss: pairwise}",
            *settings,
        ],
    )


def random_model(bridge, seed=0, **changes):
    """The paper's model on GPT-2, or the starter's on Llama. Every weight is large enough to matter."""
    torch.manual_seed(seed)
    dropouts = dict.fromkeys(("resid_pdrop", "embd_pdrop", "attn_pdrop"), 0.0)
    decoder = LLAMA if bridge else {"model_type": "gpt2", "n_embd": 16, "n_layer": 1, "n_head": 2, **dropouts}
    options = dict.fromkeys(("vocabulary_bridge", "direct_path", "plan_inputs"), bridge)
    config = MMTGConfig(
        text_config=decoder | {"vocab_size": 40, "bos_token_id": None, "eos_token_id": 3},
        embedding_size=EMBEDDING_SIZE,
        hidden_size=8,
        max_line_length=6,
        **options | changes,
    )
    model = MMTGModel(config)
    model.token_table.fill(torch.randn(40, EMBEDDING_SIZE))
    with torch.no_grad():
        for parameter in model.parameters():
            parameter.normal_(std=0.4)
    return model.eval()


def random_example(seed, num_steps, passage=True, missing=0.3):
    rng = np.random.default_rng(seed)
    topic, *rest = rng.standard_normal((1 + 2 * num_steps, EMBEDDING_SIZE)).astype(np.float32)
    images, texts = np.split(np.stack(rest) * (rng.random((2 * num_steps, 1)) >= missing), 2)
    lines = [rng.integers(4, 40, rng.integers(2, 6)).tolist() for _ in range(2 * num_steps)]
    plan = [Line(index // 2, len(line), 0, [-1, line[1]], ()) for index, line in enumerate(lines)]
    tokens = [token for line in lines for token in (*line, 2)] if passage else []
    return Example([*rng.integers(4, 40, rng.integers(4)).tolist(), 1], topic, images, texts, plan, tokens)


def batch_of(*examples):
    return collate(examples, 0)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def save_authors_model(folder):
    """The oracle in the formats of the authors' release: `ckpt.pth`, `table.pkl` and `vocab.txt`."""
    settings = json.loads((ORACLE / "oracle.json").read_text())
    state = load_file(ORACLE / "state_dict.safetensors")
    state["decoder.gpt2.transformer.h.0.attn.bias"] = torch.ones(1, 1, 4, 4, dtype=torch.uint8)
    state["decoder.gpt2.transformer.h.0.attn.masked_bias"] = torch.tensor(-1e4)
    saved = {"model": {f"module.{name}": value for name, value in state.items()}, "args": argparse.Namespace(lr=1)}
    torch.save(saved | {"model_cfgs": settings["model_cfgs"]}, folder / "ckpt.pth")
    table = load_file(ORACLE / "token_embeddings.safetensors")["token_id2emb"]
    (folder / "table.pkl").write_bytes(pickle.dumps(dict(enumerate(table.tolist()))))
    tokens = [f"[unused{index}]" if index < 104 else chr(0x5C00 + index) for index in range(200)]
    tokens[104:108] = "主题词："
    for token, index in settings["special_ids"].items():
        tokens[index] = token
    (folder / "vocab.txt").write_text("\n".join(tokens) + "\n", "utf-8")


def authors_record(seed, **extra):
    vectors = iter(np.random.default_rng(seed).standard_normal((11, 24)))
    steps = {f"{part}_{step}_emb": next(vectors) for part in ("img", "r") for step in range(5)}
    texts = {f"r_{step}": f"第{step}段" for step in range(5)}
    return {
        "topic": "故乡",
        "topic_emb": next(vectors).tolist(),
        "lyrics": ["一句歌词"] * 10,
        **steps,
        **texts,
        **extra,
    }


def save_style_parts(folder):
    """`pairs/` to train a styler on, and `bert/` for its embeddings."""
    (folder / "pairs").mkdir()
    pairs = [{"modern": f"You are a {noun} .", "original": f"Thou art a {noun} ."} for noun in NOUNS] * 8
    for split in ("train", "validation"):
        save_rows(folder / "pairs" / f"{split}.jsonl", pairs)
    (folder / "pairs" / "dictionary.tsv").write_text("thou\tyou\n")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "you", "are", "thou", "art", "a", ".", *NOUNS]
    BertTokenizer(vocab={token: index for index, token in enumerate(tokens)}).save_pretrained(folder / "bert")
    BertModel(BertConfig(vocab_size=20, hidden_size=24, num_hidden_layers=1, intermediate_size=8)).save_pretrained(
        folder / "bert"
    )
