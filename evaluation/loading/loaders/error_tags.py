"""The types of error that a lead sees in answers, from a file or from a page."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.names import AnswerIndex
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.models import Answer, ErrorTag, Study
from evaluation.text import clean_name


def load_error_tags(study: Study, source: SourceFile, summary: Summary) -> None:
    source.use(source.others, HeaderUse.IGNORED)
    answers, tally = AnswerIndex(study, source), summary.tally("error_tags")

    def read(row: Row) -> None:
        name = row.name("error_type", required=True)
        created = ErrorTag.objects.get_or_create(answer_id=answers.find(row).id, name=name)[1]
        tally.added += created
        tally.unchanged += not created

    source.each(read)


def error_types(study: Study) -> list[str]:
    tags = ErrorTag.objects.filter(answer__unit__study=study)
    return sorted(tags.values_list("name", flat=True).distinct())


def tag_answer(
    study: Study, answer: Answer, *, add: Collection[str], drop: Collection[str]
) -> None:
    """Add and drop an answer's tags. A known name is found in any case."""
    try:
        names = [clean_name(name) for name in add]
    except ValueError as error:
        raise InputError(_("The name %s.") % error) from None
    with study.locked():
        types = error_types(study)
        known = {name.casefold(): name for name in types} | {name: name for name in types}
        answer.error_tags.filter(name__in=drop).delete()
        for name in filter(None, names):
            answer.error_tags.get_or_create(name=known.get(name, known.get(name.casefold(), name)))
