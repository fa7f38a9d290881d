"""Score captions against baselines: `python -m benchmarks.captions SOURCE WORK`.

SOURCE is a file of frame captions or a folder of clips. It goes through `import` or `ingest`, and
`caption`, in a library under WORK. The references are only ever scored against.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks import ablations
from benchmarks.datasets import read_clips, read_lines
from benchmarks.scoring import nouns, print_coverage, print_scores, words
from benchmarks.workbench import Workbench, workbench
from reelgraph.ingest.thumbnails import frame_pictures
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.answers import Question
from reelgraph.models.torch.seq2seq import Seq2Seq
from reelgraph.results import Caption
from reelgraph.scene.text.words import WORD, is_function_word, stem

_OTHER_KS = (1, 8)
_SUMMARISER = "google/flan-t5-base"
_SUMMARY = "These captions describe frames of one video: {}. Describe the video in one sentence."
_PUBLISHED = "Published by Chu, Seo and Han for MSR-VTT's test split: CIDEr 24.0, BLEU-4 17.1."


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source", type=Path)
    options.add_argument("work", type=Path)
    options.add_argument("--videos", type=int, help="score only this many, from the top")
    options.add_argument("--skip", type=int, default=0, help="but not this many, from the top")
    options.add_argument("--ablate", action="store_true", help="also leave each part out")
    options.add_argument("--graph-decoder", help="also try an adapter with graph attention")
    options.add_argument("--against", type=Path, help="also score the captions in another WORK")
    arguments = options.parse_args()
    pixels = arguments.source.is_dir()
    videos = (read_clips if pixels else _imports)(arguments.source, arguments.videos)
    videos = videos[arguments.skip :]

    with workbench(arguments.work, arguments.source.stem, pixels) as bench:
        together: list[str] = []
        if pixels:
            files = [video["file"] for video in videos]
            ids = bench.add_clips(files, lambda video: together.append(at_once(bench, video)))
        else:
            ids = bench.add([row for video in videos for row in video["frames"]])
        frames = [[frame.caption for frame in bench.show(video).frames] for video in ids]
        agreed = [consensus(own) for own in frames]
        rows = {
            "Middle frame": [own[len(own) // 2] for own in frames],
            "Consensus": agreed,
        } | ({"All frames at once": together} if pixels else {})
        ablations.decode_ahead(bench, ids)
        captions = [bench.caption(video) for video in ids]
        rows["Reelgraph"] = [caption.text for caption in captions]
        for k in _OTHER_KS:
            rows[f"Top {k}"] = [bench.caption(video, top_k=k).text for video in ids]
        if arguments.ablate:
            rows["Consensus, parsed and decoded"] = ablations.round_trip(bench, agreed)
            rows["Language model's summary"] = summaries(bench, frames)
            rows |= ablations.without_each_part(bench, ids, pixels)
        if arguments.graph_decoder:
            rows |= ablations.with_graph_attention(bench, ids, agreed, arguments.graph_decoder)
        print_support(bench, captions)

    saved = arguments.work / f"{arguments.source.stem}-captions.json"
    if arguments.against:
        rows["The other run"] = json.loads((arguments.against / saved.name).read_bytes())[
            "Reelgraph"
        ]
    saved.write_text(json.dumps({"frames": frames, **rows}, indent=1), encoding="utf-8")
    print(f"{len(videos)} videos. Their captions are in {saved}. {_PUBLISHED}")
    references = [video["references"] for video in videos]
    against = ["Consensus", *["All frames at once"] * pixels, "Reelgraph"]
    print_scores(rows, references, against)
    print_coverage({name: rows[name] for name in ("Top 1", "Reelgraph", "Top 8")}, references)


def at_once(bench: Workbench, video: str) -> str:
    """What the captioner says when it is shown all of the sampled frames together."""
    shown = bench.show(video)
    times = [frame.time for frame in shown.frames]
    pictures = [*frame_pictures(VideoFile(Path(shown.path)), times)]
    return bench.models.captioner.caption([Question(pictures, bench.settings.prompt)])[0]


def consensus(captions: list[str]) -> str:
    """The caption whose words overlap most with the others', by summed Jaccard index."""
    bags = {caption: set(words(caption).split()) for caption in captions}
    return max(
        captions,
        key=lambda a: sum(len(bags[a] & bags[b]) / len(bags[a] | bags[b]) for b in captions),
    )


def summaries(bench: Workbench, frames: Sequence[Sequence[str]]) -> list[str]:
    model = Seq2Seq(_SUMMARISER, bench.settings)
    bench.remember(model, _SUMMARISER)
    prompts = [_SUMMARY.format(". ".join(words(caption) for caption in own)) for own in frames]
    ranked = sorted(prompts, key=len)
    for start in range(0, len(ranked), 32):
        model.generate(ranked[start : start + 32], 24)
    return [best for (best,) in model.generate(prompts, 24)]


def print_support(bench: Workbench, captions: Sequence[Caption]) -> None:
    """A predicate supports a word too, since the tagger takes some verbs for nouns."""
    said, strays = 0, []
    for caption in captions:
        shown = bench.show(caption.video)
        texts = [text for entity in shown.entities for text in (entity.name, *entity.attributes)]
        texts += [f.mention for audit in bench.audit(caption.video) for f in audit.frames]
        own = [noun for noun in nouns(caption.text) if not is_function_word(noun)]
        said += len(own)
        strays += lacking(own, texts + [relation.predicate for relation in shown.relations])
    cited = sum(bool(caption.citations) for caption in captions) / len(captions)
    print(f"With a citation: {cited:.1%}. Nouns that the graph lacks: {len(strays) / said:.1%}")
    print(*sorted(strays))


def lacking(wanted: Sequence[str], texts: Sequence[str]) -> list[str]:
    """The words that no text holds, alone or as the end of a compound: "phone", "cellphone"."""
    held = {word for text in texts for word in WORD.findall(text)}
    stems = {*map(stem, held)}
    return [
        word
        for word in wanted
        if stem(word) not in stems
        and not any(f"{a}{word}" in held or f"{word}{a}" in held for a in wanted)
    ]


def _imports(source: Path, count: int | None) -> list[dict[str, Any]]:
    return [
        video
        | {
            "frames": [
                {"video": f"video {at}", "time": time, "caption": caption}
                for time, caption in enumerate(video["frame_captions"])
            ]
        }
        for at, video in enumerate(read_lines(source)[:count])
    ]


if __name__ == "__main__":
    main()
