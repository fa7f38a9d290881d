from PIL import Image

from reelgraph.ingest.files import video_files


def found_among(folder, names, *skip_folders):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return [str(path.relative_to(folder)) for path, _ in video_files([folder], skip_folders)]


def test_a_folder_gives_its_videos_once_each(tmp_path):
    for name in ["b.MOV", "sub/a.mp4", "notes.txt", "._b.MOV", ".cache/c.mp4"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    found = [(tmp_path / "b.MOV", None), (tmp_path / "sub" / "a.mp4", None)]
    assert list(video_files([tmp_path])) == found


def test_a_named_file_is_tried_whatever_its_suffix(tmp_path):
    assert list(video_files([tmp_path / "clip.bin"])) == [(tmp_path / "clip.bin", None)]


def test_a_folder_with_no_video_is_an_error(tmp_path):
    ((_, error),) = video_files([tmp_path])
    assert "holds no video files" in str(error)


def test_previews_snapshots_and_deleted_files_are_skipped_unless_named(tmp_path, caplog):
    caplog.set_level("INFO")
    folders = ["@eaDir/holiday.mp4", "#recycle", "#snapshot/monday", "$RECYCLE.BIN", "$Recycle.Bin"]
    folders += ["trip/@eaDir", "@Recycle", "@Recently-Snapshot", "lost+found", ".Trash-1000"]
    kept = ["holiday.mp4", "recycle/a.mp4", "trip/#recycle day/a.mp4"]
    assert found_among(tmp_path, [*kept, *(f"{name}/a.mp4" for name in folders)]) == kept
    assert "passed over 9 folder(s)" in caplog.text
    assert found_among(tmp_path / "#recycle", []) == ["a.mp4"]


def test_more_folders_are_skipped_by_name_or_by_pattern(tmp_path):
    names = ["Proxies/a.mp4", "[old]/a.mp4", "o/a.mp4", "trip/render 2/a.mp4", "trip/render.mp4"]
    skipped = ("proxies/", "[old]", " render*")
    assert found_among(tmp_path, names, *skipped) == ["o/a.mp4", "trip/render.mp4"]


def test_a_webp_is_a_video_only_if_it_moves(tmp_path):
    red, blue = (Image.new("RGB", (8, 8), colour) for colour in ("red", "blue"))
    red.save(tmp_path / "photo.webp")
    red.save(tmp_path / "moving.WEBP", save_all=True, append_images=[blue])
    assert found_among(tmp_path, ["empty.webp"]) == ["moving.WEBP"]
