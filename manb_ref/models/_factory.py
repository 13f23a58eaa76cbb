"""Models by name, for callers that take one set of options for several."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from .._messages import InputError, collecting
from ..data._options import choices
from ._classifiers import BY_NAME, Classifier, idle_keywords

KEYWORDS = {field.name for kind in BY_NAME.values() for field in fields(kind)}


def unfitted(names: Any, options: Mapping[str, Any]) -> dict[str, Classifier]:
    """Each gets the options that it takes. One that none of them heeds is an error."""
    if unknown := set(options) - KEYWORDS:
        raise InputError(f"no model has the keyword {min(unknown)}")
    models: dict[str, Classifier] = {}
    unheeded, why = set(options), dict[str, str]()
    for name in choices("--model", names, BY_NAME):
        own = {field.name for field in fields(BY_NAME[name])} & set(options)
        with collecting():  # another of the models may heed what this one does not
            models[name] = BY_NAME[name](**{key: options[key] for key in own})
        why |= (idle := idle_keywords(models[name]))
        unheeded -= own - set(idle)
    if unheeded:
        option = min(unheeded)
        flag, chosen = "--" + option.replace("_", "-"), ",".join(models)
        message = f"{flag} has no effect on --model {chosen} {why.get(option, '')}"
        raise InputError(message.strip())
    return models
