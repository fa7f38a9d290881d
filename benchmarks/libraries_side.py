"""The libraries' side of `benchmarks.libraries`. It runs in their environment, without Reelgraph.

Each line on standard input is a job, and its answer is a line on standard output.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ |= {"NNCF_CI": "1", "OPENVINO_TELEMETRY_OPTOUT": "1"}

import nncf
import openvino as ov
from optimum import intel
from PIL import Image
from transformers import AutoProcessor, AutoTokenizer

Job = dict[str, Any]
Run = Callable[[list[Any]], list[Any]]
_OPTIONS = {"INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": "NO"}


def exported(kind: Any, job: Job) -> Any:
    folder = Path(job["work"], job["role"])
    if not folder.exists():
        model = kind.from_pretrained(job["model"], export=True, load_in_8bit=True, compile=False)
        model.save_pretrained(folder)
    return kind.from_pretrained(folder, ov_config=_OPTIONS, compile=False)


def captioner(job: Job) -> Run:
    model = exported(intel.OVModelForVisualCausalLM, job)
    processor = AutoProcessor.from_pretrained(job["model"])
    processor.image_processor.do_image_splitting = False
    chat = [
        {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": job["prompt"]}]}
    ]
    prompt = processor.apply_chat_template(chat, add_generation_prompt=True) + " A"

    def inputs(files: list[str]) -> Any:
        images = [[Image.open(file)] for file in files]
        return processor(text=[prompt] * len(files), images=images, return_tensors="pt")

    def caption(files: list[str]) -> list[str]:
        given = inputs(files)
        rows = model.generate(**given, max_new_tokens=48, do_sample=False)
        new = rows[:, given["input_ids"].shape[1] :]
        return [f"A{text}" for text in processor.batch_decode(new, skip_special_tokens=True)]

    if job["calibration"]:
        _calibrate(model, job, lambda file: model.generate(**inputs([file]), max_new_tokens=1))
    return caption


def _calibrate(model: Any, job: Job, show: Callable[[str], object]) -> None:
    """NNCF also rounds the vision tower's activations, as Reelgraph does and on its pictures."""
    tower, saved = model.vision_embeddings, Path(job["work"], "calibrated-tower.xml")
    if not saved.exists():
        floats = intel.OVModelForVisualCausalLM.from_pretrained(
            job["model"], export=True, load_in_8bit=False, compile=False
        ).vision_embeddings.model
        seen: list[Any] = []
        tower.compile()
        request = tower.request
        tower.request = lambda given: seen.append(given) or request(given)
        for file in job["calibration"]:
            show(file)
        safe = nncf.AdvancedQuantizationParameters(overflow_fix=nncf.OverflowFix.ENABLE)
        quantized = nncf.quantize(
            floats,
            nncf.Dataset(seen),
            model_type=nncf.ModelType.TRANSFORMER,
            advanced_parameters=safe,
        )
        ov.save_model(quantized, saved)
    tower.model, tower.request = ov.Core().read_model(saved), None


def genai(job: Job) -> Run:
    import openvino_genai

    openvino_genai.VLMPipeline(Path(job["work"], "captioner"), "CPU")
    raise NotImplementedError("GenAI now loads this model, so add it to the comparison.")


def image_encoder(job: Job) -> Run:
    model = exported(intel.OVModelForZeroShotImageClassification, job)
    processor = AutoProcessor.from_pretrained(job["model"])

    def encode(files: list[str]) -> list[Any]:
        given = processor(text=[""], images=[*map(Image.open, files)], return_tensors="pt")
        return model(**given).image_embeds.tolist()

    return encode


def parser(job: Job) -> Run:
    model = exported(intel.OVModelForSeq2SeqLM, job)
    tokenizer = AutoTokenizer.from_pretrained(job["model"])

    def generate(texts: list[str]) -> list[str]:
        given = tokenizer(texts, padding=True, return_tensors="pt")
        rows = model.generate(**given, max_new_tokens=96, do_sample=False)
        return tokenizer.batch_decode(rows, skip_special_tokens=True)

    return generate


def main() -> None:
    answers, sys.stdout = os.fdopen(os.dup(1), "w"), sys.stderr
    os.dup2(2, 1)
    for job in map(json.loads, sys.stdin):
        started = time.perf_counter()
        try:
            if "load" in job:
                run, answer = globals()[job["load"]](job), {}
            else:
                answer = {"outputs": run(job["inputs"])}
        except RuntimeError as error:
            answer = {"error": " ".join(str(error).split())}
        print(
            json.dumps(answer | {"seconds": time.perf_counter() - started}),
            file=answers,
            flush=True,
        )


if __name__ == "__main__":
    main()
