"""The page's HTTP interface. No request waits for the model."""

import mimetypes
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field, StringConstraints

from activedac.errors import UserError
from activedac.project import Store, answers, queue, views
from activedac.project.answers import LABELLED, PENDING
from activedac.web.guard import Guard

Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=answers.MAX_NAME)
]
Row = Annotated[int, Field(ge=0, lt=2**31)]


class Visit(BaseModel):
    """`tab` is any name that no other open page uses."""

    tab: Name


class Heartbeat(Visit):
    row: Row | None = None


class Answer(Visit):
    """`replaces` is the item's `answer` as the annotator saw it. PENDING takes an answer back."""

    annotator: Name
    row: Row
    status: Literal["labelled", "skipped", "pending"] = "labelled"
    act: str | None = None
    replaces: int = 0
    identity: str | None = None


class NewAct(BaseModel):
    name: Name


class Export(BaseModel):
    format: Literal["csv", "xlsx", "jsonl"] = "csv"


def build_app(
    store: Store,
    annotator: str = "",
    token: str | None = None,
    model_is_running: Callable[[], bool] = lambda: True,
) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard, token=token)

    @app.exception_handler(UserError)
    def explain(_: Request, error: UserError) -> Response:
        return JSONResponse({"detail": str(error)}, 400)

    def status() -> dict[str, Any]:
        running = model_is_running()
        return {**views.status(store), "model_running": running, "identity": store.note("identity")}

    def next_for(tab: str) -> dict[str, Any]:
        row = queue.claim(store, tab)
        return {"item": None if row is None else views.item(store, row), "status": status()}

    @app.get("/api/project")
    def project() -> dict[str, Any]:
        return {"name": store.path.name, "annotator": annotator, "status": status()}

    @app.post("/api/next")
    def next_item(visit: Visit) -> dict[str, Any]:
        with store.transaction():
            return next_for(visit.tab)

    @app.post("/api/answer")
    def answer(given: Answer) -> dict[str, Any]:
        """The transaction ends, and so the answer is on disk, before the reply is sent."""
        with store.transaction():
            return {"answer": _save(store, given), **next_for(given.tab)}

    @app.post("/api/heartbeat")
    def heartbeat(beat: Heartbeat) -> dict[str, Any]:
        if beat.row is not None:
            queue.hold(store, beat.tab, beat.row)
        return {"status": status()}

    @app.post("/api/leave")
    def leave(visit: Visit) -> None:
        queue.release(store, visit.tab)

    @app.get("/api/item")
    def item(row: Row) -> dict[str, Any]:
        if (found := views.item(store, row)) is None:
            raise HTTPException(404, "That utterance has not been asked.")
        return found

    @app.get("/api/answers")
    def earlier(annotator: str = "", find: str = "") -> list[dict[str, Any]]:
        return views.earlier_answers(store, annotator.strip(), find.strip())

    @app.post("/api/acts")
    def add_act(act: NewAct) -> dict[str, str]:
        return {"name": _add_act(store, act.name)}

    @app.post("/api/export")
    def export(wanted: Export) -> Response:
        from activedac.project import exporting

        with tempfile.TemporaryDirectory() as folder, Store.open(store.path, False) as own:
            path = Path(folder, f"export.{wanted.format}")
            exporting.export(own, path)
            return Response(path.read_bytes(), media_type="application/octet-stream")

    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text.
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _save(store: Store, given: Answer) -> int:
    """Record an answer unless it would replace one that its annotator hasn't seen."""
    if given.identity not in (None, store.note("identity")):
        raise HTTPException(400, "The server now has another project open. Reload the page.")
    if (item := answers.item_at(store, given.row)) is None:
        raise HTTPException(404, "That utterance has not been asked.")
    act = given.act if given.status == LABELLED else None
    if given.status == LABELLED and act not in answers.act_counts(store):
        raise UserError(f"There is no act {act!r}. Add it first.")
    is_same = (item["status"], item["act"]) == (given.status, act)
    is_unseen = item["answer"] != given.replaces and item["status"] != PENDING
    if is_same and (not is_unseen or item["annotator"] == given.annotator):
        return item["answer"]  # sent again, after a reply was lost
    if is_unseen:
        did = f"labelled it “{item['act']}”" if item["act"] else "skipped it"
        raise HTTPException(409, f"{item['annotator']} {did} meanwhile, and that answer stands.")
    answers.record(store, given.row, given.status, act, given.annotator, answers.VIA_PAGE)
    if given.status == PENDING:
        queue.release(store, given.tab)
        queue.hold(store, given.tab, given.row)
    return store.value("SELECT answer FROM items WHERE row = ?", given.row)


def _add_act(store: Store, typed: str) -> str:
    from activedac.models.learner import check_act_count
    from activedac.readers.acts import resolve_act, tidy

    known = answers.act_counts(store)
    if not (name := resolve_act(typed, known) or tidy(typed)):
        raise UserError("An act needs a name.")
    check_act_count(len({*known, name}))
    answers.add_acts(store, [name])
    return name
