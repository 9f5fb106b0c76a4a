"""The Flags page: units that were flagged as faulty, and answers that name their model."""

import re
from itertools import pairwise

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.accounts.access import study_or_404
from annotate.pages import form_page, paginate, posted, posted_id
from annotate.workbench.data.transcripts import with_places
from annotate.workbench.page import render_page, set_design
from evaluation.asking.own_names import name_places
from evaluation.assessing.own_names import naming_answers
from evaluation.assessing.transcripts.steps import spoken_in
from evaluation.models import Answer, Flag, Study
from evaluation.models.conversations import earlier_units

_ANSWERS_A_PAGE = 50
_AROUND = 70
_PASSAGES_SHOWN = 3
_NAMES_A_PASSAGE = 8
#: The text before the first name, each name with the text after it, and all but the names.
_Excerpt = tuple[str, list[tuple[str, str]], str]


@form_page
def flags(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    raised, answers = Flag.objects.filter(unit__study=study), naming_answers(study)
    if request.method == "POST":
        yes = posted(request, "value") == "yes"
        if "flag" in request.POST:
            raised.filter(pk=posted_id(request, "flag")).update(resolved=yes)
        elif "answer" in request.POST:
            answers.filter(pk=posted_id(request, "answer")).update(masked=yes)
            study.invalidate_plan()
        elif "all" in request.POST:
            set_design(request, study, mask_names=yes)
        return redirect(request.get_full_path())

    # Ordered by unit, and with no system named: a lead may go on to settle these answers blind.
    ordered = answers.select_related("unit").order_by("unit", "text")
    page, pages = paginate(request, ordered, _ANSWERS_A_PAGE)
    listed = list(raised.select_related("unit", "assessor").order_by("resolved", "-id"))
    with_places(flag.unit for flag in listed)
    context = {
        "flags": listed,
        "answers": [
            (answer, answer.is_masked(by_default=study.mask_names), _excerpts(answer, study))
            for answer in page
        ],
        **pages,
    }
    return render_page(request, study, "flags", context)


def _excerpts(answer: Answer, study: Study) -> list[_Excerpt]:
    """The first few passages that have a name. Names that stand close together share one."""
    units = [*earlier_units(answer.unit), answer.unit]
    history = [message for unit in units for message in unit.history]
    texts = [answer.text, answer.thinking if study.show_thinking else ""]
    texts += spoken_in(answer.steps, with_thinking=study.show_thinking)
    texts += (step["content"] for step in answer.steps if step["role"] == "tool")
    texts += (part for document in answer.documents for part in document.values())
    texts += spoken_in(history, with_thinking=True)
    texts += (message["content"] for message in history if message["role"] == "tool")
    text = "\n".join(texts)
    passages: list[list[re.Match[str]]] = []
    for found in name_places(text, answer.own_names or ()):
        if passages and len(passages[-1]) < _NAMES_A_PASSAGE:
            between = text[passages[-1][-1].end() : found.start()]
            if len(between) <= 2 * _AROUND and "\n" not in between:
                passages[-1].append(found)
                continue
        passages.append([found])
    return [_excerpt(text, names) for names in passages[:_PASSAGES_SHOWN]]


def _excerpt(text: str, names: list[re.Match[str]]) -> _Excerpt:
    before = text[: names[0].start()].rpartition("\n")[2]
    after = text[names[-1].end() :].partition("\n")[0]
    before = f"…{before[-_AROUND:]}" if len(before) > _AROUND else before
    after = f"{after[:_AROUND]}…" if len(after) > _AROUND else after
    between = [text[one.end() : other.start()] for one, other in pairwise(names)]
    marked = list(zip((name[0] for name in names), [*between, after], strict=True))
    return before, marked, "".join([before, *between, after])
