"""Check a study's configuration against its schema."""

import copy
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from evolvebench.core.errors import InputError, choice
from evolvebench.core.files import Record

_WORDS = {"true": True, "false": False, "null": None, "none": None}


def _typed(value: Any, schema: Record, path: str) -> Any:
    """`--config` turns nested values into text, and YAML reads 1e-3 as text. The schema knows better."""
    kinds = schema.get("type", [])
    if isinstance(value, dict) and "object" in kinds:
        known, others = schema.get("properties", {}), schema.get("additionalProperties")
        for key in value if others is False else ():
            choice(f"A key of {path or 'the config'}", key, known)
        others = others if isinstance(others, dict) else {}
        inside = f"{path}." if path else ""
        return {str(k): _typed(value[k], known.get(k, others), f"{inside}{k}") for k in sorted(value, key=str)}
    if isinstance(value, list) and "array" in kinds:
        return [_typed(item, schema["items"], path) for item in value]
    if isinstance(value, str) and kinds and "string" not in kinds:
        try:
            value = _WORDS[value.lower()] if value.lower() in _WORDS else float(value)
        except ValueError:
            return value
    if isinstance(value, int | float) and not isinstance(value, bool):
        if value != value:  # NaN passes every bound.
            return str(value)
        if "number" in kinds:
            return float(value)
        if "integer" in kinds and float(value).is_integer():
            return int(value)
    return value


def checked(config: Record, schema_file: Path) -> Record:
    """The config with its values typed and its keys sorted. An entry that is set to null is removed."""
    schema = yaml.safe_load(schema_file.read_bytes())
    typed = _typed(copy.deepcopy(dict(config)), schema, "")
    if error := jsonschema.exceptions.best_match(jsonschema.Draft202012Validator(schema).iter_errors(typed)):
        where = ".".join(map(str, error.absolute_path)) or "The config"
        about = error.schema.get("description", "") if isinstance(error.schema, dict) else ""
        raise InputError(f"{where}: {error.message}. {about}".strip())
    typed["cases"] = {name: case for name, case in typed["cases"].items() if case}
    typed["confirmed"]["searches"] = {name: kind for name, kind in typed["confirmed"]["searches"].items() if kind}
    return typed
