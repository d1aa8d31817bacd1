"""The microphone and the speaker, opened as a flight opens them."""

import asyncio
import math
import threading
from contextlib import closing

from hawk.core.errors import SetupError
from hawk.core.settings import HearingSettings, VoiceSettings
from hawk.core.speech import SAMPLE_RATE_HZ
from hawk.doctor.result import Result, failure
from hawk.flightlog.timeline import CLIPPING_REMEDY, SILENCE_REMEDY
from hawk.hearing.microphone import Microphone
from hawk.sound.protocol import Format
from hawk.voice import tones
from hawk.voice.output import open_output

LISTEN_S = 4.0
_REPLUG = "Plug it in again, or restart the sound server."


async def check_microphone(settings: HearingSettings) -> Result:
    microphone = Microphone(settings, on_samples=lambda _: None, on_health=lambda _: None)
    with closing(microphone):
        try:
            microphone.start()
        except SetupError as error:
            return failure("microphone", error)
        await asyncio.sleep(LISTEN_S)
    device, level = _describe(microphone.format), microphone.level
    if microphone.condition == "dead":
        return Result("microphone", "fail", f"{device} opened, and then went dead.", _REPLUG)
    if not level.peak:
        return Result("microphone", "fail", f"{device} gives only zeros.", SILENCE_REMEDY)
    detail = f"{device} peaked at {20 * math.log10(level.peak):z.0f} dB of full scale"
    if level.has_clipped:
        return Result("microphone", "warn", f"{detail}, and is clipping.", CLIPPING_REMEDY)
    return Result("microphone", "pass", f"{detail}.")


def check_speaker(settings: VoiceSettings) -> Result:
    try:
        output = open_output(settings, SAMPLE_RATE_HZ)
    except SetupError as error:
        return failure("speaker", error)
    with closing(output):
        played = output.play(tones.lead_in(SAMPLE_RATE_HZ), threading.Event())
    device = _describe(output.format)
    if not played:
        return Result("speaker", "fail", f"{device} opened, and then went dead.", _REPLUG)
    return Result("speaker", "pass", f"{device} played two notes. Check that you heard them.")


def _describe(form: Format) -> str:
    return f"{form.name!r} ({form.rate_hz / 1000:g} kHz)"
