"""The page's routes."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Body, FastAPI, Response
from fastapi.responses import PlainTextResponse

from app_kit.accounts import VisitorFiles
from app_kit.errors import AppError
from app_kit.progress import report
from app_kit.storage import Files
from app_kit.streaming import streamed
from app_kit.visitors import Visitors
from app_kit.web import create_server
from first_contact.alien import Alien
from first_contact.challenges import CHALLENGES
from first_contact.game import Concept, Game, Words
from first_contact.record import record_of
from first_contact.wiring import open_alien

_FILE = "game.json"

View = dict[str, object]


def _game(files: Files) -> Game:
    return files.load(_FILE, Game, Game())


def _view(game: Game) -> View:
    challenge = game.challenge.model_dump(include={"title", "brief", "scene"})
    return {**dict(game), **challenge, "hints": game.hints, "challenges": len(CHALLENGES)}


def _changed(files: Files, change: Callable[[Game], None]) -> View:
    game = _game(files)
    change(game)
    files.save(_FILE, game)
    return _view(game)


def create_app(alien: Alien | None = None) -> FastAPI:
    mind, routes = alien or open_alien(), APIRouter()

    @routes.get("/game")
    async def read_game(files: VisitorFiles) -> View:
        return _view(_game(files))

    @routes.delete("/game")
    async def begin_again(files: VisitorFiles) -> View:
        files.delete(_FILE)
        return _view(Game())

    @routes.post("/turns")
    async def say(words: Annotated[Words, Body(embed=True)], files: VisitorFiles) -> Response:
        async def work() -> View:
            report("Oo is thinking")
            before, game = _game(files), _game(files)
            await game.take_turn(mind, words)
            if _game(files) != before:
                raise AppError("The game moved on while Oo was thinking. Please say that again.")
            files.save(_FILE, game)
            return _view(game)

        return streamed(work)

    @routes.post("/proposal")
    async def decide(
        confirms: Annotated[bool, Body()],
        files: VisitorFiles,
        shown: Annotated[Concept | None, Body()] = None,
    ) -> View:
        return _changed(files, lambda game: game.decide(confirms=confirms, shown=shown))

    @routes.post("/next")
    async def go_on(files: VisitorFiles) -> View:
        return _changed(files, Game.go_on)

    @routes.delete("/ledger/{name}")
    async def forget(name: str, files: VisitorFiles) -> View:
        return _changed(files, lambda game: game.forget(name))

    @routes.post("/ledger")
    async def remember(files: VisitorFiles) -> View:
        return _changed(files, Game.remember)

    @routes.get("/record")
    async def read_record(files: VisitorFiles) -> Response:
        return PlainTextResponse(record_of(_game(files)))

    return create_server(Visitors("first-contact"), "first_contact", routes, mind.warm_up)
