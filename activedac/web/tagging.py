"""The web application of `activedac serve`. It keeps nothing, and logs no text."""

import math
from pathlib import Path
from typing import Annotated, Any

import jinja2
from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request, Security
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

from activedac.errors import UserError
from activedac.models.live import Tag, Tagger, Tags
from activedac.readers.acts import tidy
from activedac.version import __version__
from activedac.web.guard import Guard

MAX_BYTES, MAX_UTTERANCES, MAX_CHARACTERS = 2_000_000, 5_000, 20_000
_REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"description": "The dense values or guesses don't suit the model."},
    401: {"description": "The token is missing or wrong."},
    403: {"description": "The request comes from another site's page."},
    413: {"description": f"The body is over {MAX_BYTES:,} bytes."},
    415: {"description": "The content type is not application/json."},
    422: {"description": "The body is not a conversation, or is over a limit."},
}
type _Name = Annotated[str, Field(max_length=1000)]
type _Number = Annotated[float, Field(ge=-1e30, le=1e30)]


class Utterance(BaseModel):
    """One utterance."""

    text: str = Field(
        max_length=MAX_CHARACTERS, description=f"Up to {MAX_CHARACTERS:,} characters."
    )
    speaker: _Name | int | None = Field(None, description="Who said it.")
    dense: dict[str, _Number | None] | None = Field(
        None, description="The model's numeric columns, by name. An unknown value is null."
    )
    guesses: dict[str, _Name | None] | None = Field(
        None, description="What each source that the model was trained with has guessed."
    )


class Conversation(BaseModel):
    """One conversation so far."""

    utterances: list[Utterance] = Field(
        max_length=MAX_UTTERANCES, description=f"Up to {MAX_UTTERANCES:,}, in spoken order."
    )


class Answer(BaseModel):
    """A prediction in one dimension."""

    act: str = Field(description="Several acts are joined by +. Empty if the model abstains.")
    confidence: float | None = Field(description="From 0 to 1. Null if the speaker is not coded.")


class Prediction(Answer):
    """The prediction in the first dimension that applies."""

    dimensions: dict[str, Answer] | None = Field(
        None, description="Each dimension's, by name. Only if the model has several."
    )


class Predictions(BaseModel):
    """The reply."""

    predictions: list[Prediction] = Field(description="One for each utterance.")


def build_tagging_app(tagger: Tagger, token: str | None = None) -> FastAPI:
    """The ASGI application. Only /tag needs the token, since nothing else tells of the model."""
    # FastAPI's own pages load their scripts from other hosts.
    app = FastAPI(title="activedac", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token, private="/tag", limit=MAX_BYTES)
    for kind in (UserError, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    # One at a time is as quick under the GIL, bounds the memory, and leaves /health free.
    one_at_a_time = CapacityLimiter(1)
    documented = [Security(HTTPBearer(auto_error=False))] if token else []

    @app.post("/tag", response_model=Predictions, responses=_REFUSALS, dependencies=documented)
    async def tag(conversation: Conversation) -> Response:
        """Predict the act of every utterance of one conversation."""
        return await to_thread.run_sync(_reply, tagger, conversation, limiter=one_at_a_time)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Say that the model is loaded."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    @app.get("/docs", include_in_schema=False)
    def page(request: Request) -> Response:
        source = Path(__file__).with_name("tagging.html").read_text("utf-8")
        template = jinja2.Template(source, autoescape=True)
        return HTMLResponse(template.render(api=app.openapi(), address=request.base_url))

    return app


def _reply(tagger: Tagger, conversation: Conversation) -> Response:
    turns, spellings = [], dict[str, str]()
    for said in conversation.utterances:
        # As in a file, names that differ only in letter case or spaces are one speaker.
        name = "" if said.speaker is None else tidy(str(said.speaker))
        speaker = spellings.setdefault(name.casefold(), name)
        turns.append(tagger.turn(said.text, speaker, said.dense, said.guesses))
    return JSONResponse({"predictions": list(map(_as_json, tagger.tags(turns) if turns else ()))})


def _as_json(tag: Tag) -> dict[str, Any]:
    confidence = None if math.isnan(tag.confidence) else round(tag.confidence, 4)
    answer = {"act": str(tag.act), "confidence": confidence}
    if not isinstance(tag, Tags):
        return answer
    return answer | {"dimensions": {name: _as_json(one) for name, one in tag.dimensions.items()}}


def _explain(_: Request, error: Exception) -> Response:
    if not isinstance(error, RequestValidationError):
        return JSONResponse({"detail": str(error)}, 400)
    # The usual reply repeats the input, which JSON can't always hold.
    first = error.errors()[0]
    place = ".".join(ascii(part).strip("'") for part in first["loc"][:4])
    return JSONResponse({"detail": f"{place}: {first['msg']}."}, 422)
