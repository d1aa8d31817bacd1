"""Runs a flight story in virtual time, where it takes a fraction of a second.

With `--px4`, the same story flies real PX4 on PX4's clock.
"""

import asyncio
import functools
import inspect

import async_solipsism

from tests.flights.px4.flight import fly_story
from tests.flights.rig import Rig


def story(test=None, **options):
    """The test's first argument is a Rig. Its `seed` and `firmware`, if any, go to the aircraft."""
    if test is None:
        return functools.partial(story, **options)

    @functools.wraps(test)
    def run(pytestconfig, **arguments):
        if command := pytestconfig.getoption("--px4"):
            fly_story(command, test, arguments, options)
            return

        async def fly():
            chosen = {key: arguments[key] for key in ("seed", "firmware") if key in arguments}
            async with Rig.in_memory(**options, **chosen) as rig:
                await test(rig, **arguments)

        with asyncio.Runner(loop_factory=async_solipsism.EventLoop) as runner:
            runner.run(fly())

    del run.__wrapped__
    signature = inspect.signature(test)
    first, *rest = signature.parameters.values()
    run.__signature__ = signature.replace(parameters=[first.replace(name="pytestconfig"), *rest])
    return run
