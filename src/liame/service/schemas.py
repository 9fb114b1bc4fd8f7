"""The bodies of requests and replies."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from liame.scoring.result import Result
from liame.text.document import Document, Language, Markup, Span, Status


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")

    lang: Language | None = Field(None, description="Detected for each text if left out.")
    markup: Markup = "auto"


class Item(BaseModel):
    id: str | int | None = None
    text: str | None


class ScoreRequest(_Request):
    """Either `text`, answered by one record, or `texts`, answered by `results`."""

    text: str | None = None
    id: str | int = Field("1", description="The id for `text`.")
    texts: list[str | Item | None] | None = None

    @model_validator(mode="after")
    def _one_or_many(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError("send either 'text' or 'texts'")
        return self

    def documents(self) -> list[Document]:
        given = [Item(id=self.id, text=self.text)] if self.texts is None else self.texts
        documents = []
        for number, each in enumerate(given, 1):
            id, text = (each.id, each.text) if isinstance(each, Item) else (None, each)
            id = number if id is None else id
            documents.append(Document(text or "", str(id), self.lang, self.markup))
        return documents


class ParseRequest(_Request):
    text: str


class Results(BaseModel):
    results: list[Result]


class ParseReply(BaseModel):
    id: str
    status: Status
    edus: list[Span]
    tree: str | None = Field(description="The tree in DMRST's bracket notation.")
    svg: str | None = Field(description="A drawing of the tree.")
