"""A few steps of GRPO on a CPU, with proctor's verdicts as the reward."""

from __future__ import annotations

import argparse
import tempfile

from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from proctor.rewards import CodeReward

# Easy enough that a very small model is sometimes right: GRPO learns from a group that is mixed.
TASKS = {
    "is_even(n) that returns whether n is even": ["is_even(4)", "not is_even(7)", "is_even(0)"],
    "last(items) that returns the last item": ["last([1, 2]) == 2", "last('abc') == 'c'"],
    "cube(x) that returns the cube of x": ["cube(2) == 8", "cube(-3) == -27", "cube(1) == 1"],
    "shout(text) that returns the text in upper case": ["shout('a') == 'A'", "shout('') == ''"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--steps", type=int, default=3)
    options = parser.parse_args()

    rows = [
        {
            "prompt": [{"role": "user", "content": f"Write a Python function {task}. Code only."}],
            "test_list": [f"assert {check}" for check in checks],
        }
        for task, checks in TASKS.items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        config = GRPOConfig(
            folder,
            max_steps=options.steps,
            num_generations=4,
            per_device_train_batch_size=4,
            max_completion_length=48,
            learning_rate=1e-5,
            use_cpu=True,
            bf16=False,
            gradient_checkpointing=False,
            logging_steps=1,
            log_completions=True,
            save_strategy="no",
            report_to="none",
        )
        GRPOTrainer(
            options.model,
            reward_funcs=CodeReward(fraction=True, timeout=2),
            args=config,
            train_dataset=Dataset.from_list(rows),
        ).train()


if __name__ == "__main__":
    main()
