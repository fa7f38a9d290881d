"""The command that answers questions."""

from typing import Annotated

import typer

from reelgraph.cli.output import cell, harmless, print_json, print_table, seconds
from reelgraph.cli.terminal import AsJson, library, say

app = typer.Typer()


@app.command()
def ask(
    context: typer.Context,
    question: Annotated[
        str, typer.Argument(metavar="QUESTION", help="About what is seen, said or shown.")
    ],
    video: Annotated[
        str | None, typer.Option("--video", metavar="VIDEO", help="Ask about only this video.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question, with the evidence for it."""
    with library(context) as opened:
        reply = opened.ask(question, video=video)
    if as_json:
        print_json(reply)
        return
    print(cell(reply.answer or "no answer"))
    if reply.evidence:
        print()
        rows = [
            (e.name, seconds(e.start), seconds(e.end), e.source, e.text) for e in reply.evidence
        ]
        print_table(("video", "start", "end", "source", "evidence"), rows)
    if reply.cypher:
        print(f"\n{harmless(reply.cypher)}")
    if reply.answer is None:
        say(f"Nothing in {'this video' if video else 'the library'} bears an answer out.")
