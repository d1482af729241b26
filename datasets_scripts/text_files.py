"""Files as bytes and as text: in any common encoding, gzipped or not."""

import gzip
import io
import re
import zlib
from pathlib import Path

import charset_normalizer

MAX_BYTES = 1_000_000_000
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "cp1252"]  # the third contains GBK, and the fourth Big5
# In the library's measure of how garbled a reading is: its own threshold, and the lead that makes a reading sure.
_MOST_CHAOS, _LEAD = 0.2, 0.1
_BEST_RATIO = 1032  # that gzip can reach
# One character of GBK in eight is valid UTF-8 too: 山水 reads as ɽˮ, and the library then tries nothing else.
_FEW_SHORT_CHARACTERS = re.compile(r"[\x00-\x7f]*+(?:(?<![A-Za-z0-9])[\x80-\u07ff](?![A-Za-z0-9 ])[\x00-\x7f]*+){1,6}")


def split_name(path: Path) -> tuple[str, str]:
    """A file's stem and its lower-case suffix, both without `.gz`."""
    inner = Path(path.stem) if path.suffix.lower() == ".gz" else path
    return inner.stem, inner.suffix.lower()


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, with `\\n` line ends and no byte order mark."""
    content = read_bytes(path)
    try:
        text = content.decode(encoding) if encoding else _sure_reading(path, content)
    except (UnicodeError, LookupError):
        raise ValueError(f"{path}: this is not text in {encoding}. Save it as UTF-8, or correct --encoding.") from None
    if "\0" in text:
        raise ValueError(f"{path}: this is binary data, or UTF-16 without its mark. Save it as UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: Path) -> bytes:
    if not path.exists() or path.is_dir():
        raise FileNotFoundError(f"{path}: there is no such file. Check the path.")
    check_size(path, path.stat().st_size)
    content = path.read_bytes()
    return _unpacked(path, content) if path.suffix.lower() == ".gz" else content


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{path}: this holds over the limit of {MAX_BYTES:,} bytes. Split it into several files.")


def _unpacked(path: Path, content: bytes) -> bytes:
    """An archive's last four bytes give its size, but only up to 4 GB, and only if it is whole."""
    if MAX_BYTES < int.from_bytes(content[-4:], "little") <= _BEST_RATIO * len(content):
        raise ValueError(
            f"{path}: the archive holds over the limit of {MAX_BYTES:,} bytes, or is cut short. "
            "Split it, or copy it again."
        )
    unpacked, archive = io.BytesIO(), gzip.GzipFile(fileobj=io.BytesIO(content))
    try:
        while unpacked.write(archive.read(1 << 20)):
            check_size(path, unpacked.tell())
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"{path}: the archive is cut short or damaged ({error}). Copy it again.") from None
    return unpacked.getvalue()


def _sure_reading(path: Path, content: bytes) -> str:
    readings = list(charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0))
    if unicode := [one for one in readings if one.bom or "utf_8" in one.could_be_from_charset]:
        text, is_table = str(unicode[0]), split_name(path)[1] in (".csv", ".tsv")
        if is_table and not unicode[0].bom and _FEW_SHORT_CHARACTERS.fullmatch(text):
            raise ValueError(
                f"{path}: there is too little text to tell UTF-8 from GBK or Big5. "
                "Save it as UTF-8 with a byte order mark, or give --encoding."
            )
        return text
    for best in readings[:1]:
        rivals = [one for one in readings[1:] if one.chaos < best.chaos + _LEAD and one.coherence >= best.coherence]
        if best.chaos <= _MOST_CHAOS and not rivals:
            return str(best)
    raise ValueError(
        f"{path}: this is not UTF-8, and its encoding is not certain. Save it as UTF-8, or give --encoding, "
        "such as gbk, big5 or cp1252."
    )
