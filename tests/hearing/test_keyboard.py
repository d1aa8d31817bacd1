import os
import pty
import sys

import pytest

from hawk.hearing.keyboard import CHUNK_BYTES, LONGEST_LINE_CHARS, typed_lines
from tests.audio import python_process


@pytest.fixture
def typed(tmp_path, monkeypatch):
    async def from_file(data):
        (tmp_path / "orders").write_bytes(data)
        with (tmp_path / "orders").open() as file:
            monkeypatch.setattr(sys, "stdin", file)
            return [utterance async for utterance in typed_lines()]

    return from_file


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (b"", []),
        (b"take off\n\n  \t\n land ", ["take off", "land"]),
        (b"\xef\xbb\xbftake off\r\nland\r\n", ["take off", "land"]),
        ("\ufefftake off\r\nland\r\n".encode("utf-16-le"), ["take off", "land"]),
        (b"go \xff up\nstop\n", ["go \ufffd up", "stop"]),
        (b"\n" * (CHUNK_BYTES - 3) + "90°\n".encode(), ["90°"]),
    ],
    ids=["empty", "blanks", "BOM and CRLF", "UTF-16", "undecodable", "across chunks"],
)
async def test_a_redirected_file_gives_its_lines(typed, data, lines):
    utterances = await typed(data)
    assert [utterance.text for utterance in utterances] == lines
    assert all(each.source == "typed" and not each.fragment for each in utterances)


async def test_an_over_long_line_is_one_fragment_and_its_end_is_no_order(typed):
    longest = b"a" * LONGEST_LINE_CHARS
    utterances = await typed(longest + b"\n" + longest * 100 + b" take off\nstop\n")
    assert [(len(each.text), each.fragment) for each in utterances] == [
        (LONGEST_LINE_CHARS, False),
        (LONGEST_LINE_CHARS, True),
        (len("stop"), False),
    ]


async def test_a_terminal_gives_each_line_at_once_and_ends_at_control_d(monkeypatch):
    keys, terminal = pty.openpty()
    with os.fdopen(terminal) as stdin, os.fdopen(keys, "wb", buffering=0) as keyboard:
        monkeypatch.setattr(sys, "stdin", stdin)
        lines = typed_lines()
        keyboard.write(b"stop\n")
        assert (await anext(lines)).text == "stop"
        keyboard.write(b"\x04")
        assert await anext(lines, None) is None


async def test_closed_input_is_the_end(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    assert [utterance async for utterance in typed_lines()] == []


def test_an_open_pipe_does_not_hold_up_exit_and_no_speech_library_is_loaded():
    code = """
import asyncio, sys
import hawk.voice
from hawk.hearing.keyboard import typed_lines

async def main():
    lines = typed_lines()
    print((await anext(lines)).text)
    await asyncio.wait([asyncio.ensure_future(anext(lines))], timeout=0.1)
    print({"av", "faster_whisper", "numpy", "piper", "sounddevice"} & set(sys.modules))

asyncio.run(main())
"""
    with python_process(code) as hawk:
        print("stop", file=hawk.stdin, flush=True)
        assert hawk.wait() == 0
        assert (hawk.stdout.read(), hawk.stderr.read()) == ("stop\nset()\n", "")
