"""A Hugging Face Space that runs the demo. It carries this package and its model, so it needs neither published.

Files are chosen by what the demo imports and opens, never by listing a folder, which in a clone may hold anything.
"""

import ast
import re
import shutil
from collections.abc import Iterator
from importlib import metadata
from importlib.util import find_spec, resolve_name
from pathlib import Path

from huggingface_hub import SpaceCard, SpaceCardData

from mmtg.card.lettering import FONTS
from mmtg.examples import ALBUMS, EXAMPLES
from mmtg.loading import BUNDLED, STYLER
from mmtg.output.record import ATTRIBUTES
from mmtg.reading.words import DICTIONARY

_OLDEST_GRADIO = "6.34.0"
_ADAPTER = ("README.md", "adapter_config.json", "adapter_model.safetensors")
_ENGLISH = (*_ADAPTER, "config.json", "generation_config.json", "processor_config.json", "tables.safetensors")
_BINARY = ("safetensors", "jpg", "woff2", "xz")  # the Hub refuses a push by git that holds these outside LFS
_DEMO = Path(__file__).parents[1] / "demo"
_LABELS = {
    "zh": ("MMTG 看图写诗", "Photos in, a Chinese or English poem out"),
    "en": ("MMTG", "Photos in, an English poem out"),
}
_APP = """from pathlib import Path

from mmtg import load_pipeline
from mmtg.demo.app import launch

launch(load_pipeline(Path(__file__).parent / "model"), host=None)
"""


def write_space(folder: Path, language: str) -> None:
    """Everything but `model/`, which writes `language`."""
    photos = [f"photos/{name}.jpg" for _, names in ALBUMS.values() for name in names]
    package = metadata.distribution("mmtg")
    files = _modules("mmtg.demo.app")
    files |= {f"mmtg/examples/{name}": EXAMPLES / name for name in ("README.md", *photos)}
    files |= {f"mmtg/card/fonts/{name}": FONTS / name for name in ("kai.woff2", "emoji.woff2", "OFL.txt")}
    files |= {f"mmtg/reading/{name}": DICTIONARY.with_name(name) for name in (DICTIONARY.name, "usage.yaml")}
    files |= {f"mmtg/english/{name}": BUNDLED["en"] / name for name in _ENGLISH if language != "en"}
    files |= {f"mmtg/demo/{name}": _DEMO / name for name in ("messages.yaml", *_page_files())}
    files |= {f"mmtg/styler/{name}": STYLER / name for name in (*_ADAPTER, "styler.json")}
    files |= {one.name: Path(one.locate()) for one in package.files or () if one.name in ("LICENSE", "NOTICE")}
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
    requirements = [line for line in package.requires or [] if "extra ==" not in line]
    (folder / "requirements.txt").write_text("\n".join([*requirements, f"gradio>={_OLDEST_GRADIO}"]) + "\n")
    (folder / ATTRIBUTES).write_text("".join(f"*.{one} filter=lfs diff=lfs merge=lfs -text\n" for one in _BINARY))
    (folder / "packages.txt").write_text("fonts-noto-cjk\n")
    (folder / "app.py").write_text(_APP)
    title, about = _LABELS[language]
    data = SpaceCardData(
        title=title,
        short_description=about,
        sdk="gradio",
        sdk_version=_OLDEST_GRADIO,
        python_version="3.11",
        app_file="app.py",
    )
    SpaceCard(f"---\n{data.to_yaml()}\n---\n\n{about}\n").save(folder / "README.md")


def _page_files() -> set[str]:
    """The page, and each file that it or its scripts name."""
    found, pending = set(), {"page/index.html"}
    while pending:
        found.add(name := pending.pop())
        named = re.findall(r'"(?:page|\.)/(\w+\.(?:js|css))"', (_DEMO / name).read_text("utf-8"))
        pending |= {f"page/{one}" for one in named} - found
    return found


def _modules(first: str) -> dict[str, Path]:
    """The files of a module and of all that it imports from this package, by their place in the Space."""
    files, pending, seen = {}, [first], set()
    while pending:
        if (name := pending.pop()) in seen or name.partition(".")[0] != "mmtg":
            continue
        seen.add(name)
        parent = name.rpartition(".")[0]
        is_attribute = parent and not getattr(find_spec(parent), "submodule_search_locations", None)
        if not is_attribute and (spec := find_spec(name)) and spec.origin and spec.parent:
            source = Path(spec.origin)
            files["/".join([*spec.parent.split("."), source.name])] = source
            pending += [parent, *_imports(source, spec.parent)]
    return files


def _imports(source: Path, package: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (module := resolve_name("." * node.level + (node.module or ""), package))
            yield from (f"{module}.{alias.name}" for alias in node.names)
