"""Commands that tell what is said and shown."""

from typing import Annotated

import typer

from reelgraph.cli.output import cell, clock, print_json, print_table, seconds
from reelgraph.cli.terminal import AsJson, Version, Video, library, say
from reelgraph.results import Summary, TitledChapter

app = typer.Typer()


@app.command()
def transcript(
    context: typer.Context,
    video: Video,
    source: Annotated[
        str | None, typer.Option(metavar="S", help="Only speech, subtitles or screen.")
    ] = None,
    version: Version = None,
    as_json: AsJson = False,
) -> None:
    """Show what is said, and what stands on screen."""
    with library(context) as opened:
        found = opened.transcript(video, source=source, version=version)
    if as_json:
        print_json(found)
    elif found:
        rows = [(seconds(p.start), seconds(p.end), p.source, p.text) for p in found]
        print_table(("start", "end", "source", "text"), rows)
    elif source:
        say("This version has no passages from that source. Leave --source out to see any others.")
    else:
        say("This version has no passages. They are found when speech and screen are extracted.")


@app.command()
def summarize(
    context: typer.Context, video: Video, version: Version = None, as_json: AsJson = False
) -> None:
    """Sum a video up in its own sentences, and list its chapters."""
    with library(context) as opened:
        summary = opened.summarize(video, version=version)
    if as_json:
        print_json(summary)
    elif summary.text:
        print(_cited(summary))
        for chapter in summary.chapters:
            print(f"\n{clock(chapter.start)} to {clock(chapter.end)}  {cell(chapter.title)}")
            if chapter.text:
                print(f"  {_cited(chapter)}")
    else:
        say("Nothing is said, shown or done in this video, so there is nothing to sum up.")


def _cited(part: Summary | TitledChapter) -> str:
    return " ".join(
        f"{cell(part.text[each.start : each.end])} [{clock(each.times[0])}]"
        for each in part.citations
    )
