"""The web garden."""

from contextlib import suppress
from typing import Annotated

import typer

from memory_garden.cli.session import session
from memory_garden.support.language import tr


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1; 0 takes any free port.")] = 8766,
    use_demo: Annotated[bool, typer.Option("--demo", help="Show only the invented vault.")] = False,
    browser: Annotated[bool, typer.Option(help="Open the link in your browser.")] = True,
) -> None:
    """Open the garden in your browser.

    Example: memory-garden serve --port 8800
    """
    import sys
    import webbrowser

    from memory_garden.garden import Garden
    from memory_garden.web.activity import Activity
    from memory_garden.web.server import Server

    activity = Activity()
    garden = Garden(session.home, env_file=session.env_file, reporter=activity, public_demo_mode=use_demo or None)
    with suppress(KeyboardInterrupt), Server(garden, activity, port) as server:
        print(server.link, flush=True)
        session.notice(
            tr(
                "This link opens your notes, so keep it to yourself. Ctrl-C stops the server.",
                "这个链接可以打开你的笔记，请勿外传。按 Ctrl-C 停止。",
            )
        )
        if browser and sys.stdout.isatty():
            webbrowser.open(server.link)
        server.wait()
