"""Commands that make versions and captions."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from reelgraph.cli.browse import print_audits
from reelgraph.cli.output import clock, harmless, print_json, print_table
from reelgraph.cli.terminal import AsJson, Version, Video, library, say
from reelgraph.errors import InputError, NotFoundError
from reelgraph.results import Ingested

app = typer.Typer()

Frames = Annotated[
    int | None, typer.Option(metavar="N", help="Sample this many frames evenly, not by content.")
]
Every = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="Sample a frame this often, not by content.")
]
PerMinute = Annotated[
    float | None, typer.Option(metavar="N", help="Sample by content, at most N frames a minute.")
]
Extract = Annotated[
    str | None,
    typer.Option(
        metavar="LIST", help="Any of captions, objects, speech and screen. By default, all."
    ),
]
Detector = Annotated[
    str | None, typer.Option(metavar="MODEL", help="The model that finds objects in frames.")
]
Transcriber = Annotated[
    str | None, typer.Option(metavar="MODEL", help="The Whisper model that transcribes speech.")
]
Language = Annotated[
    str | None,
    typer.Option(metavar="CODE", help="What is spoken, such as de. By default, detected."),
]
Vocabulary = Annotated[
    str | None, typer.Option(metavar="LIST", help="Names and terms for the transcriber to expect.")
]
Captioner = Annotated[
    str | None, typer.Option(metavar="MODEL", help="The vision model that captions frames.")
]
CaptionerUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="An OpenAI-compatible server that runs it.")
]
Parser = Annotated[str | None, typer.Option(metavar="MODEL", help="A FACTUAL-format parser.")]
Threshold = Annotated[
    float | None,
    typer.Option(metavar="T", help="The similarity above which entities merge, 0 to 1."),
]


@app.command()
def caption(
    context: typer.Context,
    video: Video,
    paragraph: Annotated[
        bool, typer.Option("--paragraph", help="Tell the events in order, in chapters if need be.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Trace each cited word to its entity and frames.")
    ] = False,
    top_k: Annotated[
        int | None,
        typer.Option(metavar="K", help="How many of the most seen entities to tell of."),
    ] = None,
    frames: Frames = None,
    every: Every = None,
    per_minute: PerMinute = None,
    extract: Extract = None,
    detector: Detector = None,
    transcriber: Transcriber = None,
    language: Language = None,
    vocabulary: Vocabulary = None,
    captioner: Captioner = None,
    captioner_url: CaptionerUrl = None,
    parser: Parser = None,
    threshold: Threshold = None,
    version: Version = None,
    as_json: AsJson = False,
) -> None:
    """Caption a video from its graph, ingesting a new file first."""
    for_a_file = {detector, transcriber, language, vocabulary, captioner, captioner_url, parser}
    if (for_a_file | {threshold}) - {None} and not Path(video).is_file():
        cause = "it is not a regular file" if Path(video).exists() else "no such file"
        raise InputError(
            f"{video}: {cause}, and these options apply to ingesting one. "
            "To merge a stored video again, use `reelgraph consolidate`."
        )
    with library(
        context,
        detector=detector,
        transcriber=transcriber,
        language=language,
        vocabulary=vocabulary,
        captioner=captioner,
        captioner_url=captioner_url,
        parser=parser,
        threshold=threshold,
    ) as opened:
        result = opened.caption(
            video,
            paragraph=paragraph,
            top_k=top_k,
            frames=frames,
            every=every,
            per_minute=per_minute,
            extract=extract,
            version=version,
        )
        audits = opened.audit(result.video, version=result.version) if explain else []
    if as_json:
        print_json(result)
    else:
        timed = [f"{clock(c.start)} to {clock(c.end)}\n{c.text}" for c in result.chapters]
        print(harmless("\n\n".join(timed) if len(timed) > 1 else result.text))
        by_id = {audit.entity: audit for audit in audits}
        for citation in result.citations if explain else ():
            words = harmless(result.text[citation.start : citation.end])
            print(f'\n"{words}" -> ', end="")
            print_audits([by_id[citation.entity]])


@app.command()
def ingest(
    context: typer.Context,
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Video files and folders.")],
    frames: Frames = None,
    every: Every = None,
    per_minute: PerMinute = None,
    extract: Extract = None,
    detector: Detector = None,
    transcriber: Transcriber = None,
    language: Language = None,
    vocabulary: Vocabulary = None,
    captioner: Captioner = None,
    captioner_url: CaptionerUrl = None,
    parser: Parser = None,
    threshold: Threshold = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Store only frames, so that pictures can be searched.")
    ] = False,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Share the videos out over a Ray cluster.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add videos to the library."""
    with (
        redirect_stdout(sys.stderr),  # Ray prints its news on standard output
        library(
            context,
            detector=detector,
            transcriber=transcriber,
            language=language,
            vocabulary=vocabulary,
            captioner=captioner,
            captioner_url=captioner_url,
            parser=parser,
            threshold=threshold,
        ) as opened,
    ):
        outcomes = opened.ingest(
            paths,
            frames=frames,
            every=every,
            per_minute=per_minute,
            extract=extract,
            quick=quick,
            ray=ray,
        )
    report(outcomes, as_json)


@app.command("import")
def import_captions(
    context: typer.Context,
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="Rows of video, time and caption, or an .srt or .vtt."),
    ],
    video: Annotated[
        str | None,
        typer.Option("--video", metavar="VIDEO", help="The stored video that subtitles are for."),
    ] = None,
    parser: Parser = None,
    threshold: Threshold = None,
    as_json: AsJson = False,
) -> None:
    """Add frame captions or subtitles made elsewhere."""
    with library(context, parser=parser, threshold=threshold) as opened:
        try:
            outcomes = opened.import_captions(file, video=video)
        except (InputError, NotFoundError) as error:
            outcomes = [Ingested(name=Path(file).name, status="failed", error=str(error))]
    report(outcomes, as_json)


@app.command()
def consolidate(
    context: typer.Context, video: Video, threshold: Threshold = None, as_json: AsJson = False
) -> None:
    """Merge a video's stored frame graphs again, as a new version."""
    with library(context) as opened:
        try:
            outcome = opened.consolidate(video, threshold=threshold)
        except NotFoundError as error:
            outcome = Ingested(name=video, status="failed", error=str(error))
    report([outcome], as_json)


@app.command()
def reindex(context: typer.Context, as_json: AsJson = False) -> None:
    """Encode again each video whose vectors are of other models than those now set."""
    with library(context) as opened:
        outcomes = opened.reindex()
    report(outcomes, as_json)


def report(outcomes: list[Ingested], as_json: bool) -> None:
    failed = [outcome for outcome in outcomes if outcome.status == "failed"]
    if as_json:
        print_json(outcomes)
    else:
        rows = [(o.status, o.video, f"version {o.version}", o.name) for o in outcomes if o.video]
        print_table((), rows)
    for outcome in failed:
        say(f"error: {outcome.error}")
    if failed:
        raise typer.Exit(1)
