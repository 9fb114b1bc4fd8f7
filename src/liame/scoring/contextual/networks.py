"""A scorer's networks, run over a text to gather the evidence that its decision layer weighs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module

from liame.encoders.encoder import Encoder, Stream, runs_in_torch
from liame.encoders.layers import Floats, with_prefix
from liame.encoders.onnx import OnnxEncoder
from liame.encoders.pooling import Pooling
from liame.modelstore.downloads import Backbone
from liame.modelstore.folder import Description
from liame.scoring.context import both_ends
from liame.scoring.contextual.close_reader import CloseReader, CloseReading
from liame.scoring.contextual.evidence import Evidence, gather_evidence
from liame.scoring.contextual.pairs import read_in_pairs
from liame.scoring.contextual.parts import Part
from liame.scoring.contextual.relevance import relevance_signals
from liame.scoring.contextual.structure import TextNetwork, closest_earlier
from liame.scoring.contextual.vectors import Centring, Unit, read_vectors, with_subjects


@dataclass(frozen=True, slots=True)
class Findings:
    evidence: Evidence
    antecedents: list[int]
    """For each part, the earlier one that it would be contradicting or repeating."""


class Networks:
    def __init__(
        self, description: Description, weights: Mapping[str, Floats], *, threads: int, device: str
    ) -> None:
        settings = description.settings
        self.encoder = sentence_encoder(description.encoder, settings["pooling"], threads, device)
        self._centring = Centring(**with_prefix(weights, "centring"))
        self._subjects = weights["subjects"]
        self._text_network = TextNetwork(weights)
        self.reader = None
        if reader := settings.get("reader"):
            backbone, layers = Backbone(reader["name"], reader["revision"]), reader["layers"]
            self.reader = CloseReader(backbone, layers, weights, threads=threads, device=device)

    def read_units(self, stream: Stream, sentences: Sequence[str]) -> list[Unit]:
        vectors = self._centring(read_vectors(sentences, self.encoder.subwords, stream))
        return list(map(Unit.of, sentences, with_subjects(vectors, self._subjects)))

    def read_closely(self, parts: Sequence[Part]) -> CloseReading | None:
        return self.reader.read([part.text for part in parts]) if self.reader else None

    def examine(
        self, stream: Stream, parts: Sequence[Part], lang: str, reading: CloseReading | None
    ) -> Findings:
        units = self.read_units(stream, [part.text for part in parts])
        antecedents, cosines = closest_earlier(units)
        if reading and self.reader:
            reading, antecedents = read_in_pairs(self.reader, parts, reading, antecedents, cosines)
        evidence = gather_evidence(parts, lang, units, cosines, self._text_network, reading)
        return Findings(evidence, antecedents)

    def compare(
        self, stream: Stream, asked: Sequence[str], parts: Sequence[Part]
    ) -> tuple[dict[str, float], Floats | None]:
        """The signals of relevance, and the first parts' faults when read after the context."""
        answered = both_ends([part.text for part in parts])
        units = self.read_units(stream, [*asked, *answered])
        signals = relevance_signals(asked, answered, units, self._text_network)
        if self.reader is None:
            return signals, None
        signals["answers"], faults = self.reader.read_answer(" ".join(asked), answered)
        return signals, faults


def sentence_encoder(
    backbone: Backbone, rows: Sequence[Pooling], threads: int, device: str = "cpu"
) -> Encoder:
    if not runs_in_torch(device):
        return OnnxEncoder.of_sentences(backbone, rows, threads)
    # By name, so that the usual path never imports torch.
    network = import_module("liame.encoders.bert_torch")
    encoder: Encoder = network.pooled_encoder(backbone, rows, device)
    return encoder
