"""The page's own HTML. Everything that a user or the model wrote passes through an escaping template."""

import base64
import io
from collections.abc import Sequence
from itertools import groupby, islice

from jinja2 import Environment
from PIL import Image

from mmtg.card import Card
from mmtg.modeling.poem import Poem

CSS = """
.gradio-container { max-width: 1100px !important; margin: auto; }
.step { flex-wrap: nowrap !important; align-items: center; gap: 6px !important; }
.step .thumbnail { flex: 0 0 72px !important; }
.step .html-container { padding: 0 !important; }
.step img { width: 72px; height: 48px; object-fit: cover; border-radius: 6px; margin: 0; }
.step button { flex: 0 0 32px; padding: 6px 0; }
.stanza { display: flex; gap: 16px; align-items: center; margin-bottom: 12px; }
.stanza img { width: min(36%, 170px); aspect-ratio: 3 / 2; object-fit: cover; border-radius: 8px; margin: 0; }
.line { font: 1.3rem/1.6 "Noto Serif CJK SC", "Songti SC", SimSun, serif; overflow-wrap: anywhere; }
.styled { font-style: italic; }
.why { font-size: .78rem; opacity: .7; }
.message { padding: 8px 12px; border-left: 4px solid #dc2626; overflow-wrap: anywhere; }
.download { display: inline-block; font-weight: 600; }
"""

_TEMPLATES = Environment(autoescape=True)
_MESSAGES = _TEMPLATES.from_string('{% for text in texts %}<p class="message" role="alert">{{ text }}</p>{% endfor %}')
_POEM = _TEMPLATES.from_string("""
{% if topic %}<h2>{{ topic }}</h2>{% endif %}
{% for row in rows %}<div class="stanza">
  {% if row.photo %}<img src="{{ row.photo }}" alt="Photo {{ loop.index }}">{% endif %}
  <div>
    {% for line in row.lines %}<div class="line">{{ line }}</div>{% endfor %}
    {% for line in row.styled %}<div class="line styled">{{ line }}</div>{% endfor %}
    {% if row.clues %}<div class="why">
      {% for kind, word in row.clues.items() %}{{ kind | capitalize }}: {{ word }}. {% endfor %}
    </div>{% endif %}
    {% if row.words %}<div class="why">Read as 读作: {{ row.words | join(" ") }}</div>{% endif %}
    {% if row.weights %}<div class="why">
      {% for name, weight in row.weights.items() if weight %}
        {{ {"topic": "Topic 主题", "image": "Picture 图", "text": "Note 文"}[name] }} {{ "%.2f" % weight }}
      {% endfor %}
    </div>{% endif %}
  </div>
</div>{% endfor %}
{% if card %}<a class="download" href="{{ card }}" download="poem.jpg">Download the card · 下载诗卡</a>{% endif %}
""")


def as_jpeg(picture: Image.Image) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=90)
    return buffer.getvalue()


def thumbnail_html(photo: bytes) -> str:
    return f'<img src="{_uri(photo)}" alt="">'


def messages_html(texts: Sequence[str]) -> str:
    return _MESSAGES.render(texts=texts)


def partial_html(topic: str, photos: Sequence[bytes], lines: Sequence[tuple[int, str]]) -> str:
    """The lines so far, each with its step."""
    rows = [
        {"photo": _uri(photos[step]) if photos else None, "lines": [line for own, line in lines if own == step]}
        for step in sorted({*range(len(photos)), *dict(lines)})
    ]
    return _POEM.render(topic=topic, rows=rows)


def poem_html(poem: Poem, photos: Sequence[bytes], styled: Sequence[str] = ()) -> str:
    """The finished poem with what each step read as, and its card. The card shows the `styled` lines, if any."""
    rows, remaining = [], iter(styled)
    for step, group in groupby(poem["couplets"], lambda couplet: couplet["step"]):
        first, *others = group
        lines = [line for couplet in (first, *others) for line in couplet["lines"]]
        words = dict.fromkeys(first["image_words"] + first["text_words"])
        own = list(islice(remaining, len(lines)))
        rows.append(
            {**first, "lines": lines, "styled": own, "words": words, "photo": _uri(photos[step]) if photos else None}
        )
    try:
        card = Card().draw(
            {**poem, "lines": [*styled] or poem["lines"]}, [*map(Image.open, map(io.BytesIO, photos))], "JPEG"
        )
        return _POEM.render(topic=poem["topic"], rows=rows, card=_uri(card))
    except (ValueError, OSError) as error:
        return _POEM.render(topic=poem["topic"], rows=rows) + messages_html([str(error)])


def _uri(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
