// Failed requests, in words that fit the page. The server's own are written for every client.

const NO_VIDEO = "This video is not in the library. It may have been deleted.";
const REWORDED = [
  [/^\w+: no such file, and no stored video .*|^No video has the id .*/s, NO_VIDEO],
  [/ has just been removed by another command\./, " has just been deleted."],
  [/only a quick ingest\. Ingest it in full\./, "only its quick pass, so it has no caption yet."],
  [/ `reelgraph (list|show|summarize|ingest)`[^.]*\./g, ""],
  [/`(reelgraph [^`]+)`/g, "the server's command “$1”"],
  [/\. the server's command/g, ". The server's command"],
  [/, and run again\./, " on the server, and try again."],
  [/over upload_megabytes, /, "over this server's limit of "],
  [/\b(?:query|body|path)\.(\w+)[\w.]*: Input should/g, "“$1” should"],
];

export class RequestError extends Error {
  /** With no status, the server did not answer. */
  constructor(status, detail) {
    // A faulty Cypher query's message quotes the query, which must stay as it was typed.
    super(status === 400 ? detail : worded(detail));
    this.status = status;
  }
}

export function noAnswer() {
  return new RequestError(undefined, "The server does not answer. Check that it still runs.");
}

export function worded(detail) {
  return REWORDED.reduce((text, [pattern, words]) => text.replace(pattern, words), detail);
}
