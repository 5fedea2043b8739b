"""Embedding and reranking models that run on this machine."""

import json
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from plait_resources.knowledge.encoders.files import ModelFiles, Unavailable, graph_in
from plait_resources.knowledge.encoders.port import Vectors, unit

_MOST_TOKENS = 512
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# A text to each core is quicker than all cores on one text.
_WORKERS = ThreadPoolExecutor(min(_CORES, 16), "encoder")
_PUNCTUATION = re.compile(r"\W+")


def _described(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else {}


class _Model:
    def __init__(self, files: ModelFiles) -> None:
        self.name, self.folder = files.name, files.folder()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        onnxruntime.disable_telemetry_events()
        try:
            self.session = onnxruntime.InferenceSession(
                graph_in(self.folder), options, ["CPUExecutionProvider"]
            )
            self.tokenizer = Tokenizer.from_file(self.folder / "tokenizer.json").compile()
            self.tokens = _described(self.folder / "tokenizer_config.json")
            stated = _described(self.folder / "sentence_bert_config.json").get("max_seq_length")
            places = _described(self.folder / "config.json").get("max_position_embeddings")
        except Exception as problem:  # Neither library's errors have a common base.
            raise Unavailable(
                f"The model {self.name} cannot be loaded. Fetch it again. ({problem})"
            ) from None
        self.truncation = Truncation(stated or min(places or _MOST_TOKENS, _MOST_TOKENS))
        self.inputs = [given.name for given in self.session.get_inputs()]

    def run(self, text: str | tuple[str, str]) -> Any:
        encoding = self.tokenizer.encode(text, padding=None, truncation=self.truncation)
        ids = encoding.ids
        known = {"input_ids": ids, "token_type_ids": encoding.type_ids, "attention_mask": [1] * len(ids)}
        feed = {name: np.array([known.get(name) or range(len(ids))], np.int64) for name in self.inputs}
        try:
            return self.session.run(None, feed)[0][0]
        except Exception as problem:
            raise Unavailable(f"The model {self.name} does not run. Choose another. ({problem})") from None


class LocalEmbedder(_Model):
    """`LocalEmbedder(ModelFiles(name, root))` is an `Embedder`, set up as sentence-transformers would."""

    def __init__(self, files: ModelFiles) -> None:
        super().__init__(files)
        if any("Dense" in module["type"] for module in _described(self.folder / "modules.json")):
            raise Unavailable(
                f"The model {self.name} ends in a Dense layer, which Plait lacks. Choose another."
            )
        pooling = _described(self.folder / "1_Pooling" / "config.json")
        self._token = (
            0
            if pooling.get("pooling_mode_cls_token")
            else -1
            if pooling.get("pooling_mode_lasttoken")
            else None
        )
        prompts = _described(self.folder / "config_sentence_transformers.json").get("prompts") or {}
        # The E5 family needs these, and says so only in prose.
        if not any(prompts.values()) and re.search(r"\be5-(?:small|base|large)", self.name):
            prompts = {"query": "query: ", "passage": "passage: "}
        self._query = prompts.get("query", "")
        self._passage = prompts.get("passage") or prompts.get("document", "")
        unknown = self.tokens.get("unk_token") or "[UNK]"
        self._unknown = self.tokenizer.token_to_id(
            unknown["content"] if isinstance(unknown, dict) else unknown
        )

    def _embed(self, text: str) -> Vectors:
        states = self.run(text)
        if states.ndim == 2:
            states = states.mean(axis=0) if self._token is None else states[self._token]
        if len(states) < 2:
            raise Unavailable(f"The model {self.name} gives scores, not vectors. Name it under 'rerank'.")
        return unit(states)

    def passages(self, texts: Sequence[str]) -> Vectors:
        return np.stack(list(_WORKERS.map(self._embed, (self._passage + text for text in texts))))

    def query(self, text: str) -> Vectors:
        return self._embed(self._query + text)

    def queries(self, texts: Sequence[str]) -> Vectors:
        return np.stack(list(_WORKERS.map(self.query, texts)))

    def literacy(self, text: str) -> float:
        words = _PUNCTUATION.sub(" ", text)
        ids = self.tokenizer.encode(words, add_special_tokens=False, padding=None, truncation=None).ids
        return 1 - sum(token == self._unknown for token in ids) / max(len(ids), 1)


class Reranker(_Model):
    """A cross-encoder, which reads the query together with each text."""

    def scores(self, query: str, texts: Sequence[str]) -> list[float]:
        """Log-odds that each text answers the query."""
        outputs = list(_WORKERS.map(self.run, ((query, text) for text in texts)))
        if any(output.shape != (1,) for output in outputs):
            raise Unavailable(f"The model {self.name} is no cross-encoder. Name one under 'rerank'.")
        return [float(output[0]) for output in outputs]
