"""The tuned captioner, able to answer a question as well as to begin a caption."""

from collections.abc import Sequence

from reelgraph.models.answers import ANSWER_START, Question
from reelgraph.models.openvino.captioner import TunedCaptioner


class AnsweringCaptioner(TunedCaptioner):
    def caption(self, questions: Sequence[Question]) -> list[str]:
        captions = iter(super().caption([each for each in questions if each.for_caption]))
        return [next(captions) if each.for_caption else self._freely(each) for each in questions]

    def _freely(self, question: Question) -> str:
        with self._lock:
            prompt = self.prompt([*map(self.see, question.pictures)], question.prompt)
            (answer,) = self.answer(prompt[None, :-1])  # its last token is `ANSWER_START`
        return answer.removeprefix(ANSWER_START).strip()
