"""Loading judges' verdicts on pairs, in one order or in both."""

from django.utils.translation import gettext as _

from evaluation.loading.loaders.judges.value_writer import ValueWriter, VersionIndex
from evaluation.loading.loaders.judgments.preferences import Vote, read_votes
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.models import JudgePreference, JudgeVersion, Study
from evaluation.models.work import Side


def load_judge_preferences(study: Study, source: SourceFile, summary: Summary) -> None:
    versions = VersionIndex(study, source, summary)
    writer = ValueWriter(
        JudgePreference,
        study,
        summary.tally("judge_preferences"),
        key_fields=("version", "answer_a", "answer_b", "left"),
        verdict=("winner",),
    )

    def store(vote: Vote, version: JudgeVersion) -> None:
        row = vote.row
        key = (version.pk, vote.a, vote.b, vote.fields["left"])
        if earlier := source.earlier_place(key, row):
            cause = _("compared these two answers in the same order in %(place)s too")
            raise row.error("judge", cause % {"place": earlier})
        fields = {"winner": vote.fields["winner"]}
        if "reason" in row.headers:
            fields["reason"] = row.text("reason")
        writer.add(key, fields, row=row, column="winner")

    read_votes(study, source, summary, versions.find, store, usual_left=Side.A.value)
    versions.warn(added=writer.finish())
