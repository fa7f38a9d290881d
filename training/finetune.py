"""Fine-tune a LoRA adapter for a T5 on pairs of texts, on a CPU or a GPU."""

import json
import random
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import save_file
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, get_linear_schedule_with_warmup

from training.graph_attention import follow_edges

BASE_MODEL = "google/flan-t5-small"
RANK = 16
BATCH_SIZE = 32
LEARNING_RATE = 1.5e-3
COMMON_TOKENS = 1500
CHECKPOINT_STEPS = 100

Tokens = tuple[list[int], list[int]]


def finetune(
    pairs: Sequence[tuple[str, str]],
    adapter: Path,
    checkpoint: Path,
    graph_attention: bool = False,
    rank: int = RANK,
) -> None:
    """Make one pass over `pairs` and write the adapter. A run resumes from its checkpoint."""
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL)
    sources, targets = (tokenizer(list(texts)).input_ids for texts in zip(*pairs, strict=True))
    batches = _batches(list(zip(sources, targets, strict=True)))

    # The same function as T5's own `gelu_new`, in one kernel instead of eight.
    base = AutoModelForSeq2SeqLM.from_pretrained(BASE_MODEL, dense_act_fn="gelu_pytorch_tanh")
    if graph_attention:
        follow_edges(base, tokenizer)
    config = LoraConfig(
        r=rank,
        lora_alpha=2 * RANK,
        target_modules=["q", "k", "v", "o", "wi_0", "wi_1", "wo"],
        task_type="SEQ_2_SEQ_LM",
    )
    # Evaluation mode turns dropout off: a pass or two underfits, and dropout is slow on a CPU.
    model = get_peft_model(base, config).to(device).eval()

    # The output layer is frozen and costs over a third of the decoder, so the softmax covers
    # only the targets' tokens and the commonest others (T5 numbers tokens by frequency).
    vocabulary = torch.tensor(
        sorted({*range(COMMON_TOKENS), *(token for target in targets for token in target)}),
        device=device,
    )
    head = base.lm_head.weight[vocabulary].detach()

    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, LEARNING_RATE, betas=(0.9, 0.98), fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, 40, len(batches))
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        set_peft_model_state_dict(model, saved["adapter"])
        optimizer.load_state_dict(saved["optimizer"])
        schedule.load_state_dict(saved["schedule"])

    started, losses = time.monotonic(), []
    for step, batch in enumerate(batches[schedule.last_epoch :], schedule.last_epoch + 1):
        source, target = (_padded(side, device) for side in zip(*batch, strict=True))
        encoded = base.encoder(input_ids=source, attention_mask=source != 0).last_hidden_state
        decoded = base.decoder(
            input_ids=base.prepare_decoder_input_ids_from_labels(target),
            encoder_hidden_states=encoded,
            encoder_attention_mask=source != 0,
            use_cache=False,
        ).last_hidden_state
        loss = torch.nn.functional.cross_entropy(
            decoded[target != 0] @ head.T, torch.searchsorted(vocabulary, target[target != 0])
        )
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % 20 == 0:
            seconds = time.monotonic() - started
            print(f"{step}/{len(batches)} loss {sum(losses[-20:]) / 20:.3f} {seconds:.0f} s")
        if step % CHECKPOINT_STEPS == 0:
            state = {
                "adapter": get_peft_model_state_dict(model),
                "optimizer": optimizer.state_dict(),
                "schedule": schedule.state_dict(),
            }
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)

    _save(get_peft_model_state_dict(model), config, adapter)


def _batches(examples: list[Tokens]) -> list[list[Tokens]]:
    """Shuffled batches of examples of like length, so that little work goes to padding."""
    shuffler = random.Random(0)
    shuffler.shuffle(examples)
    batches = []
    for start in range(0, len(examples), pool := BATCH_SIZE * 200):
        ranked = sorted(examples[start : start + pool], key=lambda e: (len(e[1]) // 2, len(e[0])))
        batches += [ranked[at : at + BATCH_SIZE] for at in range(0, len(ranked), BATCH_SIZE)]
    shuffler.shuffle(batches)
    return batches


def _padded(rows: Sequence[list[int]], device: str) -> torch.Tensor:
    tensors = [torch.tensor(row, device=device) for row in rows]
    return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True)


def _save(weights: dict[str, torch.Tensor], config: LoraConfig, adapter: Path) -> None:
    """Write a PEFT adapter in half precision, with only the settings that any PEFT knows."""
    adapter.mkdir(parents=True, exist_ok=True)
    halves = {name: weight.half().cpu() for name, weight in weights.items()}
    save_file(halves, adapter / "adapter_model.safetensors")
    settings = {
        "peft_type": "LORA",
        "task_type": "SEQ_2_SEQ_LM",
        "base_model_name_or_path": BASE_MODEL,
        "r": config.r,
        "lora_alpha": config.lora_alpha,
        "target_modules": sorted(config.target_modules or ()),
    }
    (adapter / "adapter_config.json").write_text(json.dumps(settings, indent=2) + "\n")
