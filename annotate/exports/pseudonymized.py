"""Results as they are passed on, which name nobody."""

from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from evaluation.models import Activity, Study
from evaluation.models.activity import BY_COMMAND, BY_UPGRADE
from evaluation.reports.publishing.pseudonyms import Pseudonyms
from evaluation.text import listed

if TYPE_CHECKING:
    from evaluation.reports.results import Results


def pseudonymized_results(study: Study, split: str) -> tuple["Results", list[str]]:
    """The results under the bundle's pseudonyms, and warnings for the lead alone."""
    from evaluation.reports.publishing.small_groups import weighting_warnings
    from evaluation.reports.results import Results

    results = Results(study, split=split)
    pseudonyms = Pseudonyms(study, lead_names(study))
    results.use_pseudonyms(pseudonyms, ungrouped=pseudonyms.personal_attributes)
    seen = results.observations
    labels = [*seen.answers["system"].unique(), *seen.setups, *seen.categories, *sorted(seen.units)]
    warning = _(
        "Warning: someone's name seems to be in %s. What was tested is never rewritten, so read "
        "the file before you pass it on."
    )
    labels += [word for c in seen.criteria for word in (c.name, *c.choices, *c.severities)]
    labels += results.judges.versions
    labels += [rule["label"] for c in seen.criteria for rule in c.exceptions]
    named = pseudonyms.named_in([*labels, *dict.fromkeys(seen.rubrics.get("text", ()))])
    warnings = [warning % listed(named)] if named else []
    return results, warnings + weighting_warnings(results.survey)


def lead_names(study: Study) -> set[str]:
    """The leads' names, with the admins who stepped in and the leads who have left."""
    acted = study.activities.exclude(by__in=(BY_COMMAND, BY_UPGRADE)).values_list("by", flat=True)
    revoked = study.activities.filter(action=Activity.Action.REVOKE)
    accounts = study.leads.filter(user__isnull=False).values_list(
        "user__first_name", "user__last_name", "user__email"
    )
    return {
        *study.leads.values_list("name", flat=True),
        *acted,
        *revoked.values_list("subject", flat=True),
    }.union(*accounts)
