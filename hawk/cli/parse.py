"""`hawk parse`."""

import asyncio

from hawk.cli.options import Config, Json
from hawk.cli.terminal import print_calls
from hawk.core.config import load_settings


def parse(config: Config = None, as_json: Json = False) -> None:
    """Show the calls in each line of standard input, with no aircraft and no limits."""
    from hawk.copilot.attention import interpret
    from hawk.hearing.keyboard import typed_lines
    from hawk.understanding.grammar import Grammar

    copilot = load_settings(config).copilot
    grammar = Grammar(copilot.name, copilot.aliases)

    async def each_line() -> None:
        async for words in typed_lines():
            route, calls = interpret(grammar, words, require_name=copilot.require_name)
            print_calls("stdin", words.text, route, calls, as_json=as_json)

    asyncio.run(each_line())
