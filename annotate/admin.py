"""The Django admin: studies, units and rubrics can be edited; the rest can be looked at."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.core.exceptions import ValidationError
from django.db import models
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import Truncator

from annotate.accounts.models import Link, User, same_links
from annotate.accounts.revoking import end_links
from annotate.answer_key_form import KeyedForm
from annotate.forms import ExactText
from evaluation.criteria import type_of, written
from evaluation.errors import InputError
from evaluation.loading.questions import CONFIRMATIONS, Confirmations
from evaluation.loading.updates.reworded_units import apply_rewording, check_rewording, dropped_note
from evaluation.models import (
    Activity,
    Answer,
    Call,
    Criterion,
    Judge,
    JudgeCall,
    JudgePreference,
    JudgeRating,
    JudgeVersion,
    Preference,
    Rating,
    Revision,
    RubricItem,
    Study,
    Unit,
)
from evaluation.models.answer_key import follow_options
from evaluation.models.conversations import later_replies, later_units
from evaluation.models.guards import judged_rows
from evaluation.models.guards.counted_answers import is_counted
from evaluation.models.guards.judge_settings import check_seed
from evaluation.models.guards.judge_values import telling_of_dropped
from evaluation.models.guards.rewording import find_rewording, rewordings
from evaluation.models.guards.turns import check_turn
from evaluation.studies import rubrics

admin.site.site_header = admin.site.site_title = "Nunchi admin"
admin.site.register(User, UserAdmin)


class GuardedForm(KeyedForm, forms.ModelForm):
    def __getitem__(self, name: str) -> forms.BoundField:
        field = super().__getitem__(name)
        # A post that doesn't say what its page showed is compared with what is stored.
        field.field.show_hidden_initial = not self.is_bound or field.html_initial_name in self.data
        return field

    def clean(self) -> dict[str, Any]:
        forms.ModelForm.clean(self)
        if self.instance.pk and not self.errors:
            changes = self.changes()
            try:
                if isinstance(self.instance, Unit):
                    changes = follow_options(self.instance, changes)
            except ValidationError as error:
                self.refuse(error)
            self.changed_data = list(changes)
            stored = {n: getattr(self.instance, n) for n in self.fields if n in self.initial}
            self.cleaned_data |= stored | changes
        return self.cleaned_data

    def _post_clean(self) -> None:
        super()._post_clean()  # type: ignore[misc]
        if not self.errors:
            try:
                judged_rows.check_change(self.instance)
            except ValidationError as error:
                self.add_error(None, error)


class StudyAdminForm(GuardedForm):
    reword = forms.BooleanField(
        required=False, help_text="Rewrite guidelines that have judgments. They mean the same."
    )

    def _post_clean(self) -> None:
        super()._post_clean()
        if not self.cleaned_data.get("reword") and (found := find_rewording(self.instance)):
            self.add_error("reword", str(found))
        try:
            check_seed(self.instance)
        except ValidationError as error:
            self.refuse(error)


class UnitAdminForm(GuardedForm):
    reword = forms.BooleanField(
        label="It is a typo", required=False, help_text="Keep the answers to the old wording."
    )
    drop_answers = forms.BooleanField(
        label="Drop the answers", required=False, help_text="They can then be generated again."
    )

    def decided(self, by: str = "") -> Confirmations:
        return Confirmations(**{n: self.cleaned_data[n] for n in ("reword", "drop_answers")}, by=by)

    def _post_clean(self) -> None:
        super()._post_clean()
        try:
            if not self.errors:
                check_turn(self.instance)
                check_rewording(self.instance, self.decided())
        except InputError as error:
            self.add_error(None, str(error))
        except ValidationError as error:
            self.add_error(None, error)


class RubricItemAdminForm(GuardedForm):
    def _post_clean(self) -> None:
        super()._post_clean()
        try:
            if not self.errors:
                rubrics.check_item(self.instance)
        except ValidationError as error:
            self.refuse(error)


def _edited(form: forms.ModelForm) -> list[str]:
    return [name for name in form.changed_data if name not in ("study", *CONFIRMATIONS)]


def _log(
    request: HttpRequest, row: Study | Unit | Answer, action: Activity.Action, **details: Any
) -> None:
    by = request.user.get_username()
    if isinstance(row, Study):
        Activity.log(row, Activity.Action.DESIGN, by=by, **details)
    elif isinstance(row, Unit):
        Activity.log(row.study, action, row.key, by=by, kind="unit", **details)
    else:
        Activity.log(row.unit.study, action, row.label, by=by, kind="answer", **details)


def _warn_of_dropped(request: HttpRequest, study: Study | None = None) -> AbstractContextManager:
    tell = partial(messages.warning, request)
    return telling_of_dropped(tell, study, by=request.user.get_username())


class StudyPartAdmin(admin.ModelAdmin):
    """After any change, assessors' work is planned again."""

    form = GuardedForm
    formfield_overrides = {
        models.TextField: {
            "form_class": ExactText,
            "widget": forms.Textarea({"rows": 4, "cols": 90}),
        },
        models.JSONField: {"widget": forms.Textarea({"rows": 2, "cols": 90})},
    }

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if changes := [(n, form.initial.get(n), getattr(obj, n)) for n in _edited(form)]:
            _log(request, obj, Activity.Action.EDIT, changes=changes)
        Study.objects.after_outside_change()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        stays = obj is not None and (judged_rows.is_remarked_on(obj) or is_counted(obj))
        return not stays and super().has_delete_permission(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Judges' values can't be deleted by themselves, but they go with their answers."""
        listed, counts, lacking, protected = super().get_deleted_objects(objs, request)
        free = {model._meta.verbose_name for model in (JudgeCall, JudgePreference, JudgeRating)}
        return listed, counts, lacking - free, protected

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        _log(request, obj, Activity.Action.REMOVE)
        with _warn_of_dropped(request):
            super().delete_model(request, obj)
        Study.objects.after_outside_change()

    def delete_queryset(self, request: HttpRequest, queryset: models.QuerySet) -> None:
        for row in queryset:
            _log(request, row, Activity.Action.REMOVE)
        with _warn_of_dropped(request):
            super().delete_queryset(request, queryset)
        Study.objects.after_outside_change()


@admin.register(Study)
class StudyAdmin(StudyPartAdmin):
    form = StudyAdminForm
    list_display = ["slug", "title", "language"]

    def save_model(self, request: HttpRequest, obj: Study, form: Any, change: bool) -> None:
        # The form has asked.
        with Study(pk=obj.pk).locked() if change else nullcontext(), rewordings(allowed=True):
            super().save_model(request, obj, form, change)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A study is deleted from its own page, which asks for its name."""
        return False

    def view_on_site(self, study: Study) -> str:
        return reverse("study", args=[study.slug])


@admin.register(Unit)
class UnitAdmin(StudyPartAdmin):
    form = UnitAdminForm
    list_display = ["key", "study", "category", "role", "text"]
    list_filter = ["study", "role", "category"]
    list_select_related = ["study"]
    ordering = ["id"]
    search_fields = ["key", "context", "statement", "question"]

    def get_readonly_fields(self, request: HttpRequest, obj: Unit | None = None) -> list[str]:
        return ["study"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        try:
            if obj is not None:
                Call.refuse_while_live(obj.study)
        except InputError:
            return False
        return not (obj and later_units(obj)) and super().has_delete_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: Unit, form: Any, change: bool) -> None:
        with obj.study.locked(), _warn_of_dropped(request, obj.study):
            if dropped := apply_rewording(obj, form.decided(request.user.get_username())):
                messages.warning(request, dropped_note(dropped))
            super().save_model(request, obj, form, change)

    def text(self, unit: Unit) -> str:
        return Truncator(unit.opening).chars(80)


@admin.register(RubricItem)
class RubricItemAdmin(admin.ModelAdmin):
    form = RubricItemAdminForm
    formfield_overrides = StudyPartAdmin.formfield_overrides
    list_display = ["key", "unit", "criterion", "text", "points"]
    list_filter = ["unit__study"]
    list_select_related = ["unit", "criterion"]
    raw_id_fields = ["unit", "criterion"]
    search_fields = ["text", "unit__key"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["unit", "criterion", "key"] if obj else []

    def save_model(self, request: HttpRequest, obj: RubricItem, form: Any, change: bool) -> None:
        with obj.unit.study.locked(), _warn_of_dropped(request, obj.unit.study):
            rubrics.log_change(obj, by=request.user.get_username())
            obj.save()
            obj.unit.study.invalidate_plan()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        *listed, protected = super().get_deleted_objects(objs, request)
        try:
            rubrics.check_removal(objs)
        except ValidationError as error:
            protected = error.messages
        return *listed, protected

    def delete_model(self, request: HttpRequest, obj: RubricItem) -> None:
        with _warn_of_dropped(request, obj.unit.study):
            rubrics.remove_item(obj.unit.study, obj, by=request.user.get_username())

    def delete_queryset(self, request: HttpRequest, queryset: models.QuerySet) -> None:
        # Positive points go last, so that what is left is always a rubric.
        for item in queryset.order_by("points"):
            self.delete_model(request, item)


class NoEditAdmin(admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnlyAdmin(NoEditAdmin):
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Answer)
class AnswerAdmin(NoEditAdmin, StudyPartAdmin):
    """An answer that nobody has judged can be deleted, to have it generated again."""

    list_display = ["unit", "system", "setup", "trial", "finish_reason"]
    list_filter = ["unit__study", "finish_reason"]
    exclude = ["own_names", "masked"]
    search_fields = ["text", "unit__key", "system__name"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        is_followed = obj is not None and later_replies(obj).exists()
        return not is_followed and super().has_delete_permission(request, obj)


@admin.register(Criterion)
class CriterionAdmin(ReadOnlyAdmin):
    """A criterion is changed on its own page, which knows its type's fields."""

    list_display = ["name", "study", "title", "type", "takes", "better"]
    list_filter = ["study", "type"]

    def takes(self, criterion: Criterion) -> str:
        return Truncator(type_of(criterion).summary).chars(80)

    def view_on_site(self, criterion: Criterion) -> str:
        return reverse("part", args=[criterion.study.slug, "criteria", criterion.pk])


@admin.register(Rating)
class RatingAdmin(ReadOnlyAdmin):
    list_display = ["answer", "assessor", "criterion", "part", "said", "origin", "given_at"]
    list_filter = ["assessor__study"]

    @admin.display(description="Value", ordering="value")
    def said(self, rating: Rating) -> float | str | None:
        return written(rating.criterion, rating.given)


@admin.register(Preference)
class PreferenceAdmin(ReadOnlyAdmin):
    list_display = ["answer_a", "answer_b", "assessor", "winner", "origin", "given_at"]
    list_filter = ["assessor__study"]


@admin.register(Judge)
class JudgeAdmin(ReadOnlyAdmin):
    """A judge is changed on its own page, which says when that makes a new version."""

    list_display = ["name", "study", "model", "endpoint"]
    list_filter = ["study"]

    def view_on_site(self, judge: Judge) -> str:
        return reverse("judge", args=[judge.study.slug, judge.pk])


@admin.register(JudgeVersion)
class JudgeVersionAdmin(ReadOnlyAdmin):
    list_display = ["judge", "number", "is_current", "model"]
    list_filter = ["judge__study"]


@admin.register(JudgeCall)
class JudgeCallAdmin(ReadOnlyAdmin):
    list_display = ["answer", "version", "returned_model", "error"]
    list_filter = ["version__judge__study"]


@admin.register(JudgeRating)
class JudgeRatingAdmin(ReadOnlyAdmin):
    list_display = ["answer", "version", "criterion", "part", "given"]
    list_filter = ["version__judge__study"]


@admin.register(JudgePreference)
class JudgePreferenceAdmin(ReadOnlyAdmin):
    list_display = ["answer_a", "answer_b", "version", "left", "winner"]
    list_filter = ["version__judge__study"]


@admin.register(Revision)
class RevisionAdmin(ReadOnlyAdmin):
    list_display = ["replaced_at", "rating", "preference", "before"]


@admin.register(Activity)
class ActivityAdmin(ReadOnlyAdmin):
    list_display = ["at", "study", "by", "action", "subject"]
    list_filter = ["action", "study"]


@admin.register(Link)
class LinkAdmin(NoEditAdmin):
    """Deleting a link shuts out whoever has it, at once and in every round. Their work stays."""

    list_display = ["created_at", "assessor", "lead"]
    exclude = ["digest"]

    def delete_model(self, request: HttpRequest, obj: Link) -> None:
        self.delete_queryset(request, Link.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: models.QuerySet) -> None:
        links = same_links(queryset.values_list("digest", flat=True))
        end_links(links, Study.objects.all(), by=request.user.get_username())
