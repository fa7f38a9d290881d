"""Settings: an argument, then a variable, then the TOML file, then the default."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_cache_path, user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    create_model,
)
from pydantic_settings import BaseSettings

from reelgraph.errors import SettingsError

BUILTIN = "builtin"
"""Names the parser, decoder, narrator or text reader that is installed with the package."""
SAMPLING = ("frames", "every", "per_minute")
"""Each overrides the default choice of frames, and so the others."""
EXTRACTS = ("captions", "objects", "speech", "screen")
"""What can be taken from a video."""
NO_MODEL = "none"
"""As the image encoder, turns the pixel check and the search of pictures off."""
MAX_PIXELS = 70_000_000
MAX_HOURS = 100
MAX_FRAMES = 5000
MAX_IMPORT_CHARACTERS = 200_000_000
MAX_IMPORT_LINES = 1_000_000
MAX_CAPTION_CHARACTERS = 1_000_000
MAX_PASSAGES = 10_000
MAX_SUBTITLE_BYTES = 20_000_000
MAX_CUE_CHARACTERS = 10_000
MAX_VOCABULARY_CHARACTERS = 500
MAX_TOP_K = 100
MAX_MOMENTS = 1000
MAX_SEARCH_CHARACTERS = 2000
MAX_QUESTION_CHARACTERS = 500
MAX_QUERY_CHARACTERS = 100_000
MAX_RESULT_CHARACTERS = 100_000_000

_Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]
_Given = dict[str, tuple[Any, str]]
"""Each value with the place that it came from, for messages."""
_Name = Annotated[str, Field(min_length=1)]
_Url = Annotated[str, Field(pattern=r"^https?://[^/\s]\S*$")]


def _separated_by(separator: str) -> BeforeValidator:
    """A variable holds a list as text."""
    return BeforeValidator(
        lambda given: [*filter(None, given.split(separator))] if isinstance(given, str) else given
    )


def _known_extracts(given: tuple[str, ...]) -> tuple[str, ...]:
    """In one order and without repeats, so that equal choices compare equal."""
    words = {word.lower() for word in given if word}
    choices = f"choose one or more of {', '.join(EXTRACTS)}"
    if unknown := words - {*EXTRACTS}:
        raise ValueError(f"{min(unknown)!r} is unknown; {choices}")
    if not words:
        raise ValueError(f"it is empty; {choices}")
    return tuple(word for word in EXTRACTS if word in words)


def _few_words(given: tuple[str, ...]) -> tuple[str, ...]:
    words = tuple(dict.fromkeys(" ".join(word.split()) for word in given if word))
    if len(", ".join(words)) > MAX_VOCABULARY_CHARACTERS:
        raise ValueError(
            f"it is over {MAX_VOCABULARY_CHARACTERS} characters; keep the rarest words"
        )
    return words


def _language_code(given: str) -> str:
    """From `de`, `DE`, `de-AT` or `deu`."""
    from langcodes import Language, tag_is_valid

    if not (tag_is_valid(given) and (code := Language.get(given).language)):
        raise ValueError(f"{given!r} is not a language's code, such as en or de")
    return given.lower() if len(given) == 2 else code  # Whisper keeps older codes, such as tl


class Settings(BaseModel):
    """Each field is described in docs/settings.md."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        validate_default=True,
        allow_inf_nan=False,
        str_strip_whitespace=True,
    )

    home: _Folder = Field(default_factory=lambda: user_data_path("reelgraph", appauthor=False))
    cache: _Folder = Field(default_factory=lambda: user_cache_path("reelgraph", appauthor=False))

    skip_folders: Annotated[tuple[_Name, ...], _separated_by(",")] = ()
    settle_seconds: Annotated[float, Field(ge=0, le=86_400)] = 5
    segment: Annotated[float, Field(ge=1, le=3600)] = 60
    keep_days: Annotated[float, Field(gt=0, le=36_500)] | None = None

    frames: Annotated[int, Field(ge=1, le=MAX_FRAMES)] | None = None
    every: Annotated[float, Field(ge=0.01)] | None = None
    per_minute: Annotated[float, Field(gt=0, le=6000)] | None = None
    extract: Annotated[tuple[str, ...], _separated_by(","), AfterValidator(_known_extracts)] = (
        EXTRACTS
    )
    captioner: _Name = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
    prompt: _Name = "What is happening? Answer with one very short sentence of at most eight words."
    frames_together: Annotated[int, Field(ge=1, le=16)] | None = None
    captioner_url: _Url | None = None
    captioner_key: SecretStr | None = None
    captioner_timeout: Annotated[float, Field(gt=0, le=86_400)] = 120
    detector: _Name = "facebook/detr-resnet-50"
    transcriber: _Name = "openai/whisper-small"
    language: Annotated[str, AfterValidator(_language_code)] | None = None
    vocabulary: Annotated[tuple[str, ...], _separated_by(","), AfterValidator(_few_words)] = ()
    text_reader: _Name = BUILTIN
    parser: _Name = BUILTIN
    encoder: _Name = "sentence-transformers/all-MiniLM-L6-v2"
    search_encoder: _Name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    ranker: _Name = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    image_encoder: _Name = "google/siglip2-base-patch16-224"
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.7
    decoder: _Name = BUILTIN
    narrator: _Name = BUILTIN
    top_k: Annotated[int, Field(ge=1, le=MAX_TOP_K)] = 3
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    backend: Literal["auto", "transformers"] = "auto"
    batch_size: Annotated[int, Field(ge=1, le=256)] | None = None

    min_score: Annotated[float, Field(ge=0, le=1)] = 0.5
    resident_minutes: Annotated[float, Field(ge=0)] = 10
    query_timeout: Annotated[float, Field(gt=0, le=86_400)] = 30
    query_rows: Annotated[int, Field(ge=1)] = 10_000
    token: Annotated[SecretStr, Field(min_length=1)] | None = None
    allowed_hosts: Annotated[tuple[_Name, ...], _separated_by(",")] = ()
    ingest_folders: Annotated[tuple[_Folder, ...], _separated_by(os.pathsep)] = ()
    upload_megabytes: Annotated[float, Field(gt=0)] = 50_000
    queue_length: Annotated[int, Field(ge=1)] = 100

    idle_minutes: Annotated[float, Field(gt=0)] = 30
    maven_url: _Url | None = None
    neo4j_uri: str | None = None
    neo4j_username: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str | None = None
    share_database: bool = False

    @property
    def uploads(self) -> Path:
        """Each video that came over HTTP has a folder here."""
        return self.home / "uploads"

    @property
    def recordings(self) -> Path:
        """Each stream has a folder here, for its segments."""
        return self.home / "recordings"

    @property
    def unfinished(self) -> Path:
        """Frame captions and transcribed speech wait here until their video is stored."""
        return self.home / "unfinished"

    @property
    def resident(self) -> Path:
        """Names the process that keeps search's models loaded, which ends if this is removed."""
        return self.home / "resident.json"

    def is_default(self, name: str) -> bool:
        return bool(getattr(self, name) == type(self).model_fields[name].default)

    def is_upload(self, path: Path) -> bool:
        return path.parent.parent == self.uploads and bool(
            re.fullmatch("[0-9a-f]+", path.parent.name)
        )

    @classmethod
    def load(cls, config: str | os.PathLike[str] | None = None, **arguments: Any) -> Self:
        """Gather the settings from every source. An argument of None is not given."""
        variables = _Variables().model_dump(exclude_unset=True)
        given = {name: (value, _variable(name)) for name, value in variables.items()}
        given = _outranked(given, _named(arguments))
        settings = cls._validated(given)
        named = config or os.environ.get("REELGRAPH_CONFIG")
        path = Path(named).expanduser() if named else settings.home / "reelgraph.toml"
        if not named and not os.path.exists(path):
            return settings
        try:  # pydantic-settings' reader passes over a missing file, and fails on Notepad's BOM
            table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except UnicodeDecodeError:
            raise SettingsError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
        except (OSError, tomllib.TOMLDecodeError) as error:
            raise SettingsError(f"Cannot read the settings in {path}: {error}") from None
        saved = {name: (value, f"{name} in {path}") for name, value in table.items()}
        return cls._validated(_outranked(saved, given))

    def changed(self, **arguments: Any) -> Self:
        """These settings, with the arguments that are not None in their place."""
        values = {name: getattr(self, name) for name in self.model_fields_set}
        return self._validated(_outranked(_named(values), _named(arguments)))

    @classmethod
    def _validated(cls, given: _Given) -> Self:
        if len(rivals := [given[name][1] for name in SAMPLING if name in given]) > 1:
            raise SettingsError(f"Cannot use both {rivals[0]} and {rivals[1]}: choose one.")
        try:
            return cls(**{name: value for name, (value, _) in given.items()})
        except ValidationError as error:
            fault = error.errors()[0]
            _, source = given[str(fault["loc"][0])]
            reason = {
                "extra_forbidden": "there is no such setting",
                "string_pattern_mismatch": "it must be an http:// or https:// address",
                "value_error": fault["msg"].removeprefix("Value error, "),
            }.get(fault["type"], fault["msg"].replace("Input", "it"))
            raise SettingsError(f"Cannot use {source}: {reason}.") from None


def _named(arguments: dict[str, Any]) -> _Given:
    return {name: (value, name) for name, value in arguments.items() if value is not None}


def _outranked(lower: _Given, higher: _Given) -> _Given:
    replaced = SAMPLING if higher.keys() & SAMPLING else ()
    return {name: each for name, each in lower.items() if name not in replaced} | higher


def _variable(name: str) -> str:
    return name.upper() if name.startswith("neo4j_") else f"REELGRAPH_{name.upper()}"


_UNCHECKED: dict[str, Any] = dict.fromkeys(Settings.model_fields, (Any, None))
_Variables = create_model(
    "_Variables",
    __base__=BaseSettings,
    __cls_kwargs__={"case_sensitive": True, "env_ignore_empty": True, "alias_generator": _variable},
    **_UNCHECKED,
)
"""The settings in the environment, unchecked, since an argument may yet replace a bad one.

`Settings` is not itself a `BaseSettings`, or making or changing one would read the environment.
"""


def without_secrets(url: str) -> str:
    """An address without the password or key that it may carry, fit to print or store."""
    return re.sub(r"(?<=://)[^/]*@|\?.*", "", url)
