from collections.abc import Iterator
from typing import Annotated, Any, Literal

from typer import Option

from liame.cli.options import InputOptions, Keep, Omit, OutputOptions, Pipelines, comma_separated
from liame.cli.parse import TreeOptions
from liame.reports.progress import with_progress
from liame.reports.records import RECORD_FORMATS, write_records
from liame.text.prose import read_prose


def mix(
    source: InputOptions,
    target: OutputOptions,
    trees: TreeOptions,
    tags: Annotated[Literal["rst", "pos"], Option(help="RSTMix or POSMix.")],
    omit: Omit = None,
    spacy_model: Pipelines = None,
    keep: Keep = None,
) -> None:
    """Write texts with RST or part-of-speech tags mixed in.

    Formats: jsonl, json, csv, tsv, xlsx.
    """
    from liame.discourse.mixing import pos_pieces, relations_to_omit, rst_pieces, typed_tags
    from liame.discourse.syntax import choose_pipelines

    kept, omitted = comma_separated(keep), relations_to_omit(comma_separated(omit))
    pipelines = choose_pipelines(spacy_model)
    inputs = trees.open(source, kept)
    destination = target.choose(RECORD_FORMATS, inputs.files)

    def mixed() -> Iterator[tuple[Any, Any, list[str] | None]]:
        if tags == "rst":
            for document, parse in trees.parses(inputs):
                yield (
                    document,
                    parse,
                    rst_pieces(parse.edu_texts, parse.tree, omitted) if parse.tree else None,
                )
            return
        for document in with_progress(inputs, "texts"):
            prose = read_prose(document, min_sentences=1)
            yield document, prose, pos_pieces(prose, pipelines) if prose.status == "ok" else None

    def records() -> Iterator[dict[str, Any]]:
        for document, read, pieces in mixed():
            own = {"id": document.id, "text": pieces and "".join(pieces), "status": read.status}
            optional = {"message": read.message, "typed_tags": typed_tags(pieces or (), tags)}
            carried = {name: document.fields.get(name) for name in kept if name not in own}
            yield own | {name: value for name, value in optional.items() if value} | carried

    write_records(
        records(), destination, list(dict.fromkeys(["id", "text", "status", "message", *kept]))
    )
