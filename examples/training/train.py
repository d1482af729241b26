"""From `load_dataset` through `MMTGTrainer` to a saved model that writes.

python examples/training/train.py e-passages runs/example
accelerate launch examples/training/train.py e-passages runs/example --lora
"""

import argparse

from datasets import load_dataset
from peft import LoraConfig, get_peft_model
from transformers import TrainingArguments

from mmtg import load_pipeline
from mmtg.training import MMTGTrainer


def main() -> None:
    parser = argparse.ArgumentParser(description="Continue a model on a dataset's five levels.")
    parser.add_argument("dataset", help="a folder or Hub id")
    parser.add_argument("out", help="where the model is saved")
    parser.add_argument("--model", help="a folder or Hub id (default: the starter)")
    parser.add_argument("--steps", type=int, default=-1, help="(default: five epochs)")
    parser.add_argument("--lora", action="store_true", help="train adapters in the place of the decoder")
    args = parser.parse_args()

    pipe = load_pipeline(args.model, device="cpu")  # the trainer moves it
    model = pipe.model
    if args.lora:
        lora = LoraConfig(target_modules=["q_proj", "v_proj"], modules_to_save=["experience_encoder"])
        model = get_peft_model(model, lora)

    trainer = MMTGTrainer(
        model,
        TrainingArguments(f"{args.out}/checkpoints", num_train_epochs=5, max_steps=args.steps, save_total_limit=1),
        processing_class=pipe.processor,
        train_dataset={level: load_dataset(args.dataset, f"level_{level}", split="train") for level in range(1, 6)},
        eval_dataset=load_dataset(args.dataset, split="validation"),
        pool=load_dataset(args.dataset, "pool", split="train"),
        topics=load_dataset(args.dataset, "topics", split="train"),  # without them, the encoder embeds each topic
    )
    trainer.train()
    trainer.evaluate()

    if trainer.is_world_process_zero():
        (model.merge_and_unload() if args.lora else model).save_pretrained(args.out)
        pipe.processor.save_pretrained(args.out)
        (poem,) = load_pipeline(args.out)(topic="故乡", form="七言绝句", seed=0)
        print("\n".join(poem["lines"]))


if __name__ == "__main__":
    main()
