import os
import subprocess
import sys
import termios
import time

FOLLOW = """
import fcntl, termios
from hawk.cli.signals import run_until_signalled
from hawk.hearing.talk_key import follow_talk_key
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
run_until_signalled(follow_talk_key(lambda at_s: print("pressed")))
"""


def test_enter_is_read_without_echo_and_ctrl_c_leaves_the_terminal_as_found():
    keyboard, terminal = os.openpty()
    found = termios.tcgetattr(terminal)
    command = [sys.executable, "-u", "-c", FOLLOW]
    with subprocess.Popen(
        command, stdin=terminal, stdout=subprocess.PIPE, start_new_session=True
    ) as hawk:
        try:
            while termios.tcgetattr(terminal)[3] & termios.ECHO:
                assert hawk.poll() is None
                time.sleep(0.02)
            os.write(keyboard, b"\r")
            assert hawk.stdout.readline() == b"pressed\n"
            os.write(keyboard, b" \x03")
            assert (hawk.communicate(timeout=60)[0], hawk.returncode) == (b"", 0)
        finally:
            hawk.kill()
    assert termios.tcgetattr(terminal) == found
    os.close(keyboard)
    os.close(terminal)
