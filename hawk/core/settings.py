"""The shape of the settings. Their values and meanings are in config/default.toml alone."""

from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return value


Positive = Annotated[float, Field(gt=0), BeforeValidator(_not_boolean)]
Word = Annotated[str, Field(pattern=r"^[^\W\d_]+$")]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Limits(Section):
    max_move_m: Positive
    max_height_m: Positive
    max_radius_m: Positive
    min_move_height_m: Positive
    min_height_m: Positive
    max_creep_m: Positive
    takeoff_height_m: Positive
    speed_m_s: Positive
    creep_speed_m_s: Positive
    stop_floor_m: Positive
    motion_interval_s: Positive
    position_age_s: Positive
    mode_age_s: Positive
    order_age_s: Positive
    consent_s: Positive
    low_battery_percent: Annotated[Positive, Field(le=90)]

    @model_validator(mode="after")
    def _heights_are_in_order(self) -> Self:
        for lower, upper in (
            ("min_height_m", "min_move_height_m"),
            ("min_move_height_m", "max_height_m"),
            ("creep_speed_m_s", "speed_m_s"),
        ):
            if getattr(self, lower) > getattr(self, upper):
                raise ValueError(f"{lower} must not be more than {upper}")
        return self


class CopilotSettings(Section):
    name: Word
    aliases: tuple[Word, ...]
    require_name: bool
    headset: bool
    talk_channel: Annotated[int, Field(ge=0, le=18), BeforeValidator(_not_boolean)]


class HearingSettings(Section):
    model: str
    device: str
    threads: Annotated[int, Field(ge=1, le=64), BeforeValidator(_not_boolean)]
    end_silence_s: Annotated[Positive, Field(ge=0.1, le=2)]


class VoiceSettings(Section):
    model: str
    device: str


class Settings(Section):
    limits: Limits
    copilot: CopilotSettings
    hearing: HearingSettings
    voice: VoiceSettings
