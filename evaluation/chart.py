"""The headline metrics as an SVG chart: a dot for each model, and a bar for its interval."""

from html import escape

from .tables import TITLES, Results

_CHARTED = ("naming", "grounding", "nnr2", "bertscore")
_LABELS, _PANEL, _GAP, _ROW, _TOP = 190, 170, 36, 22, 34


def draw_chart(results: Results) -> str:
    """Each panel has its own scale. Its dashed line is the first model's value."""
    names = [name for name in _CHARTED if all(name in result["metrics"] for result in results.values())]
    width, bottom = _LABELS + len(names) * (_PANEL + _GAP), _TOP + len(results) * _ROW
    shapes = [_text(_LABELS - 14, _middle(row) + 4, model[-26:], "end") for row, model in enumerate(results)]
    for panel, name in enumerate(names):
        metrics, left = [result["metrics"][name] for result in results.values()], _LABELS + panel * (_PANEL + _GAP)
        least, most = min(metric["low"] for metric in metrics), max(metric["high"] for metric in metrics)
        shapes += [
            f'<rect x="{left - 6}" y="{_TOP}" width="{_PANEL + 12}" height="{bottom - _TOP}" fill="#f3f4f6"/>',
            _text(left + _PANEL / 2, _TOP - 10, TITLES[name], "middle"),
            _text(left - 6, bottom + 16, f"{least:.3f}", "start"),
            _text(left + _PANEL + 6, bottom + 16, f"{most:.3f}", "end"),
        ]
        for row, metric in enumerate(metrics):
            low, value, high = (
                round(left + _PANEL * (metric[part] - least) / (most - least or 1), 1)
                for part in ("low", "value", "high")
            )
            if not row:
                shapes.append(f'<path d="M{value} {_TOP}V{bottom}" stroke="#9ca3af" stroke-dasharray="3"/>')
            shapes.append(f'<path d="M{low} {_middle(row)}H{high}" stroke="#1d4ed8" stroke-width="2"/>')
            shapes.append(f'<circle cx="{value}" cy="{_middle(row)}" r="3.5" fill="#1d4ed8"/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + 26}" width="{width}" role="img" '
        'font-family="sans-serif" font-size="13"><title>Each model\'s metrics, with 95% intervals</title>\n'
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )


def _middle(row: int) -> int:
    return _TOP + row * _ROW + _ROW // 2


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'
