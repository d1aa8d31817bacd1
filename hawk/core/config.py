"""Loads the settings: the defaults, then a file, then HAWK_SECTION__KEY variables."""

import difflib
import os
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsError

from hawk.core.errors import SetupError
from hawk.core.settings import Settings
from hawk.core.userfiles import problems, read_text

_SHIPPED = Path(str(files("hawk_config")))


class _Variables(BaseSettings, Settings):  # type: ignore[misc]
    """Tells pydantic-settings the shape of the HAWK_ variables."""


def load_settings(config: str | None = None) -> Settings:
    """`config` is a file's path or a shipped profile's name."""
    values = _read(_SHIPPED / "default.toml")
    keys = [f"{section}.{key}" for section, table in values.items() for key in table]
    origins: dict[str, str] = {}
    layers = [] if config is None else [(config, _read(_find(config)))]
    for origin, layer in [*layers, ("the HAWK_ variables", _variables(keys))]:
        for section, table in layer.items():
            if section not in values or not isinstance(table, dict):
                raise SetupError(_unknown(section, origin, [*values, *keys]))
            for key, value in table.items():
                if key not in values[section]:
                    raise SetupError(_unknown(f"{section}.{key}", origin, keys))
                values[section][key] = value
                origins[section] = origins[f"{section}.{key}"] = origin
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        place, fault = problems(error)[0]
        name = ".".join(map(str, place[:2]))
        raise SetupError(f"Correct {name} in {origins[name]}: {fault}.") from error


def _find(config: str) -> Path:
    profiles = {path.stem: path for path in _SHIPPED.glob("*.toml")}
    return profiles.get(config, Path(config))


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, "config file"))
    except ValueError as error:
        raise SetupError(f"The config file {path} is not valid TOML: {error}.") from error
    except RecursionError as error:
        raise SetupError(f"The config file {path} nests too deeply to be settings.") from error


def _variables(keys: list[str]) -> dict[str, Any]:
    known = ["HAWK_" + key.replace(".", "__").upper() for key in keys]
    for name in os.environ:
        if name.upper().startswith("HAWK_") and name.upper() not in known:
            raise SetupError(_unknown(name, "the environment", known))
    try:
        return EnvSettingsSource(_Variables, env_prefix="HAWK_", env_nested_delimiter="__")()
    except SettingsError as error:
        raise SetupError(f'A HAWK_ list must be JSON, such as ["one", "two"]: {error}.') from error


def _unknown(name: str, origin: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name, [other for other in known if other != name], n=1)
    remedy = f"Did you mean {close[0]}?" if close else "Remove it."
    return f"Unknown setting {name} in {origin}. {remedy}"
