import pytest

from reelgraph.errors import SettingsError
from reelgraph.settings import Settings


def test_an_argument_outranks_a_variable_which_outranks_the_file(tmp_path, monkeypatch):
    toml = "\ufeffframes = 1\r\ntop_k = 1\r\nbatch_size = 1\r\n"
    (tmp_path / "reelgraph.toml").write_text(toml, encoding="utf-8")
    monkeypatch.setenv("REELGRAPH_FRAMES", "2")
    monkeypatch.setenv("REELGRAPH_TOP_K", "2")
    monkeypatch.setenv("REELGRAPH_DEVICE", "")
    settings = Settings.load(home=tmp_path, frames=3, top_k=None)
    assert (settings.frames, settings.top_k, settings.batch_size) == (3, 2, 1)
    assert (settings.device, settings.idle_minutes) == ("auto", 30)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"treshold = 0.5", r"treshold in .*my\.toml: there is no such setting"),
        (b"threshold = 0,5", "line 1"),
        (b"threshold = nan", "threshold in"),
        (b"captioner_url = 'localhost:1'", "must be an http"),
        ("top_k = 1".encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "my.toml").write_bytes(content)
    with pytest.raises(SettingsError, match=cause):
        Settings.load(tmp_path / "my.toml")


def test_one_way_of_sampling_replaces_a_lower_sources_and_clashes_with_its_own(monkeypatch):
    monkeypatch.setenv("REELGRAPH_FRAMES", "2")
    for settings in (Settings.load(every=3), Settings.load().changed(every=3)):
        assert (settings.frames, settings.every) == (None, 3)
    with pytest.raises(SettingsError, match="both every and per_minute"):
        Settings.load(every=3, per_minute=5)


def test_a_file_that_is_named_must_exist(tmp_path):
    with pytest.raises(SettingsError, match=r"absent\.toml"):
        Settings.load(tmp_path / "absent.toml")


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("REELGRAPH_FRAMES", "many")
    with pytest.raises(SettingsError, match="REELGRAPH_FRAMES: it should be a valid integer"):
        Settings.load()


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (None, ("captions", "objects", "speech", "screen")),
        (" Objects , CAPTIONS,objects, ", ("captions", "objects")),
        (["objects"], ("objects",)),
    ],
)
def test_what_to_extract_has_one_form(given, wanted):
    assert Settings.load(extract=given).extract == wanted


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("", "it is empty"),
        (" , ", "it is empty"),
        ([], "it is empty"),
        ("objects,x", "'x' is unknown"),
    ],
)
def test_a_bad_choice_of_what_to_extract_lists_the_choices(given, cause):
    with pytest.raises(SettingsError, match=f"extract: {cause}; choose .* captions, objects"):
        Settings.load(extract=given)


def test_variables_are_read_by_their_exact_names_as_plain_text(monkeypatch):
    monkeypatch.setenv("NEO4J_USERNAME", "null")
    monkeypatch.setenv("REELGRAPH_NEO4J_DATABASE", "other")
    monkeypatch.setenv("REELGRAPH_ALLOWED_HOSTS", "a, b")
    monkeypatch.setenv("REELGRAPH_EXTRACT", "Objects")
    monkeypatch.setenv("REELGRAPH_PROMPT", '["Who?"]')
    monkeypatch.setenv("top_k", "9")
    settings = Settings.load()
    assert (settings.neo4j_username, settings.neo4j_database, settings.top_k) == ("null", None, 3)
    assert (settings.allowed_hosts, settings.extract) == (("a", "b"), ("objects",))
    assert settings.prompt == '["Who?"]'


def test_only_loading_reads_the_environment(monkeypatch):
    monkeypatch.setenv("REELGRAPH_TOP_K", "many")
    assert Settings(frames=2).changed(threshold=0.5).model_fields_set == {"frames", "threshold"}
    assert Settings.load(top_k=4).top_k == 4


@pytest.mark.parametrize("given", ["de", " DE ", "de-AT", "de_DE", "deu", "ger"])
def test_a_language_has_one_form(given):
    assert Settings.load(language=given).language == "de"


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"language": "German"}, "not a language's code"),
        ({"language": ""}, "not a language's code"),
        ({"vocabulary": ",".join(map(str, range(200)))}, "over 500 characters"),
    ],
)
def test_a_hint_for_the_transcriber_that_cannot_be_used_is_refused(setting, cause):
    with pytest.raises(SettingsError, match=cause):
        Settings.load(**setting)
