"""Where a local model's files are. Only `download` uses the network."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from plait_engine.errors import Failure
from plait_engine.language import tr
from plait_resources.knowledge.results import Cancelled

WEIGHTS = "model.safetensors"
# In order of preference, which is that of speed.
GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_DESCRIPTIONS = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "1_Pooling/config.json",
)
_HUB_NAME = re.compile(r"[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*")
_SAMPLE_BYTES = 64 * 1024


class Unavailable(Failure):
    """A model cannot be had just now. Keywords still work."""


def cache_folder() -> Path:
    return Path(os.environ.get("PLAIT_CACHE_DIR") or user_cache_path("plait")) / "models"


class ModelFiles:
    """A model that is named by its folder, from the project's root, or else by its name on Hugging Face."""

    def __init__(self, name: str, root: Path) -> None:
        self.name, self.own = name, root / Path(name).expanduser()
        self.is_on_hub = not self.own.is_dir() and bool(_HUB_NAME.fullmatch(name))
        # It changes whenever the vectors would.
        self.identity = name if self.is_on_hub else f"{self.own.name}@{_fingerprint(self.own)}"
        self._prepared = cache_folder() / self.identity.replace("/", "--")

    @property
    def needs_download(self) -> bool:
        return self.is_on_hub and not self._prepared.is_dir()

    def folder(self) -> Path:
        """A folder with an ONNX graph in it."""
        if self.needs_download:
            raise Unavailable(
                tr("The model {name} has not been downloaded. Index the base to fetch it.", name=self.name)
            )
        if not self.is_on_hub and graph_in(self.own):
            return self.own
        if not self._prepared.is_dir():
            if not self.own.is_dir():
                raise Unavailable(
                    tr("'{name}' is neither a folder nor a name such as owner/model.", name=self.name)
                )
            self._prepare(self.own)
        return self._prepared

    def download(self, follow: Callable[[int, int], object] | None = None) -> None:
        """Fetches the model's data, and never any code of its own. `follow` takes bytes done and due."""
        from huggingface_hub import hf_hub_download, list_repo_files, snapshot_download
        from huggingface_hub.utils import disable_progress_bars, tqdm  # type: ignore[attr-defined]

        from plait_resources.knowledge.encoders.conversion import is_convertible

        class Counter(tqdm):
            def __init__(self, *_: object, total: int | None = None, initial: int = 0, **__: object) -> None:
                super().__init__(total=total, initial=initial, disable=True)  # type: ignore[no-untyped-call]

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                if follow:
                    follow(int(self.n), int(self.total or 0))

        def fetch(*files: str) -> Path:
            return Path(str(snapshot_download(self.name, allow_patterns=list(files))))

        try:
            with disable_progress_bars():
                offered, folder = list_repo_files(self.name), fetch(*_DESCRIPTIONS)
                usable = (WEIGHTS,) * is_convertible(folder) + GRAPHS
                if file := next((file for file in usable if file in offered), None):
                    for part in {file, f"{file}_data"}.intersection(offered):
                        hf_hub_download(self.name, part, revision=folder.name, tqdm_class=Counter)
        except Cancelled:
            raise
        except Exception as problem:  # The hub's client raises its HTTP library's errors beside its own.
            status = getattr(getattr(problem, "response", None), "status_code", None)
            cause = (
                tr("the hub answered {status}", status=status) if status else tr("the hub cannot be reached")
            )
            raise Unavailable(
                tr(
                    "The model {name} cannot be downloaded: {cause}. Check its name and the network, set "
                    "HF_ENDPOINT to a mirror, or name a folder that holds the model.",
                    name=self.name,
                    cause=cause,
                )
            ) from None
        self._prepare(folder)

    def _prepare(self, source: Path) -> None:
        from plait_resources.knowledge.encoders.conversion import convert, is_convertible

        self._prepared.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._prepared.parent) as scratch:
            draft, files = Path(scratch, "model"), list(_DESCRIPTIONS)
            draft.mkdir()
            if is_convertible(source) and (source / WEIGHTS).exists():
                convert(source, draft / "model.onnx")
            elif graph := graph_in(source):
                files += (f"{graph.relative_to(source)}{ending}" for ending in ("", "_data"))
            else:
                raise Unavailable(
                    tr(
                        "The model {name} has neither an ONNX file, nor {weights} of a plain BERT or "
                        "RoBERTa. Export it to ONNX, or choose another.",
                        name=self.name,
                        weights=WEIGHTS,
                    )
                )
            for file in (file for file in files if (source / file).exists()):
                (draft / file).parent.mkdir(exist_ok=True)
                shutil.copyfile(source / file, draft / file)
            with suppress(OSError):  # Another process was quicker.
                draft.rename(self._prepared)


def graph_in(folder: Path) -> Path | None:
    return next((folder / name for name in GRAPHS if (folder / name).is_file()), None)


def _fingerprint(folder: Path) -> str:
    """Of samples from all through the weights, since reading them whole would slow each check."""
    digest, path = hashlib.sha256(), graph_in(folder) or folder / WEIGHTS
    with suppress(OSError), path.open("rb") as file:
        size = path.stat().st_size
        for part in range(16):
            file.seek(size * part // 16)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:12]
