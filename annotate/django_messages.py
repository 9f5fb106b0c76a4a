"""Django's own messages that this catalogue words anew: their Korean is stiff, or has "이/가".

Nothing imports this. It is here for `makemessages` to find.
"""

from django.utils.translation import gettext_lazy, ngettext_lazy

REWORDED = (
    gettext_lazy("Select a valid choice. %(value)s is not one of the available choices."),
    gettext_lazy("Value %(value)r is not a valid choice."),
    gettext_lazy("No file was submitted. Check the encoding type on the form."),
    gettext_lazy("The password is too similar to the %(verbose_name)s."),
    ngettext_lazy(
        "Ensure this value has at most %(limit_value)d character (it has %(show_value)d).",
        "Ensure this value has at most %(limit_value)d characters (it has %(show_value)d).",
        "limit_value",
    ),
)
