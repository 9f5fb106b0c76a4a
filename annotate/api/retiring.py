"""The API view that retires a unit, or puts it back."""

from typing import Any

from django.core.exceptions import ValidationError
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api import serializers
from annotate.api.base import View
from evaluation.errors import InputError
from evaluation.studies.retiring import reinstate, retire, retire_and_correct
from evaluation.text import quoted


@extend_schema(tags=["design"])
class RetirementsView(View):
    @extend_schema(
        summary="Retire a unit, add its corrected copy, or put it back",
        description="A retired unit is not dealt and counts in no result. Its judgments are kept.",
        request=serializers.RetirementIn,
        responses=serializers.RetirementOut,
    )
    def post(self, request: Request, **_: Any) -> Response:
        study, order = self.study(), self.read(serializers.RetirementIn)
        if (unit := study.units.filter(key=order["unit"]).first()) is None:
            raise InputError(f"The study has no unit {quoted(order['unit'])}.")
        copy = None
        if "corrected" in order:
            try:
                copy = retire_and_correct(
                    study, unit, order["corrected"], reword=order["reword"], by=self.by
                ).key
            except ValidationError as error:
                found = error.message_dict.items()
                causes = {"id" if name == "key" else name: cause for name, cause in found}
                raise exceptions.ValidationError({"corrected": causes}) from None
        else:
            (reinstate if order["undo"] else retire)(study, unit, by=self.by)
        return Response({"unit": unit.key, "role": unit.role, "copy": copy})
