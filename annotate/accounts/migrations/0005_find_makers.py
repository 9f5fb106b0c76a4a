from typing import Any

from django.db import migrations


def find_makers(apps: Any, schema_editor: Any) -> None:
    """Read from the log who made each link, and end the leads' links of those who have left."""
    links, users = (apps.get_model("accounts", name).objects for name in ("Link", "User"))
    for link in list(links.filter(assessor__participant=None).order_by("id")):
        person = link.lead or link.assessor
        log = person.study.activities.order_by("id")
        invited = log.filter(action="invite", at__gte=link.created_at).first()
        if invited is None or person.name not in invited.subject:
            continue
        earlier = links.filter(lead__study=person.study, lead__name=invited.by, pk__lt=link.pk)
        link.made_through = earlier.filter(lead__user=None).first()
        if link.made_through is None:
            link.made_by = users.filter(username=invited.by).first()
        link.save()
    for link in list(links.exclude(lead=None)):
        maker, leads = link.made_by, link.lead.study.leads
        has_left = maker and not (maker.is_superuser or leads.filter(user=maker).exists())
        if has_left or any(user and not user.is_active for user in (maker, link.lead.user)):
            # Assessors who are at work stay so.
            links.filter(made_through=link).update(made_through=None)
            link.delete()


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_makers"),
    ]

    operations = [
        migrations.RunPython(find_makers, migrations.RunPython.noop),
    ]
