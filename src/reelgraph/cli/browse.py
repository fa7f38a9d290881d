"""Commands that read the graph."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from reelgraph.cli.filters import NONE_PASS, Folder, Since, Tag, Until, given_filters
from reelgraph.cli.output import cell, length, print_json, print_table, print_videos, seconds
from reelgraph.cli.terminal import AsJson, Version, Video, library, say
from reelgraph.results import Audit, Correction, Evidence, Rows
from reelgraph.settings import MAX_RESULT_CHARACTERS

app = typer.Typer()


@app.command("list")
def list_videos(
    context: typer.Context,
    tag: Tag = None,
    folder: Folder = None,
    since: Since = None,
    until: Until = None,
    sort: Annotated[
        str, typer.Option(metavar="KEY", help="name, recorded, added, folder or tags.")
    ] = "name",
    reverse: Annotated[bool, typer.Option("--reverse", help="Turn the order round.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the library's videos."""
    filters = given_filters(tag, folder, since, until)
    with library(context) as opened:
        videos = opened.list(**filters, sort=sort, reverse=reverse)
    if as_json:
        print_json(videos)
    elif videos:
        print_videos(videos)
    elif filters:
        say(NONE_PASS)
    else:
        say("The library is empty. Add a video with `reelgraph caption clip.mp4`.")


@app.command()
def show(
    context: typer.Context, video: Video, version: Version = None, as_json: AsJson = False
) -> None:
    """Show a video's frames, entities and relations."""
    with library(context) as opened:
        shown = opened.show(video, version=version)
    if as_json:
        print_json(shown)
        return
    size = f", {shown.width}x{shown.height}" if shown.width else ""
    print(
        f"{cell(shown.name)} ({shown.video}), version {shown.version}, {length(shown)}"
        f"{size}{', partial' if shown.partial else ''}{'' if shown.path else ', no file'}"
    )
    facts = {"recorded": shown.recorded_at, "tags": ", ".join(shown.tags)}
    print("".join(f"{name}: {cell(value)}\n" for name, value in facts.items() if value))
    print_table(("time", "caption"), [(seconds(f.time), f.caption) for f in shown.frames])
    print()
    labels = {entity.id: _label(entity.name, entity.id) for entity in shown.entities}
    print_table(
        ("entity", "kind", "frames", "first seen", "last seen", "confidence", "attributes"),
        [
            (
                labels[e.id],
                e.kind,
                e.merge_count + 1,
                seconds(e.first_seen),
                seconds(e.last_seen),
                e.confidence,
                ", ".join(e.attributes),
            )
            for e in shown.entities
        ],
    )
    if not shown.calibrated:
        print("The confidences are not calibrated for the models that made this version.")
    print()
    print_table(
        ("subject", "predicate", "object", "frames"),
        [(labels[r.subject], r.predicate, labels[r.object], r.support) for r in shown.relations],
    )


@app.command()
def audit(
    context: typer.Context,
    video: Video,
    entity: Annotated[
        str | None,
        typer.Argument(metavar="[ENTITY]", help="An entity's name or id. By default, all."),
    ] = None,
    version: Version = None,
    as_json: AsJson = False,
) -> None:
    """Show which frames made each entity."""
    with library(context) as opened:
        audits = opened.audit(video, entity, version=version)
        made = [] if entity or as_json else opened.corrections(video, version=version)
    if as_json:
        print_json(audits)
    else:
        print_audits(audits)
    for each in made:  # those that no entity is left to show
        if each.status == "unfit" or (each.status, each.action) == ("applied", "remove"):
            print(cell(_corrected(each)))


@app.command()
def events(
    context: typer.Context, video: Video, version: Version = None, as_json: AsJson = False
) -> None:
    """Show what happens when."""
    with library(context) as opened:
        found = opened.events(video, version=version)
    if as_json:
        print_json(found)
    else:
        rows = [
            (seconds(e.start), seconds(e.end), f"{e.confidence:.2f}", e.sentence) for e in found
        ]
        print_table(("start", "end", "confidence", "event"), rows)


@app.command()
def tracks(
    context: typer.Context, video: Video, version: Version = None, as_json: AsJson = False
) -> None:
    """Show where each person, animal and vehicle goes."""
    with library(context) as opened:
        found = opened.tracks(video, version=version)
    if as_json:
        print_json(found)
    elif found:
        rows = [
            (
                seconds(t.start),
                seconds(t.end),
                _label(t.name, t.entity),
                t.kind,
                _box(t.boxes[0].box),
                _box(t.boxes[-1].box),
            )
            for t in found
        ]
        print_table(("start", "end", "entity", "kind", "first box", "last box"), rows)
    else:
        say("This version has no tracks. They are found when a file is ingested with its objects.")


@app.command()
def export(
    context: typer.Context,
    video: Video,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="F", help="vtt, srt, graphml, json or mot. By default, FILE's suffix."
        ),
    ] = None,
    chapters: Annotated[
        bool, typer.Option("--chapters", help="Write a cue for each chapter, not each event.")
    ] = False,
    transcript: Annotated[
        bool, typer.Option("--transcript", help="Write a cue for each spoken passage instead.")
    ] = False,
    kind: Annotated[
        str | None,
        typer.Option(
            metavar="K", help="For mot, the tracks to write: person, another kind, or all."
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it here.")
    ] = None,
    version: Version = None,
) -> None:
    """Write a video's events or speech as subtitles, or its graph or tracks for other tools."""
    if not (format := format or (output.suffix[1:] if output else None)):
        raise typer.BadParameter("give --format, or an --output with a suffix.")
    with library(context) as opened:
        text = opened.export(
            video, format, chapters=chapters, transcript=transcript, kind=kind, version=version
        )
    if transcript and "-->" not in text:
        say("warning: this version has no speech, so the subtitles are empty.")
    if output:
        output.write_bytes(text.encode())
    else:
        typer.echo(text.encode(), nl=False)


@app.command()
def cypher(
    context: typer.Context,
    query: Annotated[str, typer.Argument(metavar="QUERY", help="Cypher that only reads.")],
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="K=V", help="A value for $K: JSON if V is JSON, or else text."),
    ] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run a read-only Cypher query."""
    if as_csv and as_json:
        raise typer.BadParameter("choose one of --csv and --json.")
    parameters = dict(map(_parameter, param or ()))
    with library(context) as opened:
        rows = opened.cypher(query, parameters)
    if as_json:
        print_json(rows)
    elif as_csv:
        typer.echo(rows.csv().encode(), nl=False)  # UTF-8 and CRLF, whatever the platform
    else:
        print_rows(rows)
    if rows.truncated:
        say(
            f"warning: the result was cut at {len(rows)} rows, by query_rows or by the limit of "
            f"{MAX_RESULT_CHARACTERS // 10**6} MB. Page through it with SKIP and LIMIT."
        )


def print_audits(audits: list[Audit]) -> None:
    for each in audits:
        attributes = f"; {', '.join(each.attributes)}" if each.attributes else ""
        sure = "" if each.confidence is None else f", confidence {each.confidence:.2f}"
        sure += " (not calibrated)" * bool(sure and not each.calibrated)
        seen = f"{len(each.frames)} frame(s){sure}{attributes}"
        print(cell(f"{_label(each.name, each.entity)}: {seen}"))
        for correction in each.corrections:
            print(cell(f"  {_corrected(correction)}"))
        boxed = any(frame.sources != ["caption"] for frame in each.frames)
        rows = [
            (
                seconds(frame.time),
                frame.mention,
                "first" if frame.similarity is None else f"{frame.similarity:.2f}",
                *["+".join(frame.sources), _box(frame.box)] * boxed,
                " ".join([frame.caption, *_remarks(frame)]).strip(),
            )
            for frame in each.frames
        ]
        print_table((), rows, indent="  ")


def print_rows(rows: Rows) -> None:
    print_table(rows.columns, [[row[column] for column in rows.columns] for row in rows])


def _corrected(correction: Correction) -> str:
    unfit = " (it does not fit this version)" * (correction.status == "unfit")
    return f"corrected by a user: {correction}{unfit}"


def _remarks(frame: Evidence) -> Iterator[str]:
    if frame.context:
        yield f"[seen with {', '.join(map(seconds, frame.context))}]"
    if frame.caption_from is not None:
        yield f"[caption from {seconds(frame.caption_from)}]"
    if frame.doubted:
        yield f"[doubted: {', '.join(frame.doubted)}]"


def _box(box: list[float] | None) -> str | None:
    return " ".join(f"{side:.2f}" for side in box) if box else None


def _label(name: str, entity: str) -> str:
    return f"{name} ({entity.rpartition('-')[2]})"


def _parameter(assignment: str) -> tuple[str, Any]:
    name, equals, text = assignment.partition("=")
    if not (name and equals):
        raise typer.BadParameter(f"{assignment!r} is not of the form K=V.", param_hint="--param")
    # A video's id can happen to read as a number, such as 4072196385e10244.
    if len(text) == 16 and set(text) <= set("0123456789e"):
        return name, text
    try:
        return name, json.loads(text, parse_constant=str)
    except ValueError:
        return name, text
