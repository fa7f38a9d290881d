"""`Library`, the Python API. Each command is one of its methods."""

import builtins
import os
import threading
from collections.abc import Generator, Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, Self

from reelgraph import results
from reelgraph.errors import NotFoundError, SettingsError
from reelgraph.graphstore import corrections, passages, reads, tracks, writes
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.locks import still_there
from reelgraph.graphstore.queries import run_query
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.ingest.captions.caption_file import grouped, read_caption_file
from reelgraph.ingest.files import video_files
from reelgraph.ingest.identity import storable
from reelgraph.ingest.journal import in_use
from reelgraph.ingest.speech.subtitle_files import SUFFIXES
from reelgraph.models.roles import Models
from reelgraph.operations import caption, diff, export, graph, installation, lookup, removal
from reelgraph.operations.filters import order, video_filter
from reelgraph.operations.ingest.current import current_version
from reelgraph.operations.ingest.outcomes import attempt_all, failure
from reelgraph.operations.ingest.pipeline import Ingestion
from reelgraph.operations.ingest.quick import for_quick_pass, is_quick
from reelgraph.operations.ingest.reindex import reindex
from reelgraph.operations.ingest.subtitle_import import import_subtitles
from reelgraph.operations.summary import summarize
from reelgraph.operations.tags import cleaned, retag
from reelgraph.operations.timeline import timeline
from reelgraph.results import Progress, silent
from reelgraph.scene.passages import SOURCES
from reelgraph.settings import Settings

_Path = str | os.PathLike[str]


class Library:
    """A collection of videos in one Neo4j database.

    Other keyword arguments are settings, and outrank variables and the settings file. Nothing
    starts or loads until a method needs it. A `video` argument is a path, a stored video's name,
    or its id or an unambiguous prefix of it. A `version` of None is the current one. Threads may
    share one.
    """

    def __init__(
        self,
        home: _Path | None = None,
        *,
        config: _Path | None = None,
        progress: Progress = silent,
        **settings: Any,
    ) -> None:
        self._settings = Settings.load(config, home=home, **settings)
        self._progress = progress
        self._database = Database(self._settings, progress)
        self._thumbnails = Thumbnails(self._settings.home, self._database)
        self._models = Models(self._settings, progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Disconnect. The built-in server stays up for the next user, until it has been idle."""
        self._database.close()

    def caption(
        self,
        video: _Path,
        *,
        paragraph: bool = False,
        top_k: int | None = None,
        frames: int | None = None,
        every: float | None = None,
        per_minute: float | None = None,
        extract: str | Sequence[str] | None = None,
        version: int | None = None,
    ) -> results.Caption:
        """Write a caption from the video's top-k subgraph, or return the one already stored.

        A paragraph tells the events instead, in chapters if the video is long. A file is ingested
        first if it is new, or if its current version was made against a setting that is now chosen.
        """
        if paragraph and top_k is not None:
            raise SettingsError("Cannot use top_k with a paragraph, which tells the whole graph.")
        sampling = {"frames": frames, "every": every, "per_minute": per_minute, "extract": extract}
        settings = self._settings.changed(top_k=top_k, **sampling)
        resampled = [name for name, value in sampling.items() if value is not None]
        if version is not None and resampled:
            raise SettingsError(f"Cannot use {resampled[0]} with a version, which never changes.")
        if version is None:
            stored, chosen = current_version(video, self._ingestion(settings), bool(resampled))
        else:
            stored, chosen = self._find(video, version)
        return caption.caption(stored, chosen, paragraph, settings, self._database, self._models)

    def ingest(
        self,
        paths: _Path | Sequence[_Path],
        *,
        frames: int | None = None,
        every: float | None = None,
        per_minute: float | None = None,
        extract: str | Sequence[str] | None = None,
        quick: bool = False,
        ray: str | None = None,
    ) -> builtins.list[results.Ingested]:
        """Ingest files and folders. One that fails says so in its result, and the rest go on.

        With the address of a Ray cluster in `ray`, its workers share the files out. A `quick`
        ingest stores only the frames of new videos, so that their pictures can be searched.
        """
        settings = self._settings.changed(
            frames=frames, every=every, per_minute=per_minute, extract=extract
        )
        settings = for_quick_pass(settings, extract) if quick else settings
        named = [paths] if isinstance(paths, str | os.PathLike) else paths
        found = [*video_files(map(Path, named), settings.skip_folders)]
        files = [path for path, fault in found if not fault]
        with in_use(settings.unfinished):
            if ray is None:
                jobs = self._ingestion(settings).from_files(files)
                named_jobs = [*zip((path.name for path in files), jobs, strict=True)]
                done = iter(attempt_all(named_jobs, self._database, self._progress))
            else:
                from reelgraph.operations import cluster

                done = iter(cluster.ingest(ray, files, settings, self._database, self._progress))
        return [failure(path.name, fault) if fault else next(done) for path, fault in found]

    def watch(
        self,
        source: _Path,
        *,
        name: str | None = None,
        segment: float | None = None,
        keep_days: float | None = None,
        stop: threading.Event | None = None,
    ) -> Generator[results.Ingested]:
        """Ingest what comes into a folder, or record a stream, until `stop` is set.

        A stream is an RTSP or HTTP address. Its recordings go by `name`, last `segment` seconds
        each, and are kept for `keep_days`. A stored video keeps its current version.
        """
        from reelgraph.operations.watch import watch

        return watch(source, self._ingestion(self._settings), name, segment, keep_days, stop)

    def import_captions(
        self, file: _Path, *, video: _Path | None = None
    ) -> builtins.list[results.Ingested]:
        """Ingest frame captions made elsewhere: JSON Lines or CSV of video, time and caption.

        An `.srt` or `.vtt` file has subtitles for `video`, by default the one of its name.
        """
        if Path(file).suffix.lower() in SUFFIXES:
            return [import_subtitles(Path(file), video, self._ingestion(self._settings))]
        if video is not None:
            raise SettingsError("Cannot use video with frame captions, whose rows name their own.")
        ingest_one = self._ingestion(self._settings).from_captions
        jobs = [
            (rows.reference, partial(ingest_one, rows, Path(file).parent, group))
            for group in grouped(read_caption_file(Path(file)))
            for rows in group
        ]
        return attempt_all(jobs, self._database, self._progress)

    def consolidate(self, video: _Path, *, threshold: float | None = None) -> results.Ingested:
        """Merge the current version's frame graphs again. No captioner or parser runs."""
        ingestion = self._ingestion(self._settings.changed(threshold=threshold))
        return ingestion.from_version(*self._find(video, None))

    def correct(
        self, video: _Path, action: str, entity: str, argument: str | float | None = None
    ) -> results.Ingested:
        """Change an entity, in a new version. Later versions are corrected in the same way.

        The action is `rename` with a name, `remove`, `merge` with another entity, or `split` with
        a time. An entity is an id, or a name that only one has.
        """
        from reelgraph.operations.correct import correct

        parts = self._database, self._thumbnails, self._models
        return correct(self.find(video), action, entity, argument, *parts)

    def corrections(
        self, video: _Path, *, version: int | None = None
    ) -> builtins.list[results.Correction]:
        """All that were made to a video, oldest first, and how each stands in a version."""
        return corrections.shown(self._database, self._find(video, version)[1].id)

    def reindex(self) -> builtins.list[results.Ingested]:
        """Give each video whose vectors are of other encoders a version with those now set."""
        return reindex(self._ingestion(self._settings))

    def list(
        self,
        *,
        tag: str | Sequence[str] | None = None,
        folder: _Path | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        sort: str = "name",
        reverse: bool = False,
    ) -> builtins.list[results.Video]:
        """The videos that have every `tag`, lie under `folder` and are from `since` to `until`.

        A video's date is when it was recorded, or else added. `sort` is name, recorded, added,
        folder or tags.
        """
        wanted = video_filter(tag, folder, since, until)
        return reads.videos(self._database, wanted, order(sort, reverse))

    def covers(
        self,
        *,
        name: str = "",
        tag: str | Sequence[str] | None = None,
        folder: _Path | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        sort: str = "name",
        reverse: bool = False,
        offset: int = 0,
        limit: int = 50,
    ) -> results.Covers:
        """A page of `list`'s videos whose name holds `name`, with their captions. No model runs."""
        if not (0 <= offset < 2**31 and 1 <= limit < 2**31):
            raise SettingsError("Cannot use a negative offset, or a limit below 1.")
        chosen = storable(name), video_filter(tag, folder, since, until), order(sort, reverse)
        return reads.covers(self._database, *chosen, offset, limit, self._settings.top_k)

    def tag(self, video: _Path, *tags: str | Sequence[str], remove: bool = False) -> results.Video:
        """Add tags to a video, or remove them. They belong to the video, not to a version."""
        return still_there(self.tag_many([video], *tags, remove=remove), str(video))[0]

    def tag_many(
        self, videos: lookup.Videos, *tags: str | Sequence[str], remove: bool = False
    ) -> builtins.list[results.Video]:
        """Tag all of these videos, or none if one is unknown. Rows of `list` may stand for them."""
        clean = cleaned(tag for each in tags for tag in ([each] if isinstance(each, str) else each))
        return retag(self._database, lookup.find_videos(self._database, videos), clean, remove)

    def find(self, video: _Path) -> results.Video:
        """The stored video that is meant."""
        return lookup.find_video(self._database, video)

    def thumbnail(self, video: _Path, time: float | None = None) -> Path:
        """The JPEG of the sampled frame nearest to a time, by default to the video's middle."""
        stored = self.find(video)
        time = stored.duration / 2 if time is None else time
        name = reads.nearest_thumbnail(self._database, stored.video, time)
        if not (name and (file := self._thumbnails.folder(stored.video) / name).exists()):
            raise NotFoundError(f"{stored.name} has no thumbnails in {self._settings.home}.")
        return file

    def file(self, video: _Path) -> Path:
        """The video's own file, if what is at its path is still that video."""
        stored = self.find(video)
        if path := lookup.file_of(self._database, stored):
            return path
        raise NotFoundError(f"{stored.name} has no file, or the file has moved or changed.")

    def show(self, video: _Path, *, version: int | None = None) -> results.Contents:
        """A version's frames, entities and relations."""
        return self._contents(*self._find(video, version))

    def audit(
        self, video: _Path, entity: str | None = None, *, version: int | None = None
    ) -> builtins.list[results.Audit]:
        """The frames that made each entity, or those that go by one name or id."""
        stored, chosen = self._find(video, version)
        audits = reads.audit(self._database, chosen.id, self._thumbnails.folder(stored.video))
        return audits if entity is None else lookup.find_entities(audits, entity, stored.name)

    def graph(
        self, video: _Path, *, top_k: int | None = None, version: int | None = None
    ) -> results.Graph:
        """The consolidated graph, or only the part that a caption with `top_k` is written from."""
        self._settings.changed(top_k=top_k)
        stored, chosen = self._find(video, version)
        return graph.graph(self._database, self._contents(stored, chosen), chosen.id, top_k)

    def top_ks(self, video: _Path, *, version: int | None = None) -> builtins.list[int]:
        """Each k up to 12 whose subgraph is neither that of a smaller k nor the whole graph."""
        return graph.top_ks(self._database, self._find(video, version)[1])

    def events(self, video: _Path, *, version: int | None = None) -> builtins.list[results.Event]:
        """What happens when, in order of start."""
        _, chosen = self._find(video, version)
        return timeline(reads.events(self._database, chosen.id))

    def tracks(self, video: _Path, *, version: int | None = None) -> builtins.list[results.Track]:
        """Where each person, animal and vehicle is while it is followed, in order of start."""
        _, chosen = self._find(video, version)
        return tracks.shown(self._database, chosen.id)

    def transcript(
        self, video: _Path, *, source: str | None = None, version: int | None = None
    ) -> builtins.list[results.Passage]:
        """What is said and shown, in order of start. A `source` is speech, subtitles or screen."""
        sources = SOURCES if source is None else [source.strip().lower()]
        if not {*sources} <= {*SOURCES}:
            raise SettingsError(
                f"Cannot use the source {source}: choose speech, subtitles or screen."
            )
        _, chosen = self._find(video, version)
        return passages.shown(self._database, chosen.id, sources)

    def summarize(self, video: _Path, *, version: int | None = None) -> results.Summary:
        """A summary and titled chapters, quoted from the passages and the events."""
        return self._summary(*self._find(video, version))

    def export(
        self,
        video: _Path,
        format: str,
        *,
        chapters: bool = False,
        transcript: bool = False,
        kind: str | None = None,
        version: int | None = None,
    ) -> str:
        """A version as the text of a file: `vtt`, `srt`, `graphml`, `json` or `mot`.

        Subtitles have a cue for each event, or else for each of the `chapters` or of the spoken
        `transcript`. MOTChallenge text has the tracks of one `kind`, by default people's, or `all`.
        """
        write = export.writer(format, chapters, transcript, kind)
        stored, chosen = self._find(video, version)
        folder = self._thumbnails.folder(stored.video)
        summary = partial(self._summary, stored, chosen)
        return write(export.Exported(self._database, stored, chosen, folder, summary))

    def search(
        self,
        text: str | None = None,
        *,
        image: _Path | None = None,
        like: str | None = None,
        video: _Path | None = None,
        in_: str | Sequence[str] | None = None,
        tag: str | Sequence[str] | None = None,
        folder: _Path | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        limit: int = 10,
        min_score: float | None = None,
        clips: _Path | None = None,
        timeline: _Path | None = None,
    ) -> builtins.list[results.Moment]:
        """The moments that fit a text or look like a picture, best first. There may be none.

        `like` is a moment to look like, as `VIDEO@TIME`. `in_` has any of picture, speech and
        screen. With `clips`, each moment is also cut out as a file in that folder. With
        `timeline`, the moments are written to that `.otio`, `.xml` or `.edl` file.
        """
        from reelgraph.operations.search import Request, search

        filters = (tag, folder, since, until)
        request = Request(text, image, like, video, in_, *filters, limit, clips, timeline)
        settings = self._settings.changed(min_score=min_score)
        return search(request, settings, self._database, self._thumbnails, self._models)

    def cut(
        self,
        moments: Sequence[results.Moment | tuple[_Path, float, float]],
        *,
        clips: _Path | None = None,
        timeline: _Path | None = None,
    ) -> builtins.list[Path]:
        """Write chosen moments as `search` would, and return the clips and then the timeline.

        A video, a start and an end may stand for a moment.
        """
        from reelgraph.operations.editing import cut

        return cut(moments, clips, timeline, self._database)

    def ask(self, question: str, *, video: _Path | None = None) -> results.Answer:
        """Answer a question about one video or the whole library, with the evidence for it."""
        from reelgraph.operations.ask import ask

        within = None if video is None else self._find(video, None)
        return ask(question, within, self._settings, self._database, self._thumbnails, self._models)

    def cypher(
        self, query: str, parameters: Mapping[str, Any] | None = None, *, graph: bool = False
    ) -> results.Rows:
        """Run a query that only reads the graph. Any other is refused.

        With `graph`, the result also has the `nodes` and the `links` that are in its rows.
        """
        return run_query(self._database, query, parameters or {}, self._settings, graph)

    def versions(self, video: _Path) -> builtins.list[results.Version]:
        """A video's versions, oldest first."""
        return lookup.versions(self._database, self.find(video))

    def diff(self, video: _Path, old: int | None = None, new: int | None = None) -> results.Diff:
        """What changed from `old` to `new`: by default, from the one before to the current one."""
        stored, after = self._find(video, new)
        before = diff.version_before(self._database, stored, after, old)
        changes = diff.changes(
            self._database, *((v, self._contents(stored, v)) for v in (before, after))
        )
        return results.Diff(
            video=stored.video, old=before.version, new=after.version, changes=changes
        )

    def use(self, video: _Path, version: int) -> results.Video:
        """Make a version the current one."""
        stored, chosen = self._find(video, version)
        writes.use_version(self._database, stored.video, chosen.version)
        return lookup.stored_video(self._database, stored.video)

    def prune(self, video: _Path | None = None, *, keep: int = 1) -> builtins.list[results.Removed]:
        """Cut one video, or all, down to `keep` versions: the current one and the newest others."""
        videos = None if video is None else [self.find(video)]
        return removal.prune(videos, keep, self._settings, self._database, self._thumbnails)

    def delete(self, video: _Path, *, only_quick: bool = False) -> results.Removed:
        """Remove a video with its versions and thumbnails. Its file stays, unless uploaded.

        With `only_quick`, a video that has had more than a quick ingest is left as it is.
        """
        parts = self._settings, self._database, self._thumbnails
        return removal.delete(self.find(video), *parts, is_quick if only_quick else None)

    def delete_many(self, videos: lookup.Videos) -> builtins.list[results.Removed]:
        """Delete these videos, or none if one is unknown. Rows of `list` may stand for them."""
        found = lookup.find_videos(self._database, videos)
        return removal.delete_many(
            found, self._settings, self._database, self._thumbnails, self._progress
        )

    def backup(self, file: _Path) -> results.Backup:
        """Write the whole library to one file. Of the videos' own files, it holds the uploaded."""
        from reelgraph.operations.backup.save import save

        return save(Path(file), self._settings, self._database, self._thumbnails, self._progress)

    def restore(self, file: _Path, *, overwrite: bool = False) -> builtins.list[results.Restored]:
        """Add a backup's videos. One that is here and differs stops it, unless `overwrite`."""
        from reelgraph.operations.backup.restore import restore

        return restore(
            Path(file), overwrite, self._settings, self._database, self._thumbnails, self._progress
        )

    def db_start(self) -> results.DatabaseStatus:
        """Start the built-in server unless it is running, or connect to the one in `NEO4J_URI`."""
        self._database.open()
        return self.db_status()

    def db_stop(self) -> results.DatabaseStatus:
        """Stop the built-in server and the resident. Each is started again when it is needed."""
        self._settings.resident.unlink(missing_ok=True)
        self._database.stop()
        return self.db_status()

    def db_status(self) -> results.DatabaseStatus:
        """Whether the server runs, and how other tools can reach it."""
        return self._database.status()

    def doctor(self) -> builtins.list[results.Check]:
        """Check the installation, downloading nothing."""
        return [*installation.examine(self._settings, self._database)]

    def prepare(self) -> builtins.list[results.Check]:
        """Fetch and tune all that these settings need to work offline, then run `doctor`."""
        installation.prepare(self._settings, self._progress)
        return self.doctor()

    def _ingestion(self, settings: Settings) -> Ingestion:
        return Ingestion(settings, self._database, self._thumbnails, self._models, self._progress)

    def _find(self, video: _Path, version: int | None) -> tuple[results.Video, results.Version]:
        stored = lookup.find_video(self._database, video)
        return stored, lookup.find_version(self._database, stored, version)

    def _summary(self, video: results.Video, version: results.Version) -> results.Summary:
        contents = self._contents(video, version)
        return summarize(self._database, contents, version.id, self._settings, self._models)

    def _contents(self, video: results.Video, version: results.Version) -> results.Contents:
        return reads.contents(self._database, video, version, self._thumbnails.folder(video.video))
