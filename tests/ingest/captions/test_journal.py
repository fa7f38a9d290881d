from reelgraph.ingest.captions.journal import CaptionJournal
from reelgraph.ingest.captions.views import View


def test_a_line_of_another_form_is_passed_over(tmp_path):
    journal = CaptionJournal(tmp_path, "video", {})
    journal.append([1.0, "a caption without its view"])
    journal.add(View(2.0), "a dog")
    assert journal.read() == {View(2.0): "a dog"}
