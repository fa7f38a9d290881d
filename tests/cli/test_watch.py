import json
import os
import subprocess
import sys


def test_a_line_of_json_is_printed_for_each_file_until_the_command_is_stopped(database, tmp_path):
    (tmp_path / "bad.mp4").write_text("not a video")
    with subprocess.Popen(
        [sys.executable, "-m", "reelgraph", "watch", tmp_path, "--json", "--frames", "2"],
        env=os.environ | {"REELGRAPH_SETTLE_SECONDS": "0"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as watch:
        line = watch.stdout.readline()
        watch.terminate()
        rest, said = watch.communicate()
    row = json.loads(line)
    assert (row["name"], row["status"], rest, watch.returncode) == ("bad.mp4", "failed", "", 0)
    assert said.endswith(f"error: {row['error']}\n")
