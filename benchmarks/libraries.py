"""Our networks against libraries': `python -m benchmarks.libraries PYTHON STILLS WORK`.

PYTHON is that of another environment, which has `optimum-intel` and `openvino-genai`. They need
older releases of transformers and of the hub's client than Reelgraph does.
"""

import argparse
import json
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from reelgraph.ingest.captions.parser import parser_input
from reelgraph.models import hub
from reelgraph.models.answers import Question, whole_sentences
from reelgraph.models.openvino.calibration import calibration_pictures
from reelgraph.models.roles import Models
from reelgraph.scene.embedding import unit
from reelgraph.settings import Settings

_BATCH_SIZE, _BATCHES = 8, 2


class Libraries:
    def __init__(self, python: str) -> None:
        command = [python, Path(__file__).with_name("libraries_side.py")]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def __call__(self, **job: Any) -> dict[str, Any]:
        print(json.dumps(job, default=str), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("python")
    options.add_argument("stills", type=Path)
    options.add_argument("work", type=Path)
    options.add_argument("--export", action="store_true", help="only export, which takes minutes")
    arguments = options.parse_args()
    work, settings = arguments.work / "libraries", Settings.load(device="cpu")
    work.mkdir(parents=True, exist_ok=True)
    libraries = Libraries(arguments.python)
    tuned, exact = Models(settings), Models(settings.changed(backend="transformers"))
    files = [*map(str, sorted(arguments.stills.glob("*.jpg"))[: 1 + _BATCH_SIZE * _BATCHES])]
    calibration = [work / f"calibration-{at}.png" for at, _ in enumerate(calibration_pictures())]
    for file, picture in zip(calibration, calibration_pictures(), strict=True):
        picture.save(file)
    lines = Path(__file__).with_name("talks.txt").read_text(encoding="utf-8").splitlines()
    texts = sorted({line for line in lines if 30 < len(line) < 90})[: len(files)]

    def captions(models: Models, own: Sequence[str]) -> list[Any]:
        return models.captioner.caption([Question([Image.open(f)], settings.prompt) for f in own])

    def pictures(models: Models, own: Sequence[str]) -> list[Any]:
        return [*models.image_encoder.encode_pictures([Image.open(f).convert("RGB") for f in own])]

    def parses(models: Models, own: Sequence[str]) -> list[Any]:
        return [best for (best,) in models.parser.generate(own, 96)]

    true: dict[str, list[Any]] = {}
    print("| Model | Library | Its time, as a multiple | Agreement with float32, ours and its |")
    for role, library, run, inputs, more in [
        ("captioner", "optimum-intel", captions, files, []),
        ("captioner", "optimum-intel and NNCF", captions, files, calibration),
        ("image_encoder", "optimum-intel", pictures, files, []),
        ("parser", "optimum-intel", parses, [*map(parser_input, texts)], []),
    ]:
        model = whole_model(role, settings, work)
        given = {"work": work, "prompt": settings.prompt, "calibration": more}
        if failed := libraries(load=role, role=role, model=model, **given).get("error"):
            raise SystemExit(failed)
        if not arguments.export:
            true[role] = true.get(role) or run(exact, inputs[1:])
            cells = race(run, tuned, true[role], libraries, inputs)
            print(f"| {role} | {library} | {cells}", flush=True)
    print("GenAI:", libraries(load="genai", work=work)["error"])


def race(
    run: Callable[[Models, Sequence[str]], list[Any]],
    tuned: Models,
    true: Sequence[Any],
    libraries: Libraries,
    inputs: Sequence[str],
) -> str:
    """The sides take turns at each batch, after one input to warm up."""
    (first, *inputs), ours, theirs, seconds = inputs, [], [], np.zeros(2)
    run(tuned, [first])
    libraries(inputs=[first])
    for start in range(0, len(inputs), _BATCH_SIZE):
        batch, started = inputs[start : start + _BATCH_SIZE], time.perf_counter()
        ours += run(tuned, batch)
        taken, answer = time.perf_counter() - started, libraries(inputs=batch)
        theirs += answer["outputs"]
        seconds += taken, answer["seconds"]
    return (
        f"{seconds[1] / seconds[0]:.2f} | {agreement(ours, true)} and {agreement(theirs, true)} |"
    )


def agreement(outputs: Sequence[Any], true: Sequence[Any]) -> str:
    """How many texts are the same, or the vectors' mean cosine."""
    if isinstance(true[0], str):
        same = sum(
            whole_sentences(a) == whole_sentences(b) for a, b in zip(outputs, true, strict=True)
        )
        return f"{same} of {len(true)}"
    return f"{(unit(np.array(outputs)) * true).sum(axis=1).mean():.4f}"


def whole_model(role: str, settings: Settings, work: Path) -> Path:
    """With its adapter merged in, if it has one."""
    base, adapter = hub.fetch_with_base(hub.resolve(role, settings), settings)
    if adapter and not (work / "merged").exists():
        from peft import PeftModel
        from transformers import AutoModelForSeq2SeqLM

        model = PeftModel.from_pretrained(AutoModelForSeq2SeqLM.from_pretrained(base), adapter)
        model.merge_and_unload().save_pretrained(work / "merged")
        for file in base.glob("*.json"):  # as the older transformers reads them
            shutil.copyfile(file, work / "merged" / file.name)
    return work / "merged" if adapter else base


if __name__ == "__main__":
    main()
